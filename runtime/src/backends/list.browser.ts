import type { Backend } from '../backend';

export const BACKENDS: Record<string, () => Promise<Backend>> = {
  webgpu: () => import('./webgpu/backend'),
  native: () => import('./native/backend'),
  check: () => import('./check/backend'),
};
