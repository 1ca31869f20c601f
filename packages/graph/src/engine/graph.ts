/// <reference lib="esnext.disposable" preserve="true" />
import type { Device } from 'superstep';
import type { Shapes, TensorData, Tensors } from '../tensors';

/** The time of one kernel, which computes the nodes that `label` names. */
export interface NodeTime {
  label: string;
  ms: number;
}

/** A compiled graph on a device. Its calls take their data at once, and take effect in order. */
export interface Graph {
  readonly device: Device;
  readonly inputs: Shapes;
  readonly outputs: Shapes;
  readonly states: Shapes;
  readonly params: Shapes;
  /** All the device memory that it has. */
  readonly arenaBytes: number;
  /** Computes the outputs and the next states. If it fails, the states stay as they were. */
  tick(inputs?: Record<string, TensorData>): Promise<Tensors>;
  /** A tick for each input. It takes and uploads one input ahead, and starts a tick only when its result is asked for. */
  stream(
    inputs: AsyncIterable<Record<string, TensorData>> | Iterable<Record<string, TensorData>>,
  ): AsyncGenerator<Tensors, void, void>;
  /** The value of a state or a param. */
  read(name: string): Promise<Float32Array<ArrayBuffer>>;
  /** Gives params or states new values, all between the same two ticks. */
  swap(values: Record<string, TensorData>): Promise<void>;
  /** Times each kernel alone, and a whole tick without its copies, on the last inputs. The states stay as they are. */
  time(): Promise<{ nodes: NodeTime[]; tickMs: number }>;
  /** Frees the arena, once the earlier calls have ended. */
  dispose(): void;
  [Symbol.dispose](): void;
}
