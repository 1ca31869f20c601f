// A graph's file: a head, the plan as deflated JSON, and the payload. docs/graph-files.md has the layout.
import { SuperstepError } from 'superstep';
import { ARTIFACT_FORMAT, show } from 'superstep/internal';
import { invalidArgument, invalidGraph } from '../errors';
import { LIMITS } from '../limits';
import { crc32 } from './crc';
import { isSound, type Plan } from './plan';

const GRAPH_FORMAT = 1;
const ALIGNMENT = 64;

/** Its first byte is no text, and its last shows a transfer that changed line ends. */
const MAGIC = [0x89, ...[...'SSGRPH\n'].map((letter) => letter.charCodeAt(0))];
/** The offsets of the head's words, which are little-endian. */
const HEAD = {
  format: 8,
  packedBytes: 12,
  planBytes: 16,
  payloadBytes: 20,
  bodyCrc: 24,
  headCrc: 28,
  end: 32,
};

export const aligned = (bytes: number, to = ALIGNMENT): number => Math.ceil(bytes / to) * to;

const damaged = (reason: string): SuperstepError =>
  new SuperstepError(
    'artifact-damaged',
    `This graph's binary ${reason}. Compile or copy it again.`,
  );

export const isBinary = (bytes: Uint8Array): boolean =>
  MAGIC.slice(0, -1).every((byte, i) => bytes[i] === byte);

export function bytesIn(given: unknown, of: string): Uint8Array {
  if (ArrayBuffer.isView(given))
    return new Uint8Array(given.buffer, given.byteOffset, given.byteLength);
  if (Object.prototype.toString.call(given) === '[object ArrayBuffer]')
    return new Uint8Array(given as ArrayBuffer);
  throw invalidArgument(`${of} takes a file's bytes, but got ${show(given)}.`);
}

/** `fill` writes the payload. */
export async function writeBinary(
  plan: Plan,
  payloadBytes: number,
  fill: (payload: Uint8Array) => void,
): Promise<Uint8Array<ArrayBuffer>> {
  const text = new TextEncoder().encode(JSON.stringify(plan));
  if (text.length > LIMITS.headerBytes)
    throw invalidGraph(
      `The graph's kernels take ${text.length} bytes, and the limit is ${LIMITS.headerBytes}. Compile for fewer targets.`,
    );
  const packed = await new Response(
    new Blob([text]).stream().pipeThrough(new CompressionStream('deflate')),
  ).arrayBuffer();
  const start = aligned(HEAD.end + packed.byteLength);
  const bytes = new Uint8Array(start + payloadBytes);
  bytes.set(MAGIC);
  bytes.set(new Uint8Array(packed), HEAD.end);
  fill(bytes.subarray(start));
  const head = new DataView(bytes.buffer);
  head.setUint32(HEAD.format, GRAPH_FORMAT, true);
  head.setUint32(HEAD.packedBytes, packed.byteLength, true);
  head.setUint32(HEAD.planBytes, text.length, true);
  head.setUint32(HEAD.payloadBytes, payloadBytes, true);
  head.setUint32(HEAD.bodyCrc, crc32(bytes.subarray(HEAD.end)), true);
  head.setUint32(HEAD.headCrc, crc32(bytes.subarray(0, HEAD.headCrc)), true);
  return bytes;
}

/** It stops at the size that the head promises. */
async function inflate(packed: Uint8Array, size: number): Promise<string> {
  const reader = new Blob([packed.slice()])
    .stream()
    .pipeThrough(new DecompressionStream('deflate'))
    .getReader();
  const parts: Uint8Array<ArrayBuffer>[] = [];
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    parts.push(part.value);
    if ((size -= part.value.length) < 0) break;
  }
  if (size === 0) return new Blob(parts).text();
  await reader.cancel();
  throw new RangeError();
}

const newer = (what: string, format: number, own: number): SuperstepError =>
  new SuperstepError(
    'artifact-version',
    `This graph's ${what} has format ${format}, and this version reads format ${own}. Update superstep.`,
  );

export async function readBinary(bytes: Uint8Array): Promise<{ plan: Plan; payload: Uint8Array }> {
  if (!isBinary(bytes))
    throw new SuperstepError(
      'artifact-damaged',
      "This is not a graph's binary. `superstep graph compile` writes one.",
    );
  if (bytes.length < HEAD.end) throw damaged('is cut short');
  const head = new DataView(bytes.buffer, bytes.byteOffset);
  const [format, packedBytes, planBytes, payloadBytes, bodyCrc, headCrc] = Object.values(HEAD)
    .slice(0, -1)
    .map((at) => head.getUint32(at, true));
  const isWhole = headCrc === crc32(bytes.subarray(0, HEAD.headCrc));
  // A later format may have another head.
  if (format > GRAPH_FORMAT)
    throw newer(isWhole ? 'binary' : 'binary has been altered, or it', format, GRAPH_FORMAT);
  if (!isWhole) throw damaged('has been altered');
  if (planBytes > LIMITS.headerBytes || payloadBytes > LIMITS.payloadBytes)
    throw damaged('claims a size past the limits');
  const start = aligned(HEAD.end + packedBytes);
  if (bytes.length !== start + payloadBytes)
    throw damaged(
      `${bytes.length < start + payloadBytes ? 'is cut short' : 'is too long'}: it has ${bytes.length} of ${start + payloadBytes} bytes`,
    );
  if (bodyCrc !== crc32(bytes.subarray(HEAD.end))) throw damaged('has been altered');
  let plan: Plan | undefined;
  try {
    plan = JSON.parse(await inflate(bytes.subarray(HEAD.end, HEAD.end + packedBytes), planBytes));
    if (
      format !== GRAPH_FORMAT ||
      !isSound(plan!, payloadBytes) ||
      !plan!.kernels.every(({ shared }) => Array.isArray(shared))
    )
      plan = undefined;
  } catch {
    plan = undefined;
  }
  if (!plan) throw damaged('describes no graph that could run');
  const latest = plan.kernels.find((kernel) => kernel.format > ARTIFACT_FORMAT);
  if (latest) throw newer(`kernel ${latest.name}`, latest.format, ARTIFACT_FORMAT);
  return { plan, payload: bytes.subarray(start) };
}
