// Calls of a kernel's own functions. Among lanes, a function takes vectors and the mask.
import { effectsOf, type Effects } from '../../analysis/effects';
import { Lanes } from '../../analysis/lanes';
import { asRoutine, functionsIn } from '../../ir/functions';
import type { Definition, Label, Routine } from '../../ir/nodes';
import { callWith } from './calls';
import type { Memory } from './memory';
import { Translator } from './routine';
import { heldIn, type Held, type Registers, type Value } from './values';

export class Functions {
  private readonly callees: Map<Label, Definition>;
  private readonly effects: Map<Label, Effects>;

  constructor(
    routine: Routine,
    private readonly strict: boolean,
  ) {
    this.callees = new Map(functionsIn(routine.body).map((callee) => [callee.label, callee]));
    this.effects = effectsOf(routine);
  }

  /** It is also given the address of each array that it uses. */
  call(cx: Registers, { starts }: Memory, label: Label, given: Value[]): Held[] {
    const callee = this.callees.get(label)!;
    const arrays = [...this.effects.get(label)!.arrays];
    const stride = cx.mask ? NaN : 0;
    const args = [
      ...arrays.map((array) => heldIn('i32', 0, [starts.get(array)!])),
      ...(cx.mask ? [...given.map((arg) => cx.spread(arg)), cx.mask] : given),
    ];
    const results = callee.results.map(({ type }) => cx.fresh(type, stride));
    callWith(cx, callee, stride, args, results, (inner, held) => {
      const routine = asRoutine(callee);
      if (cx.mask) inner.mask = held.pop();
      const translator = new Translator(inner, new Lanes(routine, !!cx.mask), this.strict);
      translator.functions = this;
      arrays.forEach((array, i) => translator.memory.starts.set(array, held[i].locals[0]));
      return translator.runWith(routine, held.slice(arrays.length), stride);
    });
    return results;
  }
}
