import { devices, type Device } from 'superstep';

function titleOf({ id, kind, backend }: Device): string {
  if (id === 'webgpu')
    return kind === 'software' ? 'webgpu: emulated on the CPU' : 'webgpu: the GPU';
  if (id === 'check') return 'check: finds races, slowly';
  const cores = crossOriginIsolated && id !== 'native:sequential' ? 'every core' : 'one core';
  return `${id}: ${backend === 'wasm' ? 'SIMD' : 'JavaScript'} on ${cores}`;
}

/** Best first. A WebGPU that is missing is listed too, so that nobody wonders. */
export async function deviceOptions(): Promise<HTMLOptionElement[]> {
  const options = (await devices()).map((device) => new Option(titleOf(device), device.id));
  if (!options.some(({ value }) => value === 'webgpu'))
    options.push(Object.assign(new Option('webgpu: not in this browser'), { disabled: true }));
  return options;
}
