// Calls of the support library. A routine is compiled once for scalars, and once for vectors.
import { Lanes } from '../../analysis/lanes';
import { expandLoops, expandSwitches } from '../../ir/expand';
import type { Routine, Variable } from '../../ir/nodes';
import { someStatement, visitExpressions } from '../../ir/walk';
import { Translator } from './routine';
import { heldIn, Registers, type Held, type Value } from './values';

/** A routine with no more nodes than this takes the place of its call, around which every vector would be spilled. */
const MAX_INLINED = 24;

interface Facts {
  /** With its loops and switches spelled out. */
  legal: Routine;
  inlined: boolean;
  scalars: Lanes;
  vectors: Lanes;
}

const facts = new WeakMap<Routine, Facts>();

function factsOf(given: Routine): Facts {
  if (!facts.has(given)) {
    const routine = expandLoops(expandSwitches(given));
    let nodes = 0;
    visitExpressions(routine.body, () => nodes++);
    facts.set(given, {
      legal: routine,
      inlined: nodes <= MAX_INLINED && !someStatement(routine.body, ({ kind }) => kind === 'loop'),
      scalars: new Lanes(routine, false),
      vectors: new Lanes(routine, true),
    });
  }
  return facts.get(given)!;
}

function translate(cx: Registers, routine: Routine, args: Held[], stride: number): Value {
  const { legal, scalars, vectors } = factsOf(routine);
  return new Translator(cx, stride === 0 ? scalars : vectors).runWith(legal, args, stride)[0];
}

/** Calls a function of the module, and puts what it gives in `results`. `write` makes it, the first time. */
export function callWith(
  cx: Registers,
  callee: object,
  stride: number,
  args: Value[],
  results: Held[],
  write: (inner: Registers, params: Held[]) => Value[],
): void {
  const [taken, given] = [args, results].map((values) =>
    values.flatMap(({ type, stride: own }) => cx.registersFor(type, own)),
  );
  const call = cx.module.call(`${cx.module.numberOf(callee)} ${stride}`, taken, given, (body) => {
    let next = 0;
    const params = args.map(({ type, stride: own, parts }) =>
      heldIn(
        type,
        own,
        parts.map(() => next++),
      ),
    );
    body.emit(write(new Registers(cx.module, body), params).map(({ parts }) => parts));
  });
  cx.body.emit(
    args.map(({ parts }) => parts),
    call,
  );
  for (const result of results.toReversed()) cx.pop(result);
}

export function callRoutine(cx: Registers, routine: Routine, given: Value[]): Value {
  const stride = given.every((arg) => arg.stride === 0) ? 0 : NaN;
  const args = given.map((arg, i) => ({
    ...(stride === 0 ? arg : cx.spread(arg)),
    type: (routine.params[i] as Variable).type,
  }));
  if (factsOf(routine).inlined)
    return translate(
      cx,
      routine,
      args.map((arg) => cx.copy(arg)),
      stride,
    );

  const passed = stride === 0 ? args : [...args, cx.mask!];
  const result = cx.fresh(routine.result!.type, stride);
  callWith(cx, routine, stride, passed, [result], (inner, held) => {
    if (stride !== 0) inner.mask = held.pop();
    return [translate(inner, routine, held, stride)];
  });
  return result;
}
