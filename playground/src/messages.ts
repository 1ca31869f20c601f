// What the page and its workers say to each other.

export const [WIDTH, HEIGHT] = [1024, 768];

/** Lines and columns count from 1. */
export interface Problem {
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
  code: string;
  message: string;
}

export interface Listings {
  cuda: string;
  opencl: string;
  wgsl: string;
  plan: string;
}

/** One module as CommonJS, with its kernels compiled and as it is written. */
export interface Program {
  compiled: string;
  plain: string;
}

/** It has listings and a program if it has no problems. */
export interface Compilation {
  problems: Problem[];
  listings?: Listings;
  program?: Program;
}

export interface RunRequest {
  program: Program;
  device: string;
}

export type RunEvent =
  | { kind: 'printed'; line: string }
  | { kind: 'drawn'; pixels: Uint32Array<ArrayBuffer>; ms: number; usedDevice: boolean }
  /** `differing` counts pixels. Unless it is `plain`, the baseline ran on `native:sequential`. */
  | { kind: 'compared'; ms: number; plain: boolean; differing: number; visibly: number }
  | { kind: 'failed'; message: string };
