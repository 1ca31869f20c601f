// What the worker needs of each library.
import type { Timed } from '../../measure';

export interface Request {
  peer: 'GPU.js' | 'GPU.js, JavaScript' | 'TypeGPU' | 'jax-js';
  task: string;
  size: number;
  onGpu: boolean;
  brief: boolean;
}

/** Work on data that is already on the device. */
export interface Prepared {
  /** Runs it for the first time, and gives its output. */
  result(): Promise<ArrayLike<number>>;
  timed: Timed;
  free(): unknown;
}

/** Each takes the arguments of the kernel or the function of its name. */
export type Tasks = Record<string, (...args: never[]) => Prepared | Promise<Prepared>>;
