// Turns each call of the console into writes to one more array, which the host prints afterwards.
import { LOG_HEAD_WORDS, LOG_LINES, type Log } from '@superstep/runtime';
import {
  builtin,
  constant,
  convert,
  declare,
  int,
  op,
  plain,
  read,
  variable,
  when,
} from '../../ir/build';
import {
  isBig,
  isFloat,
  type ArrayVariable,
  type Atomic,
  type Expr,
  type Kernel,
  type Print,
  type Stmt,
} from '../../ir/nodes';
import { rewriteStatements, visitStatements } from '../../ir/walk';

const word = (value: Expr): Expr =>
  convert(value.type === 'bool' ? convert(value, 'i32') : value, 'u32');

/** The low word first. */
function wordsOf(value: Expr): Expr[] {
  if (isFloat(value.type))
    return wordsOf(op('floatBits', [value], value.type === 'f32' ? 'u32' : 'u64'));
  return isBig(value.type)
    ? [word(value), word(op('shr', [value, constant(32, value.type)]))]
    : [word(value)];
}

/** `strings` are all those that a value can be. */
export function expandLogs(kernel: Kernel, strings: string[]): { kernel: Kernel; log?: Log } {
  const lines = new Map<Print, Expr[]>();
  visitStatements(kernel.body, (stmt) => {
    if (stmt.kind !== 'print') return;
    lines.set(
      stmt,
      [
        int(lines.size),
        ...([0, 1, 2] as const).map((axis) => builtin('globalIdx', axis)),
        ...stmt.args,
      ].flatMap(wordsOf),
    );
  });
  if (lines.size === 0) return { kernel };

  const words = [...lines.values()].reduce((most, { length }) => Math.max(most, length), 0);
  const array: ArrayVariable = { kind: 'array', name: 'console', space: 'buffer', element: 'u32' };
  const body = rewriteStatements(kernel.body, (stmt): Stmt[] => {
    if (stmt.kind !== 'print') return [stmt];
    const { at } = stmt;
    const line = variable('line', 'u32');
    const counter = (name: Atomic['op'], index: number, result?: typeof line): Stmt => ({
      kind: 'atomic',
      op: name,
      array,
      index: int(index),
      args: name === 'add' ? [constant(1, 'u32')] : [],
      result,
      guarded: false,
      at,
    });
    const part = Number(stmt.method === 'assert');
    const first = LOG_HEAD_WORDS + part * LOG_LINES[0] * words;
    const hasRoom = op('lt', [read(line), constant(LOG_LINES[part], 'u32')]);
    const start = plain('mul', convert(read(line), 'i32'), int(words));
    const writes = lines.get(stmt)!.map((value, i): Stmt => ({
      kind: 'store',
      array,
      index: plain('add', start, int(first + i)),
      value,
      guarded: false,
      at,
    }));
    // A full log is left alone, so that its count can never wrap.
    return [
      declare(line, constant(0, 'u32'), at),
      counter('load', part, line),
      when(hasRoom, [counter('add', part, line)]),
      when(hasRoom, writes, [counter('add', LOG_LINES.length)], at),
    ];
  });
  const calls = [...lines.keys()].map(({ method, template }) => ({ method, args: template }));
  const log = {
    calls,
    words,
    strings: JSON.stringify(calls).includes('{"type":"text"}') ? strings : [],
  };
  return { kernel: { ...kernel, params: [...kernel.params, array], body }, log };
}
