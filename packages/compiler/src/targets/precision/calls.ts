// Inlines each function that a loop hands a running sum or product to, as in `total = addTerm(total, k)`.
// The other passes then see all of the chain in one place.
import { effectsOf } from '../../analysis/effects';
import { functionsByLabel, functionsIn } from '../../ir/functions';
import type { Invoke, Kernel, Label, Stmt } from '../../ir/nodes';
import { statementsIn } from '../../ir/uses';
import { isLoop, type Slot } from '../../ir/walk';
import { LIMITS } from '../../limits';
import { getOrInsert } from '../../maps';
import { inlineCalls } from '../../optimise/functions';
import { tidy } from '../../optimise/tidy';
import { components, origins, PRODUCTS, SUMS, written, type Steps } from './chains';

const callsIn = (body: Stmt[]): Invoke[] =>
  statementsIn(body).filter((stmt) => stmt.kind === 'invoke');

/** The slots that get their own value back, by some steps or through calls. */
function circular(body: Stmt[], steps: Steps): Set<Slot> {
  const functions = functionsByLabel(body);
  const edges = new Map<Slot, Slot[]>();
  const link = (slot: Slot, from: Slot[]): unknown =>
    getOrInsert(edges, slot, () => []).push(...from);
  for (const stmt of statementsIn(body)) {
    const { slot, value } = written(stmt) ?? {};
    if (slot?.kind === 'variable' && value!.type === 'f32') link(slot, origins(value!, steps));
    if (stmt.kind !== 'invoke') continue;
    const { params, results } = functions.get(stmt.callee)!;
    results.forEach((result, i) => {
      const reached = new Set<Slot>([result]);
      for (const one of reached) edges.get(one)?.forEach((next) => reached.add(next));
      const args = stmt.args.filter((_, position) => reached.has(params[position]));
      link(
        stmt.results[i],
        args.flatMap((arg) => origins(arg, steps)),
      );
    });
  }
  return new Set(components(edges).flatMap((members) => [...members]));
}

export function inlineChains(given: Kernel): Kernel {
  if (given.options.f32 || given.options.strict) return given;
  let kernel = given;
  for (let room = LIMITS.nodes / 4; functionsIn(kernel.body).length > 0;) {
    const { body } = kernel;
    const repeated = callsIn(statementsIn(body).filter(isLoop));
    if (repeated.length === 0) break;
    const carried = new Set([SUMS, PRODUCTS].flatMap((steps) => [...circular(body, steps)]));
    const wanted = new Set<Label>(
      repeated
        .filter(({ results }) => results.some((result) => carried.has(result)))
        .map(({ callee }) => callee),
    );
    const effects = effectsOf(kernel);
    for (const { callee } of callsIn(body))
      if (wanted.has(callee)) room -= effects.get(callee)!.size;
    if (wanted.size === 0 || room < 0) break;
    kernel = tidy(inlineCalls(kernel, ({ label }) => wanted.has(label)));
  }
  return kernel;
}
