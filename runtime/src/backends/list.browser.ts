// Static imports, because a bundle of one file, as for a worker, cannot have chunks.
import type { Adapter, Backend } from '../backend';
import { probe as check, probeNow as checkNow } from './check/backend';
import { probe as native, probeNow as nativeNow } from './native/backend';
import { probe as wasm, probeNow as wasmNow } from './wasm/backend';
import { probe as webgpu } from './webgpu/backend';

export const BACKENDS: Record<string, () => Promise<Pick<Backend, 'probe'>>> = {
  webgpu: async () => ({ probe: webgpu }),
  wasm: async () => ({ probe: wasm }),
  native: async () => ({ probe: native }),
  check: async () => ({ probe: check }),
};

export const BLOCKING: Record<string, () => Adapter[]> = {
  wasm: wasmNow,
  native: nativeNow,
  check: checkNow,
};
