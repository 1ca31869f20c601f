import type { Adapter, Backend } from '../backend';

/** In order of preference where two APIs see the same card. A browser build has its own list. */
export const BACKENDS: Record<string, () => Promise<Pick<Backend, 'probe'>>> = {
  cuda: () => import('./cuda/backend'),
  vulkan: () => import('./vulkan/backend'),
  opencl: () => import('./opencl/backend'),
  webgpu: () => import('./webgpu/dawn'),
  wasm: () => import('./wasm/backend'),
  native: () => import('./native/backend'),
  check: () => import('./check/backend'),
};

/** Those that can be loaded and asked without waiting. */
/* eslint-disable @typescript-eslint/no-require-imports */
export const BLOCKING: Record<string, () => Adapter[]> = {
  cuda: () => require('./cuda/backend').probeNow(),
  vulkan: () => require('./vulkan/backend').probeNow(),
  opencl: () => require('./opencl/backend').probeNow(),
  wasm: () => require('./wasm/backend').probeNow(),
  native: () => require('./native/backend').probeNow(),
  check: () => require('./check/backend').probeNow(),
};
