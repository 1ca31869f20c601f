// Compiles kernels with the drivers' own compilers, so that the target machine needs none.
import { readFileSync } from 'node:fs';
import {
  artifactOf,
  gpuCodeOf,
  emitCuda,
  emitOpenClModule,
  isFor,
  type CompiledKernel,
  type Reporter,
} from '@superstep/compiler';
import {
  awaiting,
  defines,
  emulates,
  findAdapter,
  missingFeature,
  Nvrtc,
  sharedConstants,
  type Artifact,
  type Binary,
  type OpenClDriver,
  type Size3,
} from '@superstep/runtime';
import { requireFile } from '../sources';
import { UsageError } from '../usage';

/** Gives the binaries of one of a module's kernels. */
export type Maker = (
  kernel: CompiledKernel,
  artifact: Artifact,
  module: CompiledKernel[],
) => Promise<Binary[]>;

/** The parts of an artifact that a driver compiles from. Of its functions, that is only the lengths of shared arrays. */
export function artifactForDrivers(kernel: CompiledKernel, reporter: Reporter): Artifact {
  const artifact = artifactOf(kernel, ['cuda', 'opencl'], reporter);
  const shared = artifact.shared.map(({ length, ...array }) => ({
    ...array,
    length: typeof length === 'number' ? length : new Function(`return ${length}`)(),
  }));
  return { ...artifact, shared } as Artifact;
}

/** The same for one of its schedules. */
export const scheduleForDrivers = (whole: Artifact, schedule: CompiledKernel): Artifact =>
  ({ ...whole, ...gpuCodeOf(schedule, ['cuda', 'opencl']), wholeBlocks: true }) as Artifact;

const base64 = (bytes: Uint8Array): string => Buffer.from(bytes).toString('base64');
const takesAnyBlock = ({ wholeBlocks, block }: Artifact): boolean => wholeBlocks && !block;

/** The options that launches with this block compile with: without shared buffers, and with them. */
function optionsFor(artifact: Artifact, block: Size3): string[][] {
  const { params } = artifact;
  const arrays = params.flatMap((param) => (param.array ? [param] : []));
  const constants = sharedConstants(artifact, [
    ...params.map(() => 0),
    ...block,
    1,
    1,
    1,
    ...block,
  ]);
  const mayShare = arrays.length > 1 && arrays.some(({ writes }) => writes);
  return [undefined, ...(mayShare ? [[]] : [])].map((sharing) =>
    defines({ artifact, block, constants, sharing }),
  );
}

const specialisations = (artifact: Artifact, blocks: Size3[]): string[][] =>
  (takesAnyBlock(artifact) ? blocks : [artifact.block ?? ([1, 1, 1] as Size3)]).flatMap((block) =>
    optionsFor(artifact, block),
  );

export async function cudaMaker(names: string[], blocks: Size3[]): Promise<Maker> {
  const nvrtc = new Nvrtc();
  const known = nvrtc.architectures();
  const architectures = [
    ...new Set(
      names.map((name) => {
        const architecture = Number(/^(?:sm_)?(\d+)$/.exec(name.replace('.', ''))?.[1]);
        if (known.includes(architecture)) return architecture;
        throw new UsageError(
          `--cuda-arch ${name} is not one that this NVRTC has: ${known.map((one) => `sm_${one}`).join(', ')}.`,
        );
      }),
    ),
  ];
  // PTX for the oldest serves every later GPU that has no cubin.
  const devices = [
    ...architectures.map((one) => `sm_${one}`),
    `compute_${Math.min(...architectures)}`,
  ];

  return async (kernel, artifact) => {
    if (!isFor(kernel, 'cuda')) return [];
    const forms = specialisations(artifact, blocks).map((options) => ({
      source: artifact.cuda!,
      options,
      anyBlock: false,
    }));
    for (const all of takesAnyBlock(artifact) ? optionsFor(artifact, [1, 1, 1]) : []) {
      const options = all.filter((option) => option.startsWith('-DSS_ALIASED'));
      forms.push({ source: emitCuda([kernel], true), options, anyBlock: true });
    }
    const binaries: Binary[] = [];
    for (const device of devices) {
      const [kind, architecture] = device.split('_');
      for (const { source, options, anyBlock } of forms) {
        const image = await awaiting(
          nvrtc.compile(source, artifact.name, Number(architecture), options, kind === 'compute'),
        );
        binaries.push({
          target: 'cuda',
          device,
          defines: options.join(' '),
          anyBlock: anyBlock || undefined,
          data: base64(image),
        });
      }
    }
    return binaries;
  };
}

export async function openClMaker(id: string, blocks: Size3[]): Promise<Maker> {
  const adapter = await findAdapter(id);
  const { name: device } = adapter.device;
  if (adapter.target !== 'opencl')
    throw new UsageError(`--opencl-device needs an OpenCL device, and ${id} is not one.`);
  const { programs } = (await adapter.open()) as OpenClDriver;
  return async (kernel, artifact) => {
    if (!isFor(kernel, 'opencl')) return [];
    const { name } = artifact;
    const missing = missingFeature(adapter, artifact);
    if (missing) throw new Error(`${name} needs the feature "${missing}", which ${id} lacks.`);
    if (takesAnyBlock(artifact) && blocks.length === 0)
      throw new Error(
        `An OpenCL binary of ${name} has one block size. Write \`@kernel block=256\`, or pass --block 256.`,
      );
    const binaries: Binary[] = [];
    const source = emulates(adapter, artifact) ? artifact.openclInSoftware : artifact.opencl;
    for (const options of specialisations(artifact, blocks)) {
      const data = base64(await awaiting(programs.binaryOf(source!, name, options)));
      binaries.push({ target: 'opencl', device, defines: options.join(' '), data });
    }
    return binaries;
  };
}

/** Attaches what a vendor's compiler made of the output of `superstep emit --target opencl`. */
export function fileMaker(path: string): Maker {
  const data = base64(readFileSync(requireFile(path)));
  if (!data) throw new Error(`${path} is empty.`);
  const units = new Map<CompiledKernel[], ReturnType<typeof emitOpenClModule>>();
  return async (kernel, artifact, module) => {
    // The file holds no schedules.
    if (!isFor(kernel, 'opencl') || !module.includes(kernel)) return [];
    if (takesAnyBlock(artifact))
      throw new Error(
        `${path} has one block size for ${artifact.name}, so its marker must state it, as in \`@kernel block=256\`.`,
      );
    if (!units.has(module))
      units.set(module, emitOpenClModule(module.filter((one) => isFor(one, 'opencl'))));
    if (units.size > 1)
      throw new UsageError(
        '--opencl-binary holds the kernels of one file, and these have kernels in several.',
      );
    const { stamp, named } = units.get(module)!;
    const entries = Object.fromEntries(
      kernel.variants.map((variant) => [variant.entry, named.get(variant)!]),
    );
    return [{ target: 'opencl', device: '', defines: '', entries, stamp, data }];
  };
}
