// Works out a table that is computed as its module loads, by running the code. Every value is then a
// constant, so a variable needs no place in the output, and a loop really goes round.
//
//   const SQUARES = [1, 2, 3].map((n) => n * n);        [1, 4, 9]
import { problem } from '../../diagnostics/reporter';
import type * as js from '../../ir/dynamic';
import type { Label, Span } from '../../ir/nodes';
import type { Invocation, Lowering } from '../context';
import { VOID, type RecordValue, type Value } from '../values';
import { scalarOf, valueOf } from './expressions';
import { bindArguments, frameFor } from './instances';
import { frameDeclaring } from './names';
import { runStatements } from './statements';
import { hold } from './temporaries';

/** The jump or the return that is under way. */
const leaving = new WeakMap<Lowering, { label?: Label; value?: Value }>();

function giveUp(at: Span): never {
  throw problem('unsupported-syntax', at, 'This', 'It is no constant.');
}

/** Whether what is under way ends here. */
const arrives = (cx: Lowering, label: Label): boolean =>
  leaving.get(cx)?.label === label && leaving.delete(cx);

function step(cx: Lowering, stmt: js.Stmt): unknown {
  cx.spend(stmt.at);
  switch (stmt.kind) {
    case 'bind':
      return cx.frame.meanings.set(stmt.name, stmt.value ? valueOf(cx, stmt.value) : VOID);
    case 'if': {
      const test = scalarOf(cx, stmt.test);
      return test.kind === 'const'
        ? interpret(cx, test.value ? stmt.then : stmt.otherwise)
        : giveUp(stmt.at);
    }
    case 'block':
      interpret(cx, stmt.body);
      return arrives(cx, stmt.label);
    case 'loop':
      interpret(cx, stmt.setup);
      while (!leaving.has(cx)) interpret(cx, stmt.body);
      return arrives(cx, stmt.label);
    case 'jump':
      return leaving.set(cx, { label: stmt.label });
    case 'return':
      return leaving.set(cx, { value: valueOf(cx, stmt.value) });
    case 'switch':
    case 'throw':
      return giveUp(stmt.at);
    default:
      if (stmt.kind !== 'assign' || stmt.target.kind !== 'name') return runStatements(cx, [stmt]);
      return assignName(cx, stmt, stmt.target);
  }
}

function assignName(
  cx: Lowering,
  { result, value: written, at }: js.Assign,
  { name }: js.Read,
): void {
  const value = valueOf(cx, written);
  const frame = frameDeclaring(cx.frame, name) ?? giveUp(at);
  frame.meanings.set(name, value);
  if (result) hold(cx, result, value);
}

export function interpret(cx: Lowering, body: js.Stmt[]): void {
  for (const stmt of body) {
    if (leaving.has(cx)) return;
    step(cx, stmt);
    if (cx.statements.length > 0 || cx.reporter.count > 0) giveUp(stmt.at);
  }
}

export function interpretCall(cx: Lowering, call: Invocation): Value {
  const code = call.callee.function.code();
  return cx.enter(call, () =>
    cx.inFrame(frameFor(cx, call, { key: '' }), () => {
      bindArguments(cx, code, call);
      interpret(cx, code.body);
      const returned = leaving.get(cx)?.value;
      leaving.delete(cx);
      return returned ?? cx.evaluate(code.result);
    }),
  );
}

/** An object that the code has made itself is still free to change. */
export function changeConstant(
  cx: Lowering,
  record: RecordValue,
  name: string,
  value: Value,
  at: Span,
): void {
  const { members, tuple, born } = record;
  if (!born || !cx.open.includes(born) || value.kind === 'undeclared') giveUp(at);
  if (tuple && name === 'length' && value.kind === 'const' && value.value <= members.size)
    for (let i = members.size; i > value.value; i--) members.delete(String(i - 1));
  else if (tuple && !members.has(name) && name !== String(members.size)) giveUp(at);
  else members.set(name, value);
}
