// Calls of the support library. A routine is compiled once for scalars, and once for vectors.
import { Lanes } from '../../analysis/lanes';
import type { Routine, Variable } from '../../ir/nodes';
import { someStatement, visitExpressions } from '../../ir/walk';
import { Translator } from './routine';
import { constantOf, heldIn, Registers, type Held, type Value } from './values';

/** A routine with no more nodes than this takes the place of its call, around which every vector would be spilled. */
const MAX_INLINED = 24;

interface Facts {
  inlined: boolean;
  scalars: Lanes;
  vectors: Lanes;
}

const facts = new WeakMap<Routine, Facts>();

function factsOf(routine: Routine): Facts {
  if (!facts.has(routine)) {
    let nodes = 0;
    visitExpressions(routine.body, () => nodes++);
    facts.set(routine, {
      inlined: nodes <= MAX_INLINED && !someStatement(routine.body, ({ kind }) => kind === 'loop'),
      scalars: new Lanes(routine, false),
      vectors: new Lanes(routine, true),
    });
  }
  return facts.get(routine)!;
}

function translate(cx: Registers, routine: Routine, args: Held[], stride: number): Value {
  const { scalars, vectors } = factsOf(routine);
  const translator = new Translator(cx, stride === 0 ? scalars : vectors);
  const { type } = routine.result!;
  const result = cx.put(cx.fresh(type, stride), constantOf(type, 0));
  translator.variables.set(routine.result!, result);
  args.forEach((arg, i) => translator.variables.set(routine.params[i] as Variable, arg));
  translator.run(routine);
  return result;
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
  const params = passed.flatMap(({ type }) => cx.registersFor(type, stride));
  const results = cx.registersFor(result.type, stride);
  const call = cx.module.call(`${routine.name} ${stride}`, params, results, (body) => {
    const inner = new Registers(cx.module, body);
    let next = 0;
    const held = passed.map(({ type, parts }) =>
      heldIn(
        type,
        stride,
        parts.map(() => next++),
      ),
    );
    if (stride !== 0) inner.mask = held.pop();
    body.emit(translate(inner, routine, held, stride).parts);
  });
  cx.body.emit(
    passed.map(({ parts }) => parts),
    call,
  );
  cx.pop(result);
  return result;
}
