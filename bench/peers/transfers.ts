// The CUDA driver's own copies, and a launch that is waited for.
import { check, enter, produce } from '../../runtime/src/backends/cuda/bindings';
import type { CudaDriver } from '../../runtime/src/backends/cuda/driver';
import { loadModule } from '../../runtime/src/backends/cuda/modules';
import { Nvrtc } from '../../runtime/src/backends/cuda/nvrtc';
import { createStream } from '../../runtime/src/backends/cuda/queue';
import { bind, loadLibrary, type Native } from '../../runtime/src/backends/ffi';
import { Context } from '../../runtime/src/context';
import { findAdapter } from '../../runtime/src/devices';
import { WrongResult } from '../errors';
import { looped, type Timed } from '../measure';
import { sharedRandom } from '../random';
import { awaiting } from '../../runtime/src/backends/work';

const DOING = 'running the peer';

const contextOf = async (id: string): Promise<number> =>
  ((await Context.of(await findAdapter(id))).driver as CudaDriver).context;

export interface RawCopies {
  upload(data: Float32Array): void;
  download(into: Float32Array): void;
  free(): void;
}

const blockingCopies = (): Record<'cuMemcpyHtoD_v2' | 'cuMemcpyDtoH_v2', Native> =>
  bind(loadLibrary(['libcuda.so.1', 'nvcuda.dll'], 'There is no CUDA driver.'), {
    cuMemcpyHtoD_v2: 'qpz',
    cuMemcpyDtoH_v2: 'pqz',
  });

export async function rawCopies(id: string, bytes: number): Promise<RawCopies> {
  const api = enter(await contextOf(id));
  const copies = blockingCopies();
  const address = produce(api.cuMemAlloc_v2, DOING, bytes);
  return {
    upload(data) {
      check(copies.cuMemcpyHtoD_v2(address, data, bytes) || api.cuStreamSynchronize(0), DOING);
    },
    download: (into) => check(copies.cuMemcpyDtoH_v2(into, address, bytes), DOING),
    free: () => api.cuMemFree_v2(address),
  };
}

/** A copy of random data within the device. */
export async function rawDeviceCopy(
  id: string,
  bytes: number,
): Promise<{ timed: Timed; free(): void }> {
  const context = await contextOf(id);
  const [api, copies, stream] = [enter(context), blockingCopies(), createStream(context)];
  const [from, to] = [0, 1].map(() => produce(api.cuMemAlloc_v2, DOING, bytes));
  const data = sharedRandom(bytes / 4);
  check(copies.cuMemcpyHtoD_v2(from, data, bytes) || api.cuStreamSynchronize(0), DOING);
  const timed = looped(
    () => check(api.cuMemcpyDtoDAsync_v2(to, from, bytes, stream), DOING),
    () => check(api.cuStreamSynchronize(stream), DOING),
  );
  await timed(1);
  const last = new Float32Array(1);
  check(copies.cuMemcpyDtoH_v2(last, to + bytes - 4, 4), DOING);
  if (last[0] !== data.at(-1)) throw new WrongResult('The copy differs from its source.');
  return { timed, free: () => [from, to].forEach((address) => api.cuMemFree_v2(address)) };
}

export async function rawEmptyLaunch(id: string): Promise<() => void> {
  const context = await contextOf(id);
  const nvrtc = new Nvrtc();
  const source = 'extern "C" __global__ void empty() {}';
  const ptx = await awaiting(nvrtc.compile(source, 'empty', nvrtc.architectures()[0], [], true));
  const api = enter(context);
  const fn = produce(api.cuModuleGetFunction, DOING, loadModule(ptx, 'empty'), 'empty');
  const stream = createStream(context);
  return () =>
    check(
      api.cuLaunchKernel(fn, 1, 1, 1, 1, 1, 1, 0, stream, 0, 0) || api.cuStreamSynchronize(stream),
      DOING,
    );
}
