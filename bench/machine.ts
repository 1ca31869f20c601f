// The hardware and the drivers.
import { spawnSync } from 'node:child_process';
import { cpus, release, totalmem, type } from 'node:os';
import { devices, type Device, type DeviceInfo } from 'superstep';
import type { OpenClDriver } from '../runtime/src/backends/opencl/driver';
import type { VulkanDriver } from '../runtime/src/backends/vulkan/driver';
import type { WebGpuDriver } from '../runtime/src/backends/webgpu/driver';
import { Context } from '../runtime/src/context';
import { findAdapter } from '../runtime/src/devices';

export interface Machine {
  system: string;
  node: string;
  cpu: string;
  cores: number;
  memory: number;
  devices: DeviceInfo[];
  /** The versions of the drivers of the devices that were used, by id. */
  drivers: Record<string, string | undefined>;
}

export const describeMachine = (found: Device[]): Machine => ({
  system: `${type()} ${release()} ${process.arch}`,
  node: process.version,
  cpu: cpus()[0]?.model ?? 'an unknown CPU',
  cores: cpus().length,
  memory: totalmem(),
  devices: found,
  drivers: {},
});

const driverOf = async (id: string): Promise<unknown> =>
  (await Context.of(await findAdapter(id))).driver;

const VERSIONS: Record<string, (id: string) => Promise<string>> = {
  async cuda() {
    const { cuda, produce } = await import('../runtime/src/backends/cuda/bindings');
    const api = produce(cuda().cuDriverGetVersion, 'asking for its version');
    const query = ['--query-gpu=driver_version', '--format=csv,noheader'];
    const { stdout, status } = spawnSync('nvidia-smi', query, { encoding: 'utf8', timeout: 5000 });
    const driver = status === 0 ? `${stdout.split('\n')[0].trim()}, ` : '';
    return `${driver}CUDA ${Math.floor(api / 1000)}.${(api % 1000) / 10}`;
  },
  vulkan: async (id) => ((await driverOf(id)) as VulkanDriver).physical.version,
  opencl: async (id) => ((await driverOf(id)) as OpenClDriver).device.version,
  webgpu: async (id) => ((await driverOf(id)) as WebGpuDriver).device.adapterInfo.description,
};

/** A device that cannot be opened fails in its benchmarks, so here it only has no version. */
export const driverVersion = async ({ id, backend }: Device): Promise<string | undefined> =>
  VERSIONS[backend]?.(id).catch(() => undefined);

const plainName = ({ name }: Device): string => name.toLowerCase().replace(/[^a-z\d]/g, '');

/** The device by which CUDA knows the same card. */
export async function cudaTwinOf(device: Device): Promise<Device | undefined> {
  const found = await devices();
  const cards = found.filter(({ backend }) => backend === 'cuda');
  const named = cards.find((card) => plainName(card) === plainName(device));
  if (named || device.backend !== 'webgpu' || device.kind !== 'discrete') return named;
  // WebGPU may give only the vendor's name, which is enough where there is one kind of card.
  const others = found.filter(({ kind, backend }) => kind === 'discrete' && backend !== 'webgpu');
  return new Set(others.map(plainName)).size === 1 ? cards[0] : undefined;
}
