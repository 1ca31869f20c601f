import { blockConstants, GEOMETRY_WORDS, type ProgramSpec } from '../../backend';
import { messageOf, SuperstepError } from '../../errors';
import type { Held } from '../modules';
import { awaiting, waitingFor, type Work } from '../work';
import { ARGUMENTS_BINDING, FAULTS_BINDING, wordAfter } from './arguments';
import type { WebGpuDriver } from './driver';
import { watchingLoops } from './loop-cap';
import type { dispatchStaged } from './staged';

export interface WebGpuProgram {
  spec: ProgramSpec;
  pipeline: GPUComputePipeline;
  layout: GPUBindGroupLayout;
  /** The parameters that are bound, each with its binding's number. */
  bound: { position: number; binding: number }[];
  argumentWords: number;
  /** The buffer of its long tables. */
  tables?: GPUBindGroupEntry;
  spilledBinding?: number;
  /** Set if it has pools, or private arrays in a buffer. */
  dispatch?: typeof dispatchStaged;
  release(): void;
  /** The bind group of the last dispatch, and the buffers in it. */
  last?: { buffers: GPUBuffer[]; group: GPUBindGroup };
}

const COMPUTE_STAGE = 4;

/** A buffer that is written can be bound only once, so its other parameters use that binding. */
function sourceOf({ artifact, sharing = [] }: ProgramSpec, source: string): string {
  const names = artifact.wgslBindings!;
  // It never runs on a shared buffer, and would bind that as two types.
  const packed = sharing.length > 0 && artifact.variants.packed;
  if (packed) source = source.replace(new RegExp(`@compute.*\nfn ${packed.entry}\\([^]*?\n}`), '');
  return sharing.reduce(
    (text, first, position) =>
      first === position
        ? text
        : text.replace(
            new RegExp(
              `\\b${names[position]}(?=\\[)|(?<=(?<!fn )\\bss_load_)${names[position]}\\b`,
              'g',
            ),
            names[first],
          ),
    source,
  );
}

/** Deno reports a failure to the error scope, even where it should reject. */
async function validated<Made>(
  { device, waits }: WebGpuDriver,
  create: () => Made | Promise<Made>,
): Promise<Made> {
  device.pushErrorScope('validation');
  const made = (async () => create())();
  const [result, error] = await waits.for(Promise.all([made, device.popErrorScope()]));
  if (error) throw error;
  return result;
}

export async function createProgram(
  driver: WebGpuDriver,
  spec: ProgramSpec,
): Promise<WebGpuProgram> {
  const { device, modules, warpSize, loopCap } = driver;
  const { artifact, variant, block, sharing, pools, overflow } = spec;
  const { tables, spilled } = overflow?.overflowBindings(spec) ?? {};
  const { params, name, external } = artifact;
  const subgroups = warpSize > 0 && artifact.wgslSubgroups;
  let code = external ? artifact.wgsl! : sourceOf(spec, subgroups || artifact.wgsl!);
  if (pools) code = overflow!.pooledSource(spec, code);
  spec.faults = !external && (await loopCap?.threatens(code));
  if (spec.faults) code = watchingLoops(code, variant.entry);
  // Hand-written code has its scalars in one struct, if it has any, and then its arrays.
  const words =
    params.reduce(
      (count, param) => (param.array ? count + (external ? 0 : 2) : wordAfter(count, param.type)),
      0,
    ) + (external ? 0 : GEOMETRY_WORDS);
  const firstArray = external ? Math.min(words, 1) : FAULTS_BINDING + 1;
  const bound = params
    .flatMap((param, position) =>
      (external ? param.array : artifact.wgslBindings![position]) ? [position] : [],
    )
    .map((position, i) => ({ position, binding: firstArray + i }))
    .filter(({ position }) => external || !sharing || sharing[position] === position)
    .filter(({ position }) => !pools || pools[position] < 0 || pools[position] === position);
  const entry = (binding: number, buffer: GPUBufferBindingLayout): GPUBindGroupLayoutEntry => ({
    binding,
    visibility: COMPUTE_STAGE,
    buffer,
  });
  const layout = device.createBindGroupLayout({
    entries: [
      ...(words > 0 ? [entry(ARGUMENTS_BINDING, { type: 'uniform', hasDynamicOffset: true })] : []),
      ...(variant.faults || spec.faults ? [entry(FAULTS_BINDING, { type: 'storage' })] : []),
      ...(tables ? [entry(tables, { type: 'read-only-storage' })] : []),
      ...(spilled ? [entry(spilled, { type: 'storage' })] : []),
      ...bound.map(({ position, binding }) => {
        const param = params[position];
        return entry(binding, {
          type: param.array && param.writes ? 'storage' : 'read-only-storage',
        });
      }),
    ],
  });
  const make = async ({ module, release }: Held<GPUShaderModule>): Promise<WebGpuProgram> => {
    const pipeline = await validated(driver, () =>
      device.createComputePipelineAsync({
        layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
        compute: {
          module,
          entryPoint: variant.entry,
          constants: {
            ...(external || (artifact.wholeBlocks && artifact.block) ? {} : blockConstants(block)),
            ...(subgroups && { SS_WARP: warpSize }),
            ...spec.constants,
          },
        },
      }),
    );

    const buffer = tables && (await overflow!.uploadTables(driver, artifact.wgslMemory!.tables!));
    return {
      spec,
      pipeline,
      layout,
      bound,
      argumentWords: Math.ceil(words / 4) * 4,
      tables: buffer ? { binding: tables, resource: { buffer } } : undefined,
      spilledBinding: spilled,
      dispatch: pools || spilled ? overflow!.dispatchStaged : undefined,
      release(): void {
        if (buffer) buffer.destroy();
        release();
      },
    };
  };
  try {
    // The costly part is the pipeline, which no other program shares.
    const load = (): Work<GPUShaderModule> =>
      waitingFor(() => validated(driver, () => device.createShaderModule({ code })));
    const held = await awaiting(modules.use(code, {}, load, (given) => given));
    return await make(held).catch((error) => {
      held.release();
      throw error;
    });
  } catch (cause) {
    throw new SuperstepError(
      'compile-failed',
      `WebGPU could not compile ${name}.\n${messageOf(cause)}`,
      { cause },
    );
  }
}
