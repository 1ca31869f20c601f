// OpenCL C for a device without doubles, 64-bit integers or exact singles.
import { bigConstant } from '../../ir/bigints';
import { constant } from '../../ir/build';
import type { Const } from '../../ir/nodes';
import type { CompiledKernel } from '../../pipeline';
import { holderFor, wordsOf, type Holder } from '../legalise/emulate';
import { emitC, type CFlavour } from './c-family';
import { atom, call, member, type Code } from './code';
import { each, same, type Dialect } from './dialect';
import { dialectOf, flavourOf, TYPES } from './opencl';

function flavourFor(holder: Holder): CFlavour {
  const held = holder === 'words' ? 'uint2' : 'ulong';
  const types = { ...TYPES, f64: held, u64: held, i64: holder === 'words' ? held : 'long' };
  const usual = dialectOf(types);
  function bits(value: Const): Code {
    const [low, high] = wordsOf(value);
    if (holder === 'words') return atom(`((uint2)(${low}u, ${high}u))`);
    return atom(`((${types[value.type]})${(BigInt(high) << 32n) | BigInt(low)}ul)`);
  }
  const dialect: Dialect = {
    ...usual,
    emulates: true,
    rules: {
      ...usual.rules,
      ...each(['floatBits.f64', 'bitsFloat.u64'], '', () => same),
      'convert.big.big': ([x], { type }) => call(`as_${types[type]}`, x),
      ...each(
        ['high.f64', 'high.big'],
        '',
        () =>
          ([x]) =>
            member(call('as_uint2', x), 'y'),
      ),
      ...each(
        ['low.f64', 'low.big'],
        '',
        () =>
          ([x]) =>
            member(call('as_uint2', x), 'x'),
      ),
      pair: ([high, low], { type }) => call(`as_${types[type]}`, call('(uint2)', low, high)),
    },
    literal: (value, type) =>
      type === 'f64' ? bits(constant(value, type)) : usual.literal(value, type),
    bigLiteral: (value, type) => bits(bigConstant(value, type)),
  };
  return flavourOf(dialect, types);
}

const FLAVOURS = { words: flavourFor('words'), long: flavourFor('long') };

export const emitOpenClInSoftware = (compiled: CompiledKernel): string =>
  emitC(FLAVOURS[holderFor(compiled)], [compiled]);
