// `a === b` for the objects of an argument. An element is known by its index, and a copy of one takes that along.
//
//   let best = all[0]; …                 let best_x = all_x[0], best_place = 1; …
//   all[i] === best                      i + 1 === best_place
import { isWithin } from '@superstep/runtime';
import { problem, type Problem, type Reporter } from '../../diagnostics/reporter';
import type { Boundary } from '../../ir/boundary';
import { constant, not, op } from '../../ir/build';
import type { Expr, Span } from '../../ir/nodes';
import { IDENTITY, type Holder } from '../../ir/objects';
import type { Lowering } from '../context';
import { ABSENCE, type RecordValue } from '../values';
import { numberOf } from './brands';
import { touch } from './cells';
import { placeMemberOf } from './collections';
import { isNothing } from './presence';
import { plus } from './rooms';

const refusal = (at: Span): Problem =>
  problem(
    'unsupported-syntax',
    at,
    'Comparing these objects',
    'An element of an array argument can be compared with another of that array, and so can the nodes of one linked structure. Compare an index or a member.',
  );

export function sameElement(cx: Lowering, a: RecordValue, b: RecordValue, at: Span): Expr {
  const [own, other] = a.element?.columns.buffer ? [a, b] : [b, a];
  const { columns, position } = own.element ?? {};
  if (!columns?.buffer || !position) throw refusal(at);
  const { record, path } = columns.buffer;
  // Indexes tell elements apart only if no object is in two places, just as a change needs.
  record.mutates.add(path);
  if (other.element?.columns === columns) {
    for (const one of [a, b])
      for (const event of ['read', 'write'] as const) touch(cx, one, event, at, IDENTITY);
    return op('eq', [position.kept, other.element.position.kept], 'bool', at);
  }
  const name = placeMemberOf(columns);
  if (record.holders) cx.outside.wanted.add(name);
  if (!other.members.has(name) || own.members.has(ABSENCE)) throw refusal(at);
  (record.compared ??= new Map()).set(other.holder, [columns.holder, at]);
  const places = [plus(position.kept, constant(1, 'any')), numberOf(cx, other, name, at)];
  return op('and', [not(isNothing(cx, other, at)), op('eq', places, 'bool', at)], 'bool', at);
}

/** An index tells nothing once objects move, or of a copy that may be of another argument's object. */
export function checkCompared(
  { inputs }: Boundary,
  sources: Map<Holder, Holder[]>,
  reporter: Reporter,
): void {
  for (const { record } of inputs.values())
    for (const [copy, [holder, at]] of record?.compared ?? []) {
      const origins = new Set([copy]);
      for (const one of origins) for (const earlier of sources.get(one) ?? []) origins.add(earlier);
      const path = record!.holders!.get(holder)!;
      const moves = [...record!.replaces].some((outer) => isWithin(path, outer));
      if (moves || [...origins].some((one) => one.outlives && one !== holder))
        reporter.report(refusal(at));
    }
}
