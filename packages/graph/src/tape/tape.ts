/// <reference lib="esnext.disposable" preserve="true" />
// Notes launches of `grad` kernels, and runs their reverses from the last to the first.
import {
  defineKernel,
  launch,
  SuperstepError,
  Vector,
  type LaunchOptions,
  type Shape,
} from 'superstep';
import {
  asSuperstepError,
  contentsOf,
  filledExtent,
  inTurn,
  isPromise,
  label,
  overlaps,
  readCall,
  freshSeed,
  isUnseeded,
  RECORD,
  recorders,
  Refusal,
  show,
  type ArrayParam,
  type Artifact,
  type Call,
  type Operand,
  type Storage,
  type VectorData,
  type View,
} from 'superstep/internal';
import { resolve } from '../calls';
import { invalidArgument } from '../errors';
import { MemoryMap } from '../segments';
import { placeOf } from './journal';
import { addInto, fillWithOnes } from './kernels';
import { changedError, gapError, Lineage, overwritten, type Verdict } from './lineage';
import { Mirrors } from './mirrors';

type Floats = Float32Array | Float64Array;
type KernelFunction = Parameters<typeof launch>[0];

interface Entry {
  call: Call;
  shape: LaunchOptions;
  /** What the reverse kernel takes first. */
  inputs: unknown[];
  done: Promise<unknown>;
}

/** One call of `backward`. */
interface Pass {
  gradients: Map<Storage, Vector<Floats>>;
  /** A promise until it has ended. */
  verdict?: Verdict | Promise<Verdict>;
}

/** The most writes that reversing one launch usually makes. */
const WRITES_PER_REVERSE = 8;

const reverses = /* @__PURE__ */ new WeakMap<Artifact, KernelFunction>();

function reverseOf({ reverse }: Artifact): KernelFunction {
  if (!reverses.has(reverse!.artifact))
    reverses.set(reverse!.artifact, defineKernel(reverse!.artifact));
  return reverses.get(reverse!.artifact)!;
}

const share = (a?: View, b?: View): boolean =>
  !!a && !!b && a.storage === b.storage && overlaps(a, b);

const isNeeded = ({ artifact }: Call, { position }: Operand): boolean =>
  (artifact.reverse!.artifact.params[position] as ArrayParam).reads;

const zerosOf = (type: unknown, length: number): Vector<Floats> =>
  type === 'f64' ? new Vector(Float64Array, length) : new Vector(Float32Array, length);

const poison = (gradient: Vector<Floats>, cause: Promise<SuperstepError | undefined>): void => {
  const { view } = contentsOf(gradient)!;
  void inTurn([view], async () => {
    const failure = await cause;
    if (failure) view.storage.record(view, failure);
  });
};

/** The calls that were counting on its outputs fail with it. */
function refuse({ operands }: Call, failure: SuperstepError): Promise<never> {
  const outputs = operands.flatMap(({ param, view }) => (param.writes && view) || []);
  const refusal = new Refusal(outputs);
  void inTurn(outputs, () => refusal.begin(failure));
  return refusal.until(Promise.reject(failure));
}

function missedIn({ gaps }: Verdict, view: View): SuperstepError | undefined {
  const gap = gaps.of(placeOf(view).memory).first(view);
  return gap && gapError(gap, 'the Vector that grad() got');
}

const notUsed = (method: string): SuperstepError =>
  invalidArgument(`No launch on this tape used the Vector that ${method} got.`);

const constantResult = (name: string): SuperstepError =>
  invalidArgument(
    `${name} is written on the tape, so it cannot be a constant. Copy it with a launch that is not on the tape, and pass the copy to constant().`,
  );

/** Pass it to launches of `grad` kernels as `tape`, and then ask for the gradients of what they computed. */
export class Tape {
  #entries: Entry[] = [];
  /** What its launches use, what they write, and what the gradients need, each with an argument's name. */
  readonly #used = new MemoryMap<string>();
  readonly #written = new MemoryMap<string>();
  readonly #needed = new MemoryMap<string>();
  readonly #lineage = new Lineage();
  readonly #mirrors = new Mirrors();
  #pass?: Pass;
  #disposed = false;

  #checkLive(): void {
    if (this.#disposed) throw new SuperstepError('disposed', 'This Tape has been disposed.');
  }

  #check(call: Call): void {
    const { artifact, operands } = call;
    const nameOf = ({ position }: Operand): string => label(artifact, position);
    if (!artifact.reverse)
      throw invalidArgument(
        `${artifact.name} has no gradient, so it cannot be on a tape. Mark it /* @kernel grad */.`,
      );
    for (const written of operands.filter(({ param }) => param.writes)) {
      const { view } = written;
      if (!view)
        throw invalidArgument(`${nameOf(written)} is written, so on a tape it must be a Vector.`);
      const own = operands.find(
        (other) =>
          other !== written &&
          share(view, other.view) &&
          (other.param.writes || isNeeded(call, other)),
      );
      if (this.#lineage.constants.of(placeOf(view).memory).first(view))
        throw constantResult(nameOf(written));
      const name = own ? nameOf(own) : this.#needed.of(view.storage).first(view);
      if (name)
        throw overwritten(
          `${nameOf(written)} would overwrite a value that the tape needs: ${name[0].toLowerCase()}${name.slice(1)}. Write to another Vector.`,
        );
    }
  }

  /** `launch` calls it. */
  [RECORD](kernel: unknown, given: unknown, args: unknown[]): Promise<void> {
    const shape = { ...(given as LaunchOptions), tape: undefined };
    const run = (): Promise<void> =>
      launch(kernel as KernelFunction, shape as Shape, ...(args as []));
    let call: Call, values: unknown[];
    try {
      let artifact: Artifact;
      [artifact, values] = resolve(kernel, shape, args);
      call = readCall(artifact, shape, args, values);
    } catch {
      // It is refused as any launch is.
      return run();
    }
    call.records?.release();
    // The reverse must draw the same numbers.
    if (isUnseeded(call)) shape.seed = call.geometry.seed = freshSeed();
    try {
      this.#checkLive();
      this.#lineage.renew();
      this.#check(call);
    } catch (error) {
      return refuse(call, error as SuperstepError);
    }
    return this.#add(call, values, run);
  }

  #add(call: Call, values: unknown[], run: () => Promise<void>): Promise<void> {
    const { artifact } = call;
    const { threads, block, device, stream, seed } = call.geometry;
    const { adjoints } = artifact.reverse!;
    const nameOf = ({ position }: Operand): string => label(artifact, position);
    const operands = call.operands.filter(({ view, position }) => view && position < values.length);
    // A Vector has one gradient, so it may not change even where its value is not needed.
    const guarded = operands.filter(
      (one) => one.param.writes || isNeeded(call, one) || adjoints.includes(one.position),
    );
    const written = operands.filter(({ param }) => param.writes);
    const inputs = values.map((value) =>
      ArrayBuffer.isView(value) ? (value as Floats).slice() : value,
    );
    const helpers = guarded.flatMap(({ view }) => this.#mirrors.compare(view!));
    for (const one of operands)
      if (one.param.reads && adjoints.includes(one.position))
        this.#lineage.read(one.view!, nameOf(one));
    const launched = this.#lineage.writing(
      written.map((one) => [one.view!, filledExtent(call, one).end]),
      run,
    );
    for (const one of operands) {
      const [view, name] = [one.view!, nameOf(one)];
      this.#used.of(view.storage).set(view, name);
      if (one.param.writes) this.#written.of(view.storage).set(view, name);
      if (isNeeded(call, one)) this.#needed.of(view.storage).set(view, name);
      if (!guarded.includes(one)) continue;
      this.#lineage.guard(view, name);
      helpers.push(...this.#mirrors.keep(view, name, one.param.writes, { device, stream }));
      inputs[one.position] = this.#mirrors.of(view) ?? inputs[one.position];
    }
    // The app may write to shared memory as soon as this resolves, so it must have been copied.
    const done = helpers.length > 0 ? Promise.all([launched, ...helpers]).then(() => {}) : launched;
    this.#entries.push({ call, shape: { threads, block, device, stream, seed }, inputs, done });
    return done;
  }

  #viewOf(vector: unknown, method: string): View {
    const view = contentsOf(vector)?.view;
    if (view?.type === 'f32' || view?.type === 'f64') return view;
    throw invalidArgument(`${method} takes a Vector of floats, but got ${show(vector)}.`);
  }

  #isUsed(view: View): boolean {
    return view.length === 0 || !!this.#used.of(view.storage).first(view);
  }

  #gradientOf({ storage, type, offset, length }: View): Vector<Floats> {
    const all = this.#pass!.gradients;
    if (!all.has(storage))
      all.set(storage, zerosOf(type, storage.byteLength / (type === 'f64' ? 8 : 4)));
    return all.get(storage)!.subarray(offset, offset + length);
  }

  /** An argument that is no Vector, or that shares its memory with another, gets its gradient in a spare Vector. */
  #reverse({ call: { artifact, operands }, shape, inputs }: Entry): Promise<void>[] {
    const { device, stream } = shape;
    const own = artifact.reverse!.adjoints.map((position) =>
      operands.find((operand) => operand.position === position)!,
    );
    const isApart = ({ view, param }: Operand): boolean =>
      !!view &&
      (param.writes || !own.some((other) => other.param !== param && share(view, other.view)));
    const gradients = own.map((operand) =>
      isApart(operand)
        ? this.#gradientOf(operand.view!)
        : zerosOf(operand.param.type, (operand.view ?? operand.array!).length),
    );
    const launches = [
      launch(reverseOf(artifact), shape as Shape, ...([...inputs, ...gradients] as [])),
    ];
    own.forEach((operand, i) => {
      if (isApart(operand)) return;
      if (operand.view)
        launches.push(
          launch(
            addInto,
            { threads: operand.view.length, device, stream },
            this.#gradientOf(operand.view),
            gradients[i],
          ),
        );
      gradients[i].dispose();
    });
    return launches;
  }

  #checkKept(): void {
    for (const { call } of this.#entries) {
      const gone = call.operands.find(({ view }) => view?.storage.disposed);
      if (gone)
        throw new SuperstepError(
          'disposed',
          `${label(call.artifact, gone.position)} has been disposed. Keep a tape's Vectors until backward() is called.`,
        );
    }
  }

  #dropGradients(): void {
    for (const gradient of this.#pass?.gradients.values() ?? []) gradient.dispose();
    this.#pass = undefined;
  }

  async #refuseOutput(view: View): Promise<never> {
    const writer = await this.#lineage.inTurn([view], () => this.#lineage.writerOf(view));
    if (!writer) throw notUsed('backward()');
    throw new SuperstepError(
      'tape-incomplete',
      `The Vector that backward() got was computed by ${writer}, which is not on the tape. Do that step with /* @kernel grad */ kernels and the option tape.`,
    );
  }

  /** Makes all its launches before it returns. */
  async #propagate(out: Vector<Floats>, view: View, seed?: Floats): Promise<Verdict> {
    const entries = this.#entries.toReversed();
    const storages = new Set(
      entries.flatMap(({ call }) =>
        call.operands.flatMap((operand) => operand.view?.storage ?? []),
      ),
    );
    // It sees the writes that were called before this, and none that is called later.
    const judged = this.#lineage.inTurn(
      [...storages].map(({ whole }) => whole),
      () => this.#lineage.judge(view),
    );
    const first = this.#gradientOf(view);
    const shape = { threads: first.length, device: entries[0]?.shape.device ?? out.device };
    const launches = [
      ...entries.map(({ done }) => done),
      seed ? first.write(seed) : launch(fillWithOnes, shape, first),
      ...entries.flatMap((entry) => this.#reverse(entry)),
    ];
    const changed = this.#mirrors.changed();
    const outcomes = await Promise.allSettled([...launches, changed]);
    const verdict = await judged;
    if (verdict.failure) throw verdict.failure;
    const name = await changed.catch(() => {});
    if (name) throw changedError(name);
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
    return verdict;
  }

  /** Says that no gradient is to flow back through the launches outside the tape that compute this Vector. It gives the Vector. */
  constant<Given extends Vector<VectorData>>(vector: Given): Given {
    this.#checkLive();
    const view = contentsOf(vector)?.view;
    if (!view) throw invalidArgument(`constant() takes a Vector, but got ${show(vector)}.`);
    const name = this.#written.of(view.storage).first(view);
    if (name) throw constantResult(name);
    this.#lineage.constants.of(placeOf(view).memory).set(view, true);
    return vector;
  }

  /** Computes the gradients of the sum of `out`, or of its dot product with `seed`. They replace those of an earlier call. */
  async backward<Data extends Floats>(out: Vector<Data>, seed?: Data): Promise<void> {
    recorders.capture?.refuse("A Tape's backward()");
    this.#checkLive();
    const view = this.#viewOf(out, 'backward()');
    this.#lineage.renew(WRITES_PER_REVERSE * this.#entries.length);
    if (!this.#isUsed(view)) return this.#refuseOutput(view);
    const Class = view.type === 'f64' ? Float64Array : Float32Array;
    const isFit = ArrayBuffer.isView(seed) && seed.constructor.name === Class.name;
    if (seed !== undefined && !(isFit && seed.length === out.length))
      throw invalidArgument(
        `The seed must be a ${Class.name} of ${out.length} elements, as out is, but ${isFit ? `it has ${seed.length}` : `got ${show(seed)}`}.`,
      );
    this.#checkKept();
    this.#dropGradients();
    const pass: Pass = (this.#pass = { gradients: new Map() });
    pass.verdict = this.#propagate(out, view, seed).catch((error) => ({
      failure: asSuperstepError(error),
      gaps: new MemoryMap(),
    }));
    const { failure } = (pass.verdict = await pass.verdict);
    if (failure) throw failure;
  }

  /** The gradient by a Vector as it was before the tape's launches. The tape owns it, until the next `backward`. */
  grad<Data extends Floats>(x: Vector<Data>): Vector<Data> {
    this.#checkLive();
    const view = this.#viewOf(x, 'grad()');
    const verdict = this.#pass?.verdict;
    const missed = verdict && !isPromise(verdict) && missedIn(verdict, view);
    if (missed) throw missed;
    if (!this.#isUsed(view)) throw notUsed('grad()');
    if (!verdict) throw invalidArgument('Call backward() before grad().');
    const gradient = this.#gradientOf(view);
    if (isPromise(verdict) || verdict.failure)
      poison(
        gradient,
        Promise.resolve(verdict).then((all) => all.failure ?? missedIn(all, view)),
      );
    return gradient as Vector<Data>;
  }

  /** Frees the gradients, and forgets the launches. */
  dispose(): void {
    this.#disposed = true;
    this.#lineage.close();
    this.#mirrors.dispose();
    this.#entries = [];
    this.#dropGradients();
  }

  /** Lets `using` dispose of it. */
  [Symbol.dispose](): void {
    this.dispose();
  }
}
