// NVRTC, which compiles CUDA C. It needs no driver and no GPU.
import { readdirSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { environment } from '../../config';
import { SuperstepError } from '../../errors';
import {
  bind,
  cStringArray,
  fromCString,
  loadLibrary,
  outWord,
  runCompiler,
  type Native,
} from '../ffi';
import { denySignals } from '../signals';
import { keepLoaded } from '../system';
import type { Work } from '../work';

const SIGNATURES = {
  nvrtcGetErrorString: 'i:s',
  nvrtcGetNumSupportedArchs: 'p',
  nvrtcGetSupportedArchs: 'p',
  nvrtcCreateProgram: 'pssihh',
  nvrtcDestroyProgram: 'p',
  nvrtcCompileProgram: 'hip',
  nvrtcGetProgramLogSize: 'hp',
  nvrtcGetProgramLog: 'hp',
  nvrtcGetCUBINSize: 'hp',
  nvrtcGetCUBIN: 'hp',
  nvrtcGetPTXSize: 'hp',
  nvrtcGetPTX: 'hp',
};

const ADVICE =
  'NVRTC was not found. Install the CUDA Toolkit or the conda-forge package cuda-nvrtc, and set SUPERSTEP_NVRTC to the library if it is not on the search path.';

/** A driver cannot load what a later major version compiles. */
function candidates(newestMajor: number): string[] {
  const chosen = environment('SUPERSTEP_NVRTC');
  if (chosen) return [chosen];
  const windows = process.platform === 'win32';
  const roots = ['CUDA_PATH', 'CUDA_HOME', 'CONDA_PREFIX'].flatMap(
    (name) => environment(name) ?? [],
  );
  const folders = windows
    ? roots
        .flatMap((root) => [join(root, 'bin'), join(root, 'Library', 'bin')])
        .flatMap((bin) => [bin, join(bin, 'x64')])
    : [...roots, '/usr/local/cuda', '/opt/cuda'].flatMap((root) => [
        join(root, 'lib64'),
        join(root, 'lib'),
      ]);
  return [13, 12]
    .filter((major) => major <= Math.max(newestMajor, 12))
    .map((major) => (windows ? `nvrtc64_${major}0_0.dll` : `libnvrtc.so.${major}`))
    .flatMap((file) => {
      const paths = folders.map((folder) => join(folder, file));
      return windows ? [...paths, file] : [file, ...paths];
    });
}

/** On Windows NVRTC asks for its built-ins by name, and their folder may not be on the path. */
function loadBuiltIns(path: string): void {
  if (!isAbsolute(path)) return;
  for (const file of readdirSync(dirname(path)))
    if (/^nvrtc-builtins64_\d+\.dll$/.test(file)) keepLoaded(join(dirname(path), file));
}

const onLoad = (path: string, handle: bigint): void =>
  process.platform === 'win32' ? loadBuiltIns(path) : denySignals(handle);

export class Nvrtc {
  private readonly api: Record<keyof typeof SIGNATURES, Native>;

  /** Throws, with advice, if the library is not installed. */
  constructor(newestMajor = Infinity) {
    this.api = bind(loadLibrary(candidates(newestMajor), ADVICE, onLoad), SIGNATURES);
  }

  /** Compute capabilities, such as 90 for 9.0, in ascending order. */
  architectures(): number[] {
    const count = new Int32Array(1);
    this.api.nvrtcGetNumSupportedArchs(count);
    const all = new Int32Array(count[0]);
    this.api.nvrtcGetSupportedArchs(all);
    return [...all];
  }

  /** A cubin for the architecture, or PTX if that is asked for or it is newer than this NVRTC. */
  *compile(
    source: string,
    name: string,
    architecture: number,
    flags: string[],
    ptx = false,
  ): Work<Uint8Array> {
    const { api } = this;
    const known = this.architectures().findLast((candidate) => candidate <= architecture);
    const exact = known === architecture && !ptx;
    // Hopper's own instructions need a target that no later GPU runs.
    const suffix = exact && known === 90 && source.includes('__CUDA_ARCH_FEAT_SM90_ALL') ? 'a' : '';
    const options = cStringArray([
      `--gpu-architecture=${exact ? 'sm' : 'compute'}_${known}${suffix}`,
      ...flags,
    ]);
    const handle = outWord();
    let status = api.nvrtcCreateProgram(handle, source, `${name}.cu`, 0, 0, 0);
    const program = Number(handle[0]);
    const fetch = (size: Native, content: Native): Uint8Array => {
      const length = outWord();
      size(program, length);
      const bytes = new Uint8Array(Number(length[0]) + 1);
      content(program, bytes);
      return bytes;
    };
    try {
      status ||= yield* runCompiler(api.nvrtcCompileProgram, program, options.length, options);
      if (status === 0)
        return exact
          ? fetch(api.nvrtcGetCUBINSize, api.nvrtcGetCUBIN)
          : fetch(api.nvrtcGetPTXSize, api.nvrtcGetPTX);
      const log = fromCString(fetch(api.nvrtcGetProgramLogSize, api.nvrtcGetProgramLog));
      throw new SuperstepError(
        'compile-failed',
        `NVRTC could not compile ${name}: ${api.nvrtcGetErrorString(status)}\n${log}`,
      );
    } finally {
      api.nvrtcDestroyProgram(handle);
    }
  }
}
