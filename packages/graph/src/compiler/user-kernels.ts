// Checks that a user's kernel can be a node, and works out what each of its parameters gets.
import * as forGraph from 'superstep/internal';
import type { Size } from 'superstep/internal';
import { resolve } from '../calls';
import { checkKeys, invalidGraph } from '../errors';
import { countOf, flawOf, type Shape } from '../tensors';
import type { KernelUse, Node } from './model';

/** The result's shape and the launch of a kernel that is a node. */
export interface KernelOptions {
  /** Of the result. The default is that of the first tensor. */
  shape?: Shape;
  /** The default is one for each element of the result. */
  threads?: Size;
  block?: Size;
}

/** `given` has the kernel's arguments, without the array that it writes. */
export function kernelNode(
  kernel: unknown,
  given: (Node | number | boolean)[],
  options: KernelOptions,
): Node {
  const [{ name, params, log, external, arguments: names }] = forGraph.kernelOf(kernel);
  checkKeys(options, ['shape', 'threads', 'block'], name);
  const refuse = (reason: string): never => {
    throw invalidGraph(`${name} cannot be a node: ${reason}.`);
  };
  if (log) refuse('it uses the console');
  if (external) refuse('its source is hand-written');
  const written = params.filter((param) => param.array && param.writes);
  if (written.length !== 1 || names[written[0].argument!] !== written[0].name)
    refuse(
      `it must write exactly one of its arguments, but writes ${written.map((param) => param.name).join(' and ') || 'none'}`,
    );
  if (given.length >= names.length)
    refuse(
      `without its output ${written[0].name} it takes ${names.length - 1} arguments, but got ${given.length}`,
    );

  const args = given.filter((arg) => typeof arg === 'object');
  const shape =
    options.shape ??
    args[0]?.shape ??
    refuse('it has no tensor to take its shape from, so it needs the option shape');
  const flaw = flawOf(shape);
  if (flaw) throw invalidGraph(flaw);
  // The kernel's version, and the values that the host works out for it, may depend on the lengths.
  const [output, ...arrays] = [{ shape }, ...args].map((tensor) =>
    Object.defineProperty(new Float32Array(1), 'length', { value: countOf(tensor.shape) }),
  );
  let count = 0;
  const standIns: unknown[] = given.map((arg) => (typeof arg === 'object' ? arrays[count++] : arg));
  standIns.splice(written[0].argument!, 0, output);
  const launch = { threads: options.threads ?? countOf(shape), block: options.block };
  const [artifact, inputs] = resolve(kernel, launch, standIns);
  const { values, geometry, records } = forGraph.readCall(artifact, launch, standIns, inputs);
  records?.release();
  if (geometry.threads.includes(0)) refuse('it would have no threads');
  const use: KernelUse = {
    artifact,
    threads: geometry.threads,
    block: geometry.block,
    params: artifact.params.map((param, position) => {
      if (typeof values[position] === 'bigint') refuse(`${param.name} is a bigint`);
      if (!param.array) return { scalar: values[position] };
      const arg = arrays.indexOf(inputs[position] as Float32Array<ArrayBuffer>);
      return inputs[position] === output
        ? 'output'
        : arg >= 0
          ? { arg }
          : refuse(`it captures the array ${param.name}. Pass that as a param`);
    }),
  };
  return { op: 'kernel', args, shape, kernel: use };
}
