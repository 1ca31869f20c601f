// The safetensors format: the length of a JSON header in 8 bytes, that header, and the tensors' bytes, all little-endian.
import { show } from 'superstep/internal';
import { invalidArgument, invalidGraph } from '../errors';
import { LIMITS } from '../limits';
import { countOf, flatten, flawOf, mismatch, type Shape, type TensorData } from '../tensors';
import { aligned, bytesIn } from './binary';

/** A tensor of a safetensors file. */
export interface StoredTensor<Data = Float32Array<ArrayBuffer>> {
  shape: Shape;
  data: Data;
}

/** One whose numbers are converted only when they are asked for. */
export interface Listed {
  dtype: string;
  shape: Shape;
  /** Absent if it holds no floats. */
  read?(): Float32Array<ArrayBuffer>;
}

const LENGTH_BYTES = 8;
const METADATA = '__metadata__';

function halfOf(bits: number): number {
  const [exponent, fraction] = [(bits >> 10) & 31, bits & 1023];
  const size =
    exponent === 31
      ? fraction
        ? NaN
        : Infinity
      : exponent
        ? (1024 + fraction) * 2 ** (exponent - 25)
        : fraction * 2 ** -24;
  return bits >> 15 ? -size : size;
}

const word = /* @__PURE__ */ new DataView(new ArrayBuffer(4));

const FLOATS = new Map<unknown, [bytes: number, read: (view: DataView, at: number) => number]>([
  ['F64', [8, (view, at) => view.getFloat64(at, true)]],
  ['F32', [4, (view, at) => view.getFloat32(at, true)]],
  ['F16', [2, (view, at) => halfOf(view.getUint16(at, true))]],
  ['BF16', [2, (view, at) => (word.setUint16(0, view.getUint16(at, true)), word.getFloat32(0))]],
]);

const malformed = (reason: string): Error =>
  invalidGraph(`This is not a sound safetensors file: ${reason}.`);

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && !!value && !Array.isArray(value);
const isCounts = (list: unknown): list is number[] =>
  Array.isArray(list) && list.every((n) => Number.isSafeInteger(n) && n >= 0);

function headerOf(bytes: Uint8Array): [Record<string, unknown>, body: Uint8Array] {
  if (bytes.length < LENGTH_BYTES) throw malformed('it is cut short');
  const length = Number(new DataView(bytes.buffer, bytes.byteOffset).getBigUint64(0, true));
  if (length > Math.min(bytes.length - LENGTH_BYTES, LIMITS.headerBytes))
    throw malformed(`its header claims ${length} bytes, of ${bytes.length} in all`);
  let header: unknown;
  try {
    header = JSON.parse(new TextDecoder().decode(bytes.slice(LENGTH_BYTES, LENGTH_BYTES + length)));
  } catch {
    throw malformed('its header is not JSON');
  }
  if (!isObject(header)) throw malformed('its header is not an object');
  return [header, bytes.subarray(LENGTH_BYTES + length)];
}

export function listSafetensors(bytes: Uint8Array): Map<string, Listed> {
  const [header, body] = headerOf(bytes);
  const stretches: number[][] = [];
  const listed = Object.entries(header)
    .filter(([name]) => name !== METADATA)
    .map(([name, entry]): [string, Listed] => {
      const {
        dtype,
        shape,
        data_offsets: offsets,
      } = isObject(entry) ? entry : ({} as Record<string, unknown>);
      if (
        typeof dtype !== 'string' ||
        !isCounts(shape) ||
        !isCounts(offsets) ||
        offsets.length !== 2 ||
        offsets[0] > offsets[1]
      )
        throw malformed(`"${name}" lacks a type, a shape or its offsets`);
      const [begin, end] = offsets;
      if (end > body.length) throw malformed(`it is cut short, and "${name}" lies past its end`);
      stretches.push(offsets);
      if (!FLOATS.has(dtype)) return [name, { dtype, shape }];
      const [size, readAt] = FLOATS.get(dtype)!;
      if (size * countOf(shape) !== end - begin)
        throw malformed(`"${name}" has ${end - begin} bytes, which is not what its shape takes`);
      const view = new DataView(body.buffer, body.byteOffset + begin, end - begin);
      return [
        name,
        {
          dtype,
          shape,
          read: () => new Float32Array(countOf(shape)).map((_, i) => readAt(view, size * i)),
        },
      ];
    });
  // Tensors that overlap could claim far more memory than the file has.
  stretches.sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  if ([...stretches, [body.length]].some(([begin], i) => begin !== (stretches[i - 1]?.[1] ?? 0)))
    throw malformed('its tensors overlap, or leave bytes unused');
  return new Map(listed);
}

/** The tensors of floats in a safetensors file, as 32-bit floats. Those of other types are left out. */
export function readSafetensors(
  bytes: ArrayBuffer | ArrayBufferView,
): Record<string, StoredTensor> {
  const all = [...listSafetensors(bytesIn(bytes, 'readSafetensors()'))];
  return Object.fromEntries(
    all.flatMap(([name, { shape, read }]) => (read ? [[name, { shape, data: read() }]] : [])),
  );
}

/** A safetensors file of 32-bit floats. */
export function writeSafetensors(
  tensors: Record<string, StoredTensor<TensorData>>,
): Uint8Array<ArrayBuffer> {
  if (!isObject(tensors))
    throw invalidArgument(`writeSafetensors() takes tensors by name, but got ${show(tensors)}.`);
  let end = 0;
  const entries = Object.entries(tensors).map(([name, tensor]) => {
    const flaw =
      name === METADATA
        ? `No tensor can be named ${name}.`
        : (flawOf(tensor?.shape) ?? mismatch(tensor.data, tensor.shape, name));
    if (flaw) throw invalidArgument(`writeSafetensors() cannot write "${name}". ${flaw}`);
    return [
      name,
      {
        dtype: 'F32',
        shape: tensor.shape,
        data_offsets: [end, (end += 4 * countOf(tensor.shape))],
      },
    ] as const;
  });
  const header = new TextEncoder().encode(JSON.stringify(Object.fromEntries(entries)));
  const start = aligned(LENGTH_BYTES + header.length);
  const bytes = new Uint8Array(start + end).fill(' '.charCodeAt(0), LENGTH_BYTES, start);
  new DataView(bytes.buffer).setBigUint64(0, BigInt(start - LENGTH_BYTES), true);
  bytes.set(header, LENGTH_BYTES);
  for (const [
    name,
    {
      shape,
      data_offsets: [begin],
    },
  ] of entries)
    flatten(
      tensors[name].data,
      shape,
      new Float32Array(bytes.buffer, start + begin, countOf(shape)),
    );
  return bytes;
}
