// The part of an artifact that a GPU's driver compiles.
import {
  EMULABLE,
  type Artifact,
  type ElementType,
  type Feature,
  type GpuCode,
  type Variant,
} from '@superstep/runtime';
import { shareOfDoubles } from '../analysis/doubles';
import { canFault, hasWideAtomics } from '../analysis/usage';
import { dynamicSharedBytes } from '../ir/layout';
import type { Target } from '../options';
import { base64 } from '../output/base64';
import { FunctionSource } from '../output/values';
import type { CompiledKernel } from '../pipeline';
import { emitLaunchFunction } from '../targets/c-like/closure';
import { emitCuda } from '../targets/c-like/cuda';
import { emitOpenCl } from '../targets/c-like/opencl';
import { emitOpenClInSoftware } from '../targets/c-like/opencl-software';
import { Overflow, PROMISED_BINDINGS } from '../targets/c-like/wgsl-overflow';
import { emitWgsl } from '../targets/c-like/wgsl-unit';
import { spilledBytesOf } from '../targets/legalise/spill';
import { spirvModules } from '../targets/spirv/index';
import type { WithSources } from './index';

const HARMLESS_NESTING = 32;

export function featuresOf({ usage, kernel, wait }: CompiledKernel): Feature[] {
  const needs: [Feature, boolean][] = [
    ['f64', usage.types.has('f64')],
    ['i64', (['i64', 'u64', 'wide'] as const).some((type) => usage.types.has(type))],
    ['atomics64', hasWideAtomics(usage)],
    ['strict', kernel.options.strict],
    ['progress', !!wait],
  ];
  return needs.flatMap(([feature, needed]) => (needed ? [feature] : []));
}

/** What a kernel needs that no device of a target has, even in software. */
export function featuresBeyond(compiled: CompiledKernel, target: Target): Feature[] {
  return target === 'wgsl'
    ? featuresOf(compiled).filter((feature) => !EMULABLE.includes(feature))
    : [];
}

function variantsOf({ variants, kernel, usage }: CompiledKernel): Artifact['variants'] {
  const described = variants.map(
    ({ role, entry, kernel: form, packed, lanes, width, multiples }): [string, Variant] => [
      // A schedule has only one.
      role.startsWith('schedule') ? 'general' : role,
      {
        entry,
        faults: canFault(form),
        doubles: shareOfDoubles(form) || (usage.types.has('f64') ? 0 : undefined),
        lanes,
        width,
        multiples: multiples?.map(([param, by]) => [kernel.params.indexOf(param), by]),
        aligned: packed?.map((array) => kernel.params.indexOf(array)),
      },
    ],
  );
  return Object.fromEntries(described) as Artifact['variants'];
}

/** Undefined for a kernel that every device can bind as it is. */
function wgslMemoryOf(kinds: string[], overflow: Overflow): Artifact['wgslMemory'] {
  const { tables, threadBytes, buffers } = overflow;
  const mayPool = kinds.filter(Boolean).length + buffers > PROMISED_BINDINGS;
  if (!mayPool && buffers === 0) return undefined;
  return {
    kinds: mayPool ? kinds.map((kind) => kinds.indexOf(kind)) : undefined,
    tables: tables.bytes && base64(tables.bytes),
    threadBytes: threadBytes || undefined,
  };
}

export interface Manner {
  /** Without it, only a device that has doubles and 64-bit integers gets code that needs them. */
  inSoftware: boolean;
  /** The stored forms of a source for CUDA or OpenCL, and of a SPIR-V module. */
  source(text: string): string;
  module(bytes: Uint8Array): string;
}

const PLAINLY: Manner = { inSoftware: true, source: (text) => text, module: base64 };

export function gpuCodeOf(
  compiled: CompiledKernel,
  targets: readonly Target[],
  { inSoftware, source, module } = PLAINLY,
): WithSources<GpuCode> {
  const { kernel, usage } = compiled;
  const features = featuresOf(compiled);
  const needsMore = features.some((feature) => EMULABLE.includes(feature));
  const emulable = needsMore && inSoftware;
  const overflow = new Overflow();
  const wgsl =
    targets.includes('wgsl') && (inSoftware || !needsMore)
      ? emitWgsl([compiled], false, overflow)
      : undefined;
  const warped = wgsl && usage.warps ? emitWgsl([compiled], true, overflow) : undefined;
  const spirv = targets.includes('spirv') ? spirvModules(compiled, emulable) : undefined;
  const nesting = Math.max(spirv?.nesting ?? 0, wgsl?.nesting ?? 0, warped?.nesting ?? 0);
  return {
    block: kernel.options.block,
    features,
    emulable: emulable || undefined,
    shared: usage.shared.map(({ name, element, narrow, length }) => ({
      name,
      type: narrow === 'f16' ? narrow : (element as ElementType),
      length:
        length!.kind === 'const'
          ? length!.value
          : new FunctionSource(emitLaunchFunction(kernel, length!)),
    })),
    dynamicShared: dynamicSharedBytes(usage.shared),
    spilledBytes: spilledBytesOf(compiled) || undefined,
    variants: variantsOf(compiled),
    cuda: targets.includes('cuda') ? source(emitCuda([compiled])) : undefined,
    opencl: targets.includes('opencl') ? source(emitOpenCl([compiled])) : undefined,
    openclInSoftware:
      emulable && targets.includes('opencl') ? source(emitOpenClInSoftware(compiled)) : undefined,
    spirv: spirv?.modules.map((one) => ({ ...one, data: module(one.data) })),
    wgsl: wgsl?.source,
    wgslSubgroups: warped?.source,
    wgslBindings: wgsl?.bindings[0],
    wgslMemory: wgsl && wgslMemoryOf(wgsl.kinds[0], overflow),
    wgslExcess: wgsl?.excess ?? warped?.excess,
    nesting: nesting > HARMLESS_NESTING ? nesting : undefined,
  };
}
