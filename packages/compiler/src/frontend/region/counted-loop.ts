// The loop that a call of an array's method means.
import { constant } from '../../ir/build';
import type * as js from '../../ir/dynamic';
import type { Label, Span } from '../../ir/nodes';
import { negation, type Builder } from '../syntax/builder';

/** `for (let name = first; name < length; name++) round(name)`. */
export function emitCountedLoop(
  b: Builder,
  name: string,
  first: number,
  length: js.Expr,
  at: Span,
  round: (index: js.Read) => void,
): void {
  const whole = (value: number): js.Expr => ({ ...constant(value, 'any'), at });
  const counter: js.Name = { name, declaration: 'other', reassigned: true, at };
  const index: js.Read = { kind: 'name', name: counter, at };
  const label: Label = { name: 'elements' };
  const own = b.body(() => round(index));
  const test = negation({ kind: 'op', op: 'lt', args: [index, length], at });
  const next: js.Expr = { kind: 'op', op: 'add', args: [index, whole(1)], at };
  b.emit({
    kind: 'loop',
    label,
    setup: [{ kind: 'bind', name: counter, value: whole(first), at }],
    body: [
      { kind: 'if', test, then: [{ kind: 'jump', label, at }], otherwise: [], at },
      { kind: 'block', label: { name: 'next' }, body: own, at },
      { kind: 'assign', target: index, value: next, at },
    ],
    at,
  });
}
