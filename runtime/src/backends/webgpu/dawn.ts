// WebGPU outside a browser: Deno's own, or Dawn through the optional `webgpu` package.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Adapter } from '../../backend';
import { debug, environment, mayUseVariable } from '../../config';
import { messageOf } from '../../errors';
import { findPackage } from '../packages';
import { adaptersOf, ADAPTER_OPTIONS } from './backend';

const ADVICE =
  'It needs a Vulkan, Metal or Direct3D 12 driver that it accepts; on Linux, also the Vulkan loader (Debian and Ubuntu: libvulkan1).';

/** The process aborts if this is collected while a device lives. */
let gpu: GPU | undefined;

function loadDawn(): Promise<typeof import('webgpu')> {
  const url = pathToFileURL(findPackage('webgpu').path).href;
  return import(/* webpackIgnore: true */ /* @vite-ignore */ url);
}

export async function loadGpu(): Promise<GPU> {
  try {
    return (gpu ??= globalThis.navigator?.gpu ?? (await loadDawn()).create([]));
  } catch (cause) {
    const reason = messageOf(cause).split('\n')[0];
    throw new Error(`Node has no WebGPU of its own. Run \`npm install webgpu\`. (${reason})`, {
      cause,
    });
  }
}

/** On Linux, drivers are looked for through Vulkan, with complaints that are not the app's. */
async function askQuietly(gpu: GPU, warnings: Set<string>): Promise<GPUAdapter | null> {
  const ask = (): Promise<GPUAdapter | null> => gpu.requestAdapter(ADAPTER_OPTIONS);
  if (process.platform !== 'linux') return ask();
  // Mesa's layer that orders the devices looks for a display, and prints errors if there is none.
  const isHeadless = !environment('XDG_RUNTIME_DIR');
  if (gpu === globalThis.navigator?.gpu) {
    if (isHeadless && mayUseVariable('NODEVICE_SELECT')) process.env.NODEVICE_SELECT = '1';
    return ask();
  }
  if (isHeadless) (await import('../ffi')).setVariable('NODEVICE_SELECT', '1');
  const library = join(findPackage('webgpu').path, `../dist/linux-${process.arch}/dawn.node`);
  return (await import('./dawn-log')).withLogOf(library, ask, (log) => {
    // The indented lines tell where in Dawn's source it was.
    for (const line of log.match(/^\S.*/gm) ?? []) {
      if (!warnings.has(line)) debug(`Dawn says: ${line}`);
      warnings.add(line);
    }
  });
}

export async function probe(): Promise<Adapter[]> {
  const gpu = await loadGpu();
  const warnings = new Set<string>();
  return adaptersOf(
    () => askQuietly(gpu, warnings),
    () => ADVICE + (warnings.size > 0 ? ` Dawn says: ${[...warnings].join(' ')}` : ''),
  );
}
