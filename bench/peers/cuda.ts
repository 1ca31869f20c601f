// Launches kernels.cu straight through the driver API.
import { ATTRIBUTES, check, cuda, produce } from '../../runtime/src/backends/cuda/bindings';
import type { CudaDriver } from '../../runtime/src/backends/cuda/driver';
import { loadModule } from '../../runtime/src/backends/cuda/modules';
import { Nvrtc } from '../../runtime/src/backends/cuda/nvrtc';
import { koffi } from '../../runtime/src/backends/ffi';
import { ArgumentBlock } from '../../runtime/src/backends/scalars';
import { Context } from '../../runtime/src/context';
import { findAdapter } from '../../runtime/src/devices';
import { bytesOf } from '../../runtime/src/memory/elements';
import type { Argument, Posed } from '../problems';
import source from './kernels.cu?text';
import type { RawLaunch } from './raw';
import { awaiting } from '../../runtime/src/backends/work';

/** The driver knows these only by address, so they must not be collected. */
const argumentBlocks: ArgumentBlock[] = [];

const DOING = 'running the hand-written peer';

export async function rawCuda(): Promise<
  (
    problem: Pick<Posed, 'kernel' | 'args' | 'threads' | 'peerBlock' | 'output'>,
  ) => Promise<RawLaunch>
> {
  const api = cuda();
  const { driver } = await Context.of(await findAdapter('cuda:0'));
  const stream = (driver as CudaDriver).createQueue();
  const [major, minor] = [ATTRIBUTES.computeCapabilityMajor, ATTRIBUTES.computeCapabilityMinor].map(
    (id) => produce(api.cuDeviceGetAttribute, DOING, id, 0),
  );
  const module = loadModule(
    await awaiting(new Nvrtc().compile(source, 'peers', 10 * major + minor, [])),
    'peers',
  );

  return async ({ kernel, args, threads, peerBlock, output }) => {
    const block = new ArgumentBlock(4 * args.length);
    const base = Number(koffi.address(block.words.buffer));
    const addresses = new Map<Argument, number>();
    for (const [i, arg] of args.entries()) {
      block.address(2 * (args.length + i), base + 8 * i);
      if ('type' in arg) {
        block.scalar(2 * i, arg.type, arg.value);
        continue;
      }
      addresses.set(arg, produce(api.cuMemAlloc_v2, DOING, arg.byteLength));
      block.address(2 * i, addresses.get(arg)!);
      await stream.upload(addresses.get(arg)!, 0, bytesOf(arg));
    }
    const fn = produce(api.cuModuleGetFunction, DOING, module, kernel.name);
    const [x, y] = peerBlock;
    const [columns, rows, table] = [threads[0] / x, threads[1] / y, base + 8 * args.length];
    argumentBlocks.push(block);
    return {
      launch: () =>
        check(api.cuLaunchKernel(fn, columns, rows, 1, x, y, 1, 0, stream.handle, table, 0), DOING),
      finish: () => stream.fence(),
      read: (into) => stream.download(addresses.get(args[output])!, 0, bytesOf(into)),
      free: () => addresses.forEach((address) => api.cuMemFree_v2(address)),
    };
  };
}
