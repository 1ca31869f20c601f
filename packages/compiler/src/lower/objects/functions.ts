// A function that is chosen at run time is a record with a brand, and each call has a branch for each brand.
// Its members are the numbers that it closes over.
//
//   const f = c ? Math.abs : (x) => k * x;        let f_kind, f_k; ...
//   y = f(x);                                     y = f_kind === 1 ? abs(x) : f_k * x;
import { problem } from '../../diagnostics/reporter';
import { tagOf } from '../../frontend/classes';
import { read } from '../../ir/build';
import type * as js from '../../ir/dynamic';
import type { Span } from '../../ir/nodes';
import { getOrInsert } from '../../maps';
import { isEverywhere, namesIn } from '../calls/inputs';
import { newFrame, type Frame, type Lowering } from '../context';
import { frameDeclaring } from '../specialise/names';
import {
  isExpr,
  type Brand,
  type Cell,
  type FunctionValue,
  type Intrinsic,
  type Meaning,
  type RecordValue,
  type Value,
} from '../values';
import { branded, numberOf } from './brands';

type Callee = FunctionValue | Intrinsic;

const memberFor = (position: number): string => `?:captured${position}`;

/** The variables of the kernel that a closure uses, with what they mean to it. */
function capturesOf(callee: Callee): [js.Name, Meaning][] {
  if (callee.kind === 'intrinsic' || !callee.frame?.function) return [];
  return namesIn(callee.function).flatMap((name): [js.Name, Meaning][] => {
    const declaring = frameDeclaring(callee.frame, name);
    const meaning = declaring?.function && declaring.meanings.get(name);
    return meaning ? [[name, meaning]] : [];
  });
}

/** Any other value stays as it is. */
export function asChoice(cx: Lowering, value: Value, at: Span): Value {
  if (value.kind !== 'function' && value.kind !== 'intrinsic') return value;
  const members: Record<string, Cell> = {};
  capturesOf(value).forEach(([name, meaning], i) => {
    if (isEverywhere(meaning)) return;
    const number =
      meaning.kind === 'variable' && cx.fixed.has(meaning) ? read(meaning, at) : meaning;
    if (isExpr(number)) return void (members[memberFor(i)] = number);
    const what = `A function that is chosen at run time, and uses \`${name.name}\` from around it,`;
    throw problem(
      'unsupported-syntax',
      at,
      what,
      'It can use numbers that never change. Pass it anything else as an argument.',
    );
  });
  if (value.kind === 'intrinsic' ? value.signature : value.function.class)
    throw problem('unsupported-syntax', at, 'This choice at run time', 'Branch where it is used.');
  const frame = value.kind === 'function' ? value.frame : undefined;
  const where = value.kind === 'function' ? value.function.at : undefined;
  const statics = capturesOf(value).map(([name, meaning], i): [js.Name, Meaning | undefined] => [
    name,
    memberFor(i) in members ? undefined : meaning,
  ]);
  const known = statics.map(([, one]) =>
    one?.kind === 'const' ? (one.big ?? one.value) : one && 'name' in one ? one.name : '',
  );
  const tag = `function ${where ? tagOf(value.name, where) : value.name} ${frame?.key ?? ''} ${known.join()}`;
  const brand = getOrInsert(cx.outside.brands, tag, (): Brand => ({
    kind: 'function',
    tag,
    callee: value,
    statics,
  }));
  Object.assign(brand, { callee: value, statics, isLocal: !!frame?.function });
  return { ...branded(brand, members), holder: { name: 'a function' } };
}

/** The function that a record with one brand stands for. */
export function chosenFunction(
  cx: Lowering,
  record: RecordValue,
  { callee, statics }: Brand & { kind: 'function' },
  at: Span,
): Callee {
  if (callee.kind === 'intrinsic' || !callee.frame?.function) return callee;
  const copyOf = (frame?: Frame): Frame | undefined =>
    frame?.function
      ? newFrame({ function: frame.function, key: frame.key, parent: copyOf(frame.parent) })
      : frame;
  const frame = copyOf(callee.frame)!;
  statics.forEach(([name, meaning], i) =>
    frame.meanings.set(name, meaning ?? cx.keep(numberOf(cx, record, memberFor(i), at), name.name)),
  );
  return { ...callee, frame };
}
