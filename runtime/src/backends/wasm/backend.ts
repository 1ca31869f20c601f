// Runs kernels' WebAssembly on the pool.
import type { Artifact, WasmEntry } from '../../artifact';
import type { Adapter, Dispatch, ProgramSpec } from '../../backend';
import { settings } from '../../config';
import { SuperstepError } from '../../errors';
import { decoded } from '../base64';
import { wasmBoxes, type Fail } from '../cpu/boxes';
import type { HostBuffer } from '../cpu/buffers';
import { PoolDriver, programOf, type CpuProgram, type Started } from '../cpu/driver';
import { ownGrid } from '../cpu/job';
import { CPU_FEATURES, CPU_LIMITS } from '../cpu/limits';
import { threadCount } from '../cpu/pool';
import { Heap } from './heap';
import { Workspace } from './workspace';
import { atOnce, awaiting, blocking, opening, slowly, type Work } from '../work';

interface WasmProgram extends CpuProgram {
  entry: WasmEntry;
  scheduled?: WasmProgram & { threadsAlong: WasmEntry };
}

/** Launches of different streams, or of a graph's wave, run at the same time. */
const SPARE_WORKSPACES = 16;

class WasmDriver extends PoolDriver<WasmProgram> {
  private readonly modules = new WeakMap<object, WebAssembly.WebAssemblyInstantiatedSource>();
  /** Those that no launch is using. */
  private readonly workspaces: Workspace[] = [];

  constructor(private readonly heap: Heap) {
    super();
  }

  allocate(bytes: number): HostBuffer {
    return { bytes: this.heap.allocate(bytes) };
  }

  free({ bytes }: HostBuffer): void {
    this.heap.release(bytes);
  }

  override bufferToLend(): ArrayBufferLike {
    return this.heap.bufferOfItsOwn();
  }

  compile(spec: ProgramSpec): Promise<WasmProgram> {
    return awaiting(this.make(spec));
  }

  compileNow(spec: ProgramSpec): WasmProgram {
    return blocking(this.make(spec));
  }

  private *instantiate(artifact: Artifact): Work<WebAssembly.WebAssemblyInstantiatedSource> {
    const [bytes, imports] = [decoded(artifact.wasm!), { host: { memory: this.heap.memory } }];
    try {
      return yield* slowly(
        () => {
          const module = new WebAssembly.Module(bytes);
          return { module, instance: new WebAssembly.Instance(module, imports) };
        },
        () => WebAssembly.instantiate(bytes, imports),
      );
    } catch (cause) {
      const message = `${artifact.name} does not compile. ${(cause as Error).message}`;
      throw new SuperstepError('compile-failed', message, { cause });
    }
  }

  private *make({ artifact, variant }: ProgramSpec): Work<WasmProgram> {
    const { memory } = this.heap;
    if (!this.modules.has(artifact)) this.modules.set(artifact, yield* this.instantiate(artifact));
    const { module, instance } = this.modules.get(artifact)!;
    const { general, proved = general } = artifact.variants;
    const { entry } = variant === general ? general : proved;
    const exported = (name: string): WasmProgram => ({
      ...programOf(artifact, { module, entry: name, memory }),
      entry: instance.exports[name] as WasmEntry,
    });
    const threadsAlong = instance.exports[`${entry}_grid`] as WasmEntry | undefined;
    return {
      ...exported(entry),
      scheduled: threadsAlong && { ...exported(`${entry}_scheduled`), threadsAlong },
    };
  }

  start(program: WasmProgram, dispatch: Dispatch<HostBuffer>, fail: Fail): Started {
    const { heap, workspaces } = this;
    const space = workspaces.pop() ?? new Workspace(heap);
    const end = (): void => {
      if (workspaces.length < SPARE_WORKSPACES) workspaces.push(space);
      else space.release();
    };
    try {
      space.fill(program.artifact, dispatch);
      const scheduled = program.scheduled && settings().schedule !== 'off' && program.scheduled;
      const across = scheduled && space.ask(scheduled.threadsAlong, 0);
      const regridded = across
        ? { grid: ownGrid(across, space.ask(scheduled.threadsAlong, 1)), program: scheduled }
        : undefined;
      const { entry } = regridded?.program ?? program;
      const run = wasmBoxes(entry, heap.memory, space.placeFor(entry), fail);
      return { run, regridded, share: (count) => space.share(count), end };
    } catch (error) {
      end();
      throw error;
    }
  }
}

/** A module with a shared memory, and a function that gives a vector. */
const SAMPLE = 'AGFzbQEAAAABBQFgAAF7AwIBAAUEAQMBAQoIAQYAQQD9EQs=';

export function probeNow(): Adapter[] {
  // It throws if the engine lacks these, or the page's policy forbids WebAssembly.
  new WebAssembly.Module(decoded(SAMPLE));
  // The address space of a phone may have no room for more.
  const heap = new Heap(/Mobi/.test(globalThis.navigator?.userAgent) ? 2 ** 30 : 2 ** 32);
  return [
    {
      device: {
        id: 'wasm',
        backend: 'wasm',
        name: 'WebAssembly SIMD on every core',
        kind: 'cpu',
        memory: heap.bytes,
        features: CPU_FEATURES,
      },
      target: 'wasm',
      limits: { ...CPU_LIMITS, arrayBytes: heap.bytes - 2 ** 23 },
      threads: threadCount,
      hasRoom: (sizes) => heap.hasRoom(sizes),
      ...opening(() => atOnce(() => new WasmDriver(heap))),
    },
  ];
}

export const probe = async (): Promise<Adapter[]> => probeNow();
