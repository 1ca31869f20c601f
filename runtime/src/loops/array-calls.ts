// What stands in front of a marked call of `map`, `filter`, `reduce` or `forEach`. Its loop is offloaded as any other is.
// This adds what the method does around that loop.
import { isBuiltIn } from '../memory/iterators';
import type { ArrayMethod, CallSpec, Host, LoopSpec } from './format';
import { decline, isPlainMember, typeOfArray } from './guards';
import { OffloadedLoop, type Outcome, type Telling } from './loop';
import { withLength } from './records';
import { Trial } from './trial';

/** A typed array too, as far as these methods go. */
type List = unknown[];

/** The call's result, or else its receiver, for the original. */
interface Answer {
  value: unknown;
  isResult: boolean;
  outcome?: Outcome;
}

/** A typed array's methods do not inline their callback. A call of it takes as long as this many operations. */
const CALL_WORK = 32;

const isNative = (value: unknown, name: string): boolean =>
  typeof value === 'function' && isBuiltIn(value) && value.name === name;

/** It may be of another realm, so this goes by names. */
function checkMethod(list: List, method: ArrayMethod): void {
  const kind = Array.isArray(list) ? 'Array' : (list as Uint8Array)[Symbol.toStringTag];
  const isPlain =
    [method, 'constructor'].every((key) => !Object.hasOwn(list, key) && isPlainMember(list, key)) &&
    (kind === 'Array' || !Object.hasOwn(list, 'length')) &&
    isNative(list.constructor, kind) &&
    Object.getPrototypeOf(list) === list.constructor.prototype &&
    (list.constructor as ArrayConstructor)[Symbol.species] === list.constructor &&
    isNative(list[method], method);
  if (!isPlain) decline(`its array is of a subclass, or has another \`${method}\``);
  typeOfArray(list, 'its array');
}

/** The method passes over them, where a loop would not. */
function checkHoles(list: List): void {
  if (!Array.isArray(list) || !list.includes(undefined)) return;
  for (let i = 0; i < list.length; i++)
    if (list[i] === undefined && !(i in list)) decline(`its array has a hole at ${i}`);
}

const like = (list: List, length: number): List =>
  new (list.constructor as ArrayConstructor)(length);

/** For the results of a map, or of a filter's tests. A trial needs only the length, and lets an ordinary array grow. */
function arrayFor(list: List, method: ArrayMethod, isTrial: boolean): List {
  const length = isTrial ? 0 : list.length;
  const made = method === 'map' ? like(list, length) : (new Uint8Array(length) as unknown as List);
  return isTrial && !Array.isArray(made) ? withLength(made, list.length) : made;
}

function kept(list: List, flags: Uint8Array): List {
  let count = 0;
  for (let i = 0; i < flags.length; i++) count += flags[i];
  const made = like(list, count);
  // With no branch, which would be mispredicted: an element that is not kept is overwritten by the next.
  for (let i = 0, at = 0; at < count; at += flags[i++]) made[at] = list[i];
  return made;
}

/** The program takes the receiver after its inputs, and gives the array that it has filled after its results. */
function withArrays(
  { program }: LoopSpec,
  { method, made, members }: CallSpec,
): LoopSpec['program'] {
  return (host: Host, inputs) => {
    const [list, isTrial] = [inputs.at(-1) as List, host instanceof Trial];
    // What takes time for each element waits until a device is chosen.
    if (isTrial) checkMethod(list, method);
    else checkHoles(list);
    // A getter on the way has run already, and must not run again.
    members.reduce((owner, name) => host.member(owner, name), inputs.at(-2));
    if (made === undefined) return program(host, inputs);
    const array = arrayFor(list, method, isTrial);
    if (host instanceof Trial && Array.isArray(array)) host.allocated = list.length;
    const results = program(host, inputs.with(made, array));
    return Array.isArray(results) ? [...results, array] : results.then((all) => [...all, array]);
  };
}

function forCall(spec: LoopSpec, call: CallSpec): LoopSpec {
  const roomier = spec.roomier && ((): LoopSpec => forCall(spec.roomier!(), call));
  return { ...spec, roomier, program: withArrays(spec, call) };
}

class OffloadedCall extends OffloadedLoop {
  private readonly method: ArrayMethod;
  /** No other code runs between `begin` and `take`. */
  private held: unknown;
  private outcome?: Outcome;

  constructor(spec: LoopSpec, call: CallSpec) {
    super(forCall(spec, call));
    this.method = call.method;
  }

  /** `finish` assigns the variables that the callback has changed, and gives the total. Only for `@gpu await` may this give a promise. */
  ask(
    list: List,
    workOf: (list: List) => number,
    inputsOf: (list: List) => unknown[],
    finish?: (results: unknown[]) => unknown,
  ): Answer | Promise<Answer> {
    let outcome: Outcome | Promise<Outcome> | undefined;
    try {
      const isTyped = ArrayBuffer.isView(list);
      const work =
        isTyped || Array.isArray(list)
          ? workOf(list) + (isTyped ? CALL_WORK * list.length : 0)
          : NaN;
      if (work > this.least) outcome = this.run(work, [...inputsOf(list), list]);
    } catch {
      // Such as on a variable that is not set yet, which is for the original to find.
    }
    return outcome ? this.answer(list, outcome, finish) : { value: list, isResult: false, outcome };
  }

  private answer(
    list: List,
    outcome: Outcome | Promise<Outcome>,
    finish?: (results: unknown[]) => unknown,
  ): Answer | Promise<Answer> {
    if ('then' in outcome) return outcome.then((one) => this.answer(list, one, finish));
    const { results } = outcome;
    if (!results) return { value: list, isResult: false, outcome };
    let value = finish?.(results);
    if (this.method === 'map') value = results.at(-1);
    if (this.method === 'filter') value = kept(list, results.at(-1) as Uint8Array);
    return { value, isResult: true, outcome };
  }

  /** Whether `take` gives the result. Otherwise it gives the receiver. */
  begin({ value, isResult, outcome }: Answer): boolean {
    this.held = value;
    this.outcome = outcome;
    return isResult;
  }

  take(): unknown {
    const { held } = this;
    this.held = undefined;
    return held;
  }

  /** The cost model hears of the original's time. */
  end(result: unknown): unknown {
    this.outcome?.ran();
    this.outcome = undefined;
    return result;
  }
}

/** What compiled code calls for each offloaded call of an array's method. It is not for hand-written code. */
export const defineCall = (
  spec: LoopSpec,
  call: CallSpec,
): Pick<OffloadedCall, 'ask' | 'begin' | 'take' | 'end' | Telling> => new OffloadedCall(spec, call);
