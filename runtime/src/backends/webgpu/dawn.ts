// WebGPU in Node, through the optional `webgpu` package.
import { pathToFileURL } from 'node:url';
import type { Adapter } from '../../backend';
import { messageOf } from '../../errors';
import { findPackage } from '../packages';
import { adaptersOf } from './backend';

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

export async function probe(): Promise<Adapter[]> {
  const advice =
    'It needs a Vulkan, Metal or Direct3D 12 driver that Dawn accepts; on Linux, also the Vulkan loader (Debian and Ubuntu: libvulkan1).';
  return adaptersOf(await loadGpu(), advice);
}
