// Whether a device has room for a kernel that has large private arrays or, on WebGPU, many arrays.
import { volume, type Artifact, type Size3 } from '../artifact';
import type { Adapter } from '../backend';
import { poolsFor } from '../backends/webgpu/pools';
import type { Call } from './call';

const privateBytesOn = ({ wgslMemory, privateBytes }: Artifact, { target }: Adapter): number =>
  (target === 'wgsl' ? wgslMemory?.threadBytes : privateBytes) ?? 0;

/** A block that the kernel cannot see is halved until its private arrays fit. */
export function blockWithin(artifact: Artifact, given: Size3, adapter: Adapter): Size3 {
  const most = Math.max(adapter.limits.privateBytes! / privateBytesOn(artifact, adapter), 1);
  const block: Size3 = [...given];
  while (!artifact.wholeBlocks && volume(block) > most)
    block[block.indexOf(Math.max(...block))] >>= 1;
  return block;
}

/** Why the device has no room, if it has none. */
export function lackOfRoom(
  call: Call,
  block: Size3,
  sharing: number[] | undefined,
  adapter: Adapter,
): string | undefined {
  const { limits, target } = adapter;
  const bytes = volume(block) * privateBytesOn(call.artifact, adapter);
  if (bytes > limits.privateBytes!)
    return `a block has ${bytes} bytes of private arrays, and the device allows ${limits.privateBytes}.`;
  return target === 'wgsl' && poolsFor(call, sharing, limits) === false
    ? `its arrays do not fit ${limits.arrays} buffers of ${limits.arrayBytes} bytes.`
    : undefined;
}
