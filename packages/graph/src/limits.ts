/** docs/graphs.md states these. */
export const LIMITS = {
  axes: 8,
  /** Of one tensor. */
  elements: 2 ** 28,
  nodes: 20_000,
  /** Of brackets, and of repeats. */
  nesting: 64,
  specBytes: 2 ** 24,
  /** Of a binary's description and kernels, once they are unpacked; and of a safetensors file's header. */
  headerBytes: 2 ** 27,
  /** Of the params and the first states. */
  payloadBytes: 2 ** 30,
  arenaBytes: 2 ** 32 - 2 ** 24,
};
