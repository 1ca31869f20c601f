// Compiles the kernels of a plan, and fixes how each is launched.
import { compileIr, type Target } from '@superstep/compiler';
import { chooseBlock, type Limits, type Size3 } from 'superstep/internal';
import { narrowed, store, type Storable, type StoredKernel } from '../format/kernels';
import { FLAVOURS, type Flavour, type Form, type Forms } from '../format/plan';
import { cached } from './cache';
import type { Generated } from './kernels/task';
import type { Launch } from './lower/prims';

/** What every device allows. */
const USUAL = { blockThreads: 256, blockSize: [256, 256, 64] } as Limits;

const isOnCpu = (target: Target): boolean => target === 'wasm' || target === 'js';

interface Sized {
  kernel: StoredKernel;
  form: Omit<Form, 'kernel'>;
}

/** `args` has each scalar's value and each array's length. */
function sized(
  artifact: Storable,
  args: number[],
  { threads, block: given }: { threads: Size3; block?: Size3 },
): Sized {
  const block = chooseBlock(artifact, { threads, block: given }, USUAL);
  const values = [
    ...args,
    ...threads,
    ...threads.map((size, axis) => Math.ceil(size / block[axis])),
    ...block,
  ];
  return {
    kernel: store(artifact, values),
    form: { threads, block, general: artifact.proof?.(values) === false || undefined },
  };
}

/** Equal only for equal kernels. IR compares variables and labels by identity, so an object that recurs becomes a number. */
function keyOf(generated: Generated): string {
  const numbers = new Map<object, number>();
  return JSON.stringify(generated, (_, value) => {
    if (typeof value === 'number') return Object.is(value, -0) ? '-0' : String(value);
    if (typeof value !== 'object' || !value) return value;
    if (numbers.has(value)) return numbers.get(value);
    numbers.set(value, numbers.size);
    return value;
  });
}

export class Kernels {
  readonly all: StoredKernel[] = [];
  private readonly numbers = new Map<string, number>();
  private readonly compiled = new Map<string, Form>();

  constructor(private readonly targets: readonly Target[]) {}

  private formOf({ kernel, form }: Sized): Form {
    const key = JSON.stringify(kernel);
    if (!this.numbers.has(key)) this.numbers.set(key, this.all.push(kernel) - 1);
    return { kernel: this.numbers.get(key)!, ...form };
  }

  private targetsOf(flavours: Flavour[]): Target[] {
    return this.targets.filter((target) => flavours.includes(isOnCpu(target) ? 'cpu' : 'gpu'));
  }

  private get flavours(): Flavour[] {
    return FLAVOURS.filter((flavour) => this.targetsOf([flavour]).length > 0);
  }

  generated(generate: (flavour: Flavour) => Generated, lengths: number[]): Forms {
    const all = this.flavours.map(generate);
    const keys = all.map(keyOf);
    const forms = this.flavours.map((flavour, i) => {
      const targets = this.targetsOf(this.flavours.filter((_, other) => keys[other] === keys[i]));
      const key = [targets, lengths, keys[i]].join(' ');
      const compile = (): Sized => {
        const { kernel, threads } = all[i];
        const artifact = compileIr(kernel, { targets, filename: 'graph' });
        return sized(artifact, lengths, { threads, block: artifact.block });
      };
      if (!this.compiled.has(key))
        this.compiled.set(key, this.formOf(cached('graph kernel', key, compile)));
      return [flavour, this.compiled.get(key)!];
    });
    return Object.fromEntries(forms);
  }

  ofUser(launch: Launch, args: number[]): Forms {
    const { kernel, form } = sized(launch.artifact, args, launch);
    const own = this.formOf({ kernel: narrowed(kernel, this.targets), form });
    return Object.fromEntries(this.flavours.map((flavour) => [flavour, own]));
  }
}
