// How a dispatch's arguments reach a WGSL kernel.
import type { ArrayParam, ScalarType } from '../../artifact';
import { writeGeometry, type Dispatch } from '../../backend';
import { sizeOf } from '../../memory/elements';
import type { ArgumentBlock } from '../scalars';
import type { WebGpuProgram } from './program';

export const ARGUMENTS_BINDING = 0;
export const FAULTS_BINDING = 1;
/** The largest offset alignment that a device may ask of a uniform buffer. */
const ALIGNMENT_WORDS = 64;

/** From the start of one dispatch's arguments to that of the next. */
export const alignedWords = ({ argumentWords }: WebGpuProgram): number =>
  Math.ceil(argumentWords / ALIGNMENT_WORDS) * ALIGNMENT_WORDS;

const wordsIn = (type: ScalarType): number => (type.endsWith('64') ? 2 : 1);

/** Where a value ends that comes after so many words. One of two words starts on an even one. */
export const wordAfter = (word: number, type: ScalarType): number =>
  word + wordsIn(type) + (word % wordsIn(type));

export function writeArguments(
  block: ArgumentBlock,
  word: number,
  { spec: { artifact } }: WebGpuProgram,
  dispatch: Dispatch<GPUBuffer>,
): void {
  artifact.params.forEach((param, position) => {
    if (param.array && artifact.external) return;
    if (param.array) block.words[word++] = dispatch.offsets[position];
    const type = param.array ? 'i32' : param.type;
    word = wordAfter(word, type);
    block.scalar(word - wordsIn(type), type, dispatch.values[position]);
  });
  if (!artifact.external) writeGeometry(block.words, word, dispatch);
}

export function bindGroupOf(
  device: GPUDevice,
  { spec, layout, bound, argumentWords, tables, spilledBinding }: WebGpuProgram,
  { buffers, faults, values }: Dispatch<GPUBuffer>,
  args: GPUBuffer,
  spilled?: GPUBuffer,
): GPUBindGroup {
  const { params, external } = spec.artifact;
  // Hand-written code asks a binding for its length, and none can be empty.
  const sizeAt = (position: number): number | undefined =>
    external &&
    Math.ceil((Math.max(values[position], 1) * sizeOf((params[position] as ArrayParam).type)) / 4) *
      4;
  const entries: GPUBindGroupEntry[] = bound.map(({ binding, position }) => ({
    binding,
    resource: { buffer: buffers[position]!, size: sizeAt(position) },
  }));
  if (argumentWords > 0)
    entries.push({
      binding: ARGUMENTS_BINDING,
      resource: { buffer: args, size: 4 * argumentWords },
    });
  if (spec.variant.faults || spec.faults)
    entries.push({ binding: FAULTS_BINDING, resource: { buffer: faults } });
  if (tables) entries.push(tables);
  if (spilled) entries.push({ binding: spilledBinding!, resource: { buffer: spilled } });
  return device.createBindGroup({ layout, entries });
}
