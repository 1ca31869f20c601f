// A kernel as JSON. Its sizes are known, so only JavaScript's closures need `eval`, and only on the devices that run them.
import {
  mayPay,
  type Artifact,
  type Checked,
  type Closure,
  type LaunchValues,
  type Schedule,
  type SharedArray,
} from 'superstep/internal';

type Code = 'js' | 'check' | 'shared' | 'proof' | 'inputs' | 'assumed' | 'schedules';

export interface StoredKernel extends Omit<Artifact, Code> {
  shared: (SharedArray & { length: number; computed?: boolean })[];
  check?: { arrays: Checked['arrays']; source: string };
  schedules?: (Omit<Schedule, 'sizes'> & { sizes: number[] })[];
}

const NOT_STORED = [
  'js',
  'proof',
  'inputs',
  'assumed',
  'assumptions',
  'elementwise',
  // Older artifacts have this in its place.
  'pointwise',
  'reverse',
  'checksum',
];

const PARTS = {
  cuda: ['cuda'],
  opencl: ['opencl', 'openclInSoftware'],
  spirv: ['spirv'],
  wgsl: ['wgsl', 'wgslSubgroups', 'wgslBindings', 'wgslMemory'],
  wasm: ['wasm'],
  js: ['jsSource'],
  check: ['check'],
};

/** With the code of no other targets than these. */
export function narrowed(kernel: StoredKernel, targets: readonly string[]): StoredKernel {
  const dropped = Object.entries(PARTS).flatMap(([target, parts]) =>
    targets.includes(target) ? [] : parts,
  );
  const binaries = kernel.binaries?.filter(({ target }) => targets.includes(target));
  const absent = Object.fromEntries(dropped.map((part) => [part, undefined]));
  const schedules = kernel.schedules?.map((one) => ({ ...one, code: { ...one.code, ...absent } }));
  return { ...kernel, ...absent, binaries, schedules };
}

/** An artifact whose closures are functions, or their source. */
export interface Storable extends Omit<Artifact, 'js' | 'check' | 'reverse'> {
  check?: { arrays: Checked['arrays']; closure: object };
}

export function store(artifact: Storable, values: LaunchValues): StoredKernel {
  const { check, shared, schedules } = artifact;
  return {
    ...artifact,
    ...Object.fromEntries(NOT_STORED.map((key) => [key, undefined])),
    shared: shared.map(({ length, ...array }) =>
      typeof length === 'number'
        ? { ...array, length }
        : { ...array, length: length(values), computed: true },
    ),
    schedules: schedules
      ?.map((one) => ({ ...one, sizes: one.sizes(values) }))
      .filter(({ layout, sizes }) => mayPay(layout, sizes)),
    check: check && { arrays: check.arrays, source: String(check.closure) },
  };
}

function lazily<Fn extends (...args: never[]) => unknown>(source: string): Fn {
  let made: Fn | undefined;
  return ((...args) =>
    (made ??= new Function(`'use strict'; return ${source}`)() as Fn)(...args)) as Fn;
}

export function revive({ shared, check, schedules, ...data }: StoredKernel): Artifact {
  return {
    ...data,
    schedules: schedules?.map((one) => ({ ...one, sizes: () => one.sizes })),
    shared: shared.map(({ computed, length, ...array }) => ({
      ...array,
      length: computed ? () => length : length,
    })),
    js: data.jsSource === undefined ? undefined : lazily<Closure>(data.jsSource),
    check: check && { arrays: check.arrays, closure: lazily<Checked['closure']>(check.source) },
  };
}
