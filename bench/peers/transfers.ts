// The CUDA driver's own blocking copies, and a launch that is waited for.
import { check, enter, produce } from '../../runtime/src/backends/cuda/bindings';
import type { CudaDriver } from '../../runtime/src/backends/cuda/driver';
import { loadModule } from '../../runtime/src/backends/cuda/modules';
import { Nvrtc } from '../../runtime/src/backends/cuda/nvrtc';
import { createStream } from '../../runtime/src/backends/cuda/queue';
import { bind, loadLibrary } from '../../runtime/src/backends/ffi';
import { Context } from '../../runtime/src/context';
import { findAdapter } from '../../runtime/src/devices';

const DOING = 'running the peer';

const contextOf = async (id: string): Promise<number> =>
  ((await Context.of(await findAdapter(id))).driver as CudaDriver).context;

export interface RawCopies {
  upload(data: Float32Array): void;
  download(into: Float32Array): void;
  free(): void;
}

export async function rawCopies(id: string, bytes: number): Promise<RawCopies> {
  const api = enter(await contextOf(id));
  const library = loadLibrary(['libcuda.so.1', 'nvcuda.dll'], 'There is no CUDA driver.');
  const copies = bind(library, { cuMemcpyHtoD_v2: 'qpz', cuMemcpyDtoH_v2: 'pqz' });
  const address = produce(api.cuMemAlloc_v2, DOING, bytes);
  return {
    upload(data) {
      check(copies.cuMemcpyHtoD_v2(address, data, bytes) || api.cuStreamSynchronize(0), DOING);
    },
    download: (into) => check(copies.cuMemcpyDtoH_v2(into, address, bytes), DOING),
    free: () => api.cuMemFree_v2(address),
  };
}

export async function rawEmptyLaunch(id: string): Promise<() => void> {
  const context = await contextOf(id);
  const nvrtc = new Nvrtc();
  const source = 'extern "C" __global__ void empty() {}';
  const ptx = await nvrtc.compile(source, 'empty', nvrtc.architectures()[0], [], true);
  const api = enter(context);
  const fn = produce(api.cuModuleGetFunction, DOING, loadModule(ptx, 'empty'), 'empty');
  const stream = createStream(context);
  return () =>
    check(
      api.cuLaunchKernel(fn, 1, 1, 1, 1, 1, 1, 0, stream, 0, 0) || api.cuStreamSynchronize(stream),
      DOING,
    );
}
