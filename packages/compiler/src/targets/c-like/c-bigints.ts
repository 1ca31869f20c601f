// 64-bit integers in C, without its undefined cases.
import type { Type } from '../../ir/nodes';
import type { CTypes } from './c-memory';
import { atom, call, infix, prefix, type Code } from './code';
import { before, each, fn, symbolic, type Rule, type Rules } from './dialect';

export const bigLiteral =
  ({ i64 }: CTypes, suffix: string) =>
  (value: bigint, type: Type): Code =>
    type === 'u64' || value >= 0n
      ? atom(`${value}${type === 'u64' ? 'u' : ''}${suffix}`)
      : prefix(`(${i64})`, atom(`${BigInt.asUintN(64, value)}u${suffix}`));

export function bigRules(types: CTypes): Rules {
  const cast = (type: Type, value: Code): Code => prefix(`(${types[type]})`, value);
  const wrapping =
    (rule: Rule): Rule =>
    (args, expr) =>
      cast(
        'i64',
        rule(
          args.map((arg) => cast('u64', arg)),
          expr,
        ),
      );
  const shift =
    (symbol: string): Rule =>
    ([value, count], { args, type }) => {
      const fixed = args[1].kind === 'const' && args[1].value >= 0 && args[1].value < 64;
      if (fixed)
        return cast(type, infix(symbol === '<<' ? cast('u64', value) : value, symbol, count));
      return call(`ss_shift_${type}`, value, cast('i64', count), atom(String(symbol === '<<')));
    };
  return {
    ...each(['add', 'sub', 'mul'], '.i64', (name) => wrapping(symbolic(name))),
    'neg.i64': wrapping(before('-')),
    'min.big': fn('min'),
    'max.big': fn('max'),
    'shl.big': shift('<<'),
    'shr.big': shift('>>'),
    ...each(
      ['divTrunc', 'rem'],
      '.big',
      (name) =>
        (args, { type }) =>
          call(`ss_${name}_${type}`, ...args),
    ),
    signedOrder: fn('ss_signed_order'),
    ...each(
      ['convert.int.big', 'convert.big.int', 'convert.big.big', 'convert.big.float'],
      '',
      () =>
        ([value], { type }) =>
          cast(type, value),
    ),
  };
}

export function bigPrelude(inline: string, { i64, u64 }: CTypes): Record<string, string> {
  const shift = (name: string, type: string, beyond: string): string =>
    `${inline}${type} ss_shift_${name}(${type} a, ${i64} count, bool left) {
  const ${u64} size = count < 0 ? 0 - (${u64})count : (${u64})count;
  if (left == (count >= 0)) return size < 64 ? (${type})((${u64})a << size) : 0;
  return size < 64 ? a >> size : ${beyond};
}`;
  return {
    ss_shift_i64: shift('i64', i64, 'a >> 63'),
    ss_shift_u64: shift('u64', u64, '0'),
    ss_divTrunc_i64: `${inline}${i64} ss_divTrunc_i64(${i64} a, ${i64} b) { return b == 0 ? 0 : b == -1 ? (${i64})(0 - (${u64})a) : a / b; }`,
    ss_divTrunc_u64: `${inline}${u64} ss_divTrunc_u64(${u64} a, ${u64} b) { return b == 0 ? 0 : a / b; }`,
    ss_rem_i64: `${inline}${i64} ss_rem_i64(${i64} a, ${i64} b) { return b == 0 || b == -1 ? 0 : a % b; }`,
    ss_rem_u64: `${inline}${u64} ss_rem_u64(${u64} a, ${u64} b) { return b == 0 ? 0 : a % b; }`,
    ss_signed_order: `${inline}int ss_signed_order(${i64} a, ${u64} b) { return a < 0 || (${u64})a < b ? -1 : (${u64})a > b; }`,
  };
}
