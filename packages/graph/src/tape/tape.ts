/// <reference lib="esnext.disposable" preserve="true" />
// Notes launches of `grad` kernels, and runs their reverses from the last to the first.
import {
  defineKernel,
  forGraph,
  launch,
  SuperstepError,
  Vector,
  type LaunchOptions,
  type Shape,
} from 'superstep';
import type { ArrayParam, Artifact } from '../../../../runtime/src/artifact';
import type { Call, Operand } from '../../../../runtime/src/launch/call';
import { overlaps } from '../../../../runtime/src/memory/elements';
import type { Storage, View } from '../../../../runtime/src/memory/storage';
import { RECORD } from '../../../../runtime/src/recorder';
import { resolve } from '../calls';
import { invalidArgument } from '../errors';
import { addInto, fillWithOnes } from './kernels';
import { Watcher } from './watch';

type Floats = Float32Array | Float64Array;
type Kernel = Parameters<typeof launch>[0];

interface Entry {
  call: Call;
  shape: LaunchOptions;
  /** What the reverse kernel takes first. */
  inputs: unknown[];
  done: Promise<unknown>;
}

const reverses = /* @__PURE__ */ new WeakMap<Artifact, Kernel>();

function reverseOf({ reverse }: Artifact): Kernel {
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

const overwritten = (message: string): SuperstepError =>
  new SuperstepError('tape-overwritten', message);

/** Pass it to launches of `grad` kernels as `tape`, and then ask for the gradients of what they computed. */
export class Tape {
  #entries: Entry[] = [];
  /** What the gradients need, with the launch that read it. */
  readonly #needed = new Map<Storage, [View, name: string][]>();
  readonly #watcher = new Watcher();
  #gradients?: Map<Storage, Vector<Floats>>;
  #disposed = false;

  #checkLive(): void {
    if (this.#disposed) throw new SuperstepError('disposed', 'This Tape has been disposed.');
  }

  #check(call: Call): void {
    const { artifact, operands } = call;
    const nameOf = ({ position }: Operand): string => forGraph.label(artifact, position);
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
      const name = own
        ? nameOf(own)
        : this.#needed.get(view.storage)?.find(([other]) => share(view, other))?.[1];
      if (name)
        throw overwritten(
          `${nameOf(written)} would overwrite a value that the tape needs: ${name[0].toLowerCase()}${name.slice(1)}. Write to another Vector.`,
        );
    }
  }

  /** `launch` calls it. */
  async [RECORD](kernel: unknown, given: unknown, args: unknown[]): Promise<void> {
    this.#checkLive();
    const shape = { ...(given as LaunchOptions), tape: undefined };
    const [artifact, values] = resolve(kernel, args);
    const call = forGraph.readCall(artifact, shape, args, values);
    call.records?.release();
    this.#check(call);
    const operands = call.operands.filter(({ position }) => position < values.length);
    const written = operands.flatMap(({ param, view }) => (param.writes ? [view!] : []));
    const done = this.#watcher.allowing(written, () =>
      launch(kernel as Kernel, shape as Shape, ...(args as [])),
    );
    for (const operand of operands) {
      const { view, param, position } = operand;
      const name = forGraph.label(artifact, position);
      // A Vector has one gradient, so it may not change even where its value is not needed.
      const counts =
        param.writes || isNeeded(call, operand) || artifact.reverse!.adjoints.includes(position);
      if (view && counts) this.#watcher.guard(view, name);
      if (view && isNeeded(call, operand) && !this.#needed.get(view.storage)?.push([view, name]))
        this.#needed.set(view.storage, [[view, name]]);
    }
    const inputs = values.map((value) =>
      ArrayBuffer.isView(value) ? (value as Floats).slice() : value,
    );
    const {
      geometry: { threads, block, device, stream },
    } = call;
    this.#entries.push({ call, shape: { threads, block, device, stream }, inputs, done });
    return done;
  }

  #viewOf(vector: unknown, method: string): View {
    const view = forGraph.contentsOf(vector)?.view;
    if (view?.type !== 'f32' && view?.type !== 'f64')
      throw invalidArgument(
        `${method} takes a Vector of floats, but got ${forGraph.show(vector)}.`,
      );
    if (
      !this.#entries.some(({ call }) =>
        call.operands.some((operand) => share(view, operand.view)),
      ) &&
      view.length > 0
    )
      throw invalidArgument(`No launch on this tape used the Vector that ${method} got.`);
    return view;
  }

  #gradientOf({ storage, type, offset, length }: View): Vector<Floats> {
    const all = this.#gradients!;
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
          `${forGraph.label(call.artifact, gone.position)} has been disposed. Keep a tape's Vectors until backward() is called.`,
        );
    }
  }

  #dropGradients(): void {
    for (const gradient of this.#gradients?.values() ?? []) gradient.dispose();
    this.#gradients = undefined;
  }

  /** Computes the gradients of the sum of `out`, or of its dot product with `seed`. They replace those of an earlier call. */
  async backward<Data extends Floats>(out: Vector<Data>, seed?: Data): Promise<void> {
    forGraph.recorders.capture?.refuse("A Tape's backward()");
    this.#checkLive();
    const view = this.#viewOf(out, 'backward()');
    const Class = view.type === 'f64' ? Float64Array : Float32Array;
    const isFit = ArrayBuffer.isView(seed) && seed.constructor.name === Class.name;
    if (seed !== undefined && !(isFit && seed.length === out.length))
      throw invalidArgument(
        `The seed must be a ${Class.name} of ${out.length} elements, as out is, but ${isFit ? `it has ${seed.length}` : `got ${forGraph.show(seed)}`}.`,
      );
    this.#checkKept();
    const entries = this.#entries.toReversed();
    const launches = entries.map(({ done }) => done);
    const watcher = this.#watcher;
    const storages = new Set(
      entries.flatMap(({ call }) =>
        call.operands.flatMap((operand) => operand.view?.storage ?? []),
      ),
    );
    // It sees the writes that were called before this, and none that is called later.
    const broken = forGraph.inTurn(
      [...storages].map(({ whole }) => whole),
      () => watcher.broken,
    );

    this.#dropGradients();
    const gradients = (this.#gradients = new Map());
    try {
      const first = this.#gradientOf(view);
      const { device } = entries[0]?.shape ?? {};
      if (seed) first.write(seed);
      else
        launches.push(
          launch(fillWithOnes, { threads: first.length, device: device ?? out.device }, first),
        );
      launches.push(...entries.flatMap((entry) => this.#reverse(entry)));
      const outcomes = await Promise.allSettled(launches);
      const name = await broken;
      if (name)
        throw overwritten(
          `${name} was overwritten after that launch, and not by a launch on the tape, so its gradient would be wrong.`,
        );
      for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
    } catch (error) {
      for (const gradient of gradients.values()) {
        const own = forGraph.contentsOf(gradient)!.view;
        void forGraph.inTurn([own], () =>
          own.storage.record(own, forGraph.asSuperstepError(error)),
        );
      }
      throw error;
    }
  }

  /** The gradient by a Vector as it was before the tape's launches. The tape owns it, until the next `backward`. */
  grad<Data extends Floats>(x: Vector<Data>): Vector<Data> {
    this.#checkLive();
    const view = this.#viewOf(x, 'grad()');
    if (!this.#gradients) throw invalidArgument('Call backward() before grad().');
    return this.#gradientOf(view) as Vector<Data>;
  }

  /** Frees the gradients, and forgets the launches. */
  dispose(): void {
    this.#disposed = true;
    this.#watcher.isOpen = false;
    this.#entries = [];
    this.#dropGradients();
  }

  /** Lets `using` dispose of it. */
  [Symbol.dispose](): void {
    this.dispose();
  }
}
