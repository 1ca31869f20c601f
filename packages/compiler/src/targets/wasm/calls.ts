// Calls of the support library, and of a kernel's own functions.
import { effectsOf, type Effects } from '../../analysis/effects';
import { asRoutine, functionsByLabel } from '../../ir/functions';
import type { Definition, Label, Parameter, Routine, Variable } from '../../ir/nodes';
import { isLoop, someStatement, visitExpressions } from '../../ir/walk';
import { getOrInsert } from '../../maps';
import type { Memory } from './memory';
import { scalarForms } from './passes';
import { strideOf, Translator } from './routine';
import { heldIn, Registers, type Held, type Value } from './values';

/** A routine with no more nodes than this takes the place of its call, around which every vector would be spilled. */
const MAX_INLINED = 24;

const inlined = new WeakMap<Routine, boolean>();

function isInlined(routine: Routine): boolean {
  return getOrInsert(inlined, routine, () => {
    const { body } = scalarForms.get(routine) ?? routine;
    let nodes = 0;
    visitExpressions(body, () => nodes++);
    return nodes <= MAX_INLINED && !someStatement(body, isLoop);
  });
}

/** In the registers that the parameters have. */
const passed = (cx: Registers, params: Parameter[], given: Value[]): Value[] =>
  (params as Variable[]).map(({ type, lanes }, i) => ({
    ...(lanes ? cx.spread(given[i]) : given[i]),
    type,
  }));

/** Calls a function of the module, and gives its results. `write` makes it, the first time. */
function callFunction(
  cx: Registers,
  callee: object,
  args: Value[],
  returned: Variable[],
  write: (inner: Registers, params: Held[]) => Value[],
): Held[] {
  const results = returned.map((result) => cx.fresh(result.type, strideOf(result)));
  const [taken, given] = [args, results].map((values) =>
    values.flatMap(({ type, stride }) => cx.registersFor(type, stride)),
  );
  const call = cx.module.call(callee, taken, given, (body) => {
    let next = 0;
    const params = args.map(({ type, stride, parts }) =>
      heldIn(
        type,
        stride,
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
  return results;
}

export function callRoutine(cx: Registers, routine: Routine, given: Value[]): Value {
  const args = passed(cx, routine.params, given);
  const run = (inner: Registers, held: Held[]): Held[] => new Translator(inner).run(routine, held);
  if (isInlined(routine))
    return run(
      cx,
      args.map((arg) => cx.copy(arg)),
    )[0];
  return callFunction(cx, routine, args, routine.results, run)[0];
}

export class Functions {
  private readonly callees: Map<Label, Definition>;
  private readonly effects: Map<Label, Effects>;

  constructor(routine: Routine) {
    this.callees = functionsByLabel(routine.body);
    this.effects = effectsOf(routine);
  }

  /** A function is also given the address of each array that it uses. */
  call(cx: Registers, { starts }: Memory, label: Label, given: Value[]): Held[] {
    const callee = this.callees.get(label)!;
    const arrays = [...this.effects.get(label)!.arrays];
    const addresses = arrays.map((array) => heldIn('i32', 0, [starts.get(array)!]));
    return callFunction(
      cx,
      callee,
      [...addresses, ...passed(cx, callee.params, given)],
      callee.results,
      (inner, held) => {
        const translator = new Translator(inner, this);
        arrays.forEach((array, i) => translator.memory.starts.set(array, held[i].locals[0]));
        return translator.run(asRoutine(callee), held.slice(arrays.length));
      },
    );
  }
}
