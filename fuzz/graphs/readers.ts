// Damaged specs, binaries and safetensors files. Each is read whole or refused with its own error, and soon.
import assert from 'node:assert';
import { crc32, deflateSync, inflateSync } from 'node:zlib';
import { stats } from 'superstep';
import { openGraph, readSafetensors, writeSafetensors } from 'superstep/graph';
import { compileGraph, parseGraph, quantiseGraph } from 'superstep/graph/compiler';
import { floats } from '../../fixtures/harness/case';
import { dice } from '../dice';

const SPEC = `# A sample
input x: f32[2, 3]
input labels: f32[2]
h[0] = reshape(conv1d(x, taps, padding=1), [2, 3])
param taps: f32[2, 2, 3] = 0.25
repeat i in 0..2 {
  param w[i]: f32[3, 3] = load("weights", "w{i}")
  h[i + 1] = gelu(add(matmul(h[i], w[i]), -1.5e-1))
}
state total: f32[3] = [1, 2, 3]
next total = add(total, max(h[2], axis=0, keep=false))
output loss = crossEntropy(h[2], labels); output total`;

const WEIGHTS = writeSafetensors({
  w0: { shape: [3, 3], data: floats(9) },
  w1: { shape: [3, 3], data: floats(9, 0, 1) },
});
const WORDS = [
  ...new Set(SPEC.match(/\w+|\S/g)),
  '\n',
  '\0',
  '"',
  '999999999999',
  '268435456',
  '1e999',
  '-',
  'grad',
  '__proto__',
  'constructor',
  '\uD800',
  'é',
];
const VALUES = [-1, 0, 1, 3, 0.5, 2 ** 31, 2 ** 53, 1e300, null, 'x', [], {}, [[]], true];
const MOST_MS = 3000;

const read = (text) => parseGraph(text, { readFile: () => WEIGHTS });

function damagedText({ below, pick, chance }) {
  const parts = SPEC.match(/\w+|[^]/g);
  for (let left = 1 + below(3); left > 0; left--) {
    const word = pick(WORDS);
    parts.splice(
      below(parts.length),
      below(2),
      ...(chance(0.2) ? [] : [chance(0.03) ? word.repeat(100_000) : word]),
    );
  }
  return parts.join('');
}

function damagedBytes(bytes, { below, weighted }) {
  const at = weighted([
    [1, () => below(40)],
    [1, () => below(bytes.length)],
  ]);
  return weighted([
    [3, () => bytes.with(at, bytes[at] ^ (1 + below(255)))],
    [1, () => bytes.slice(0, at)],
    [1, () => Uint8Array.from([...bytes.subarray(0, at), 13, ...bytes.subarray(at)])],
  ]);
}

/** Replaces one value anywhere in some JSON. */
function damagedJson(text, { pick, chance }) {
  const root = { all: JSON.parse(text) };
  let [holder, key] = [root, 'all'];
  while (
    Object.keys(typeof holder[key] === 'object' ? holder[key] : {}).length > 0 &&
    chance(0.9)
  ) {
    holder = holder[key];
    key = pick(Object.keys(holder).filter((name) => name !== 'kernels'));
  }
  holder[key] = pick(VALUES);
  return Buffer.from(JSON.stringify(root.all));
}

/** With a damaged plan, and checksums that are right. It follows docs/graph-files.md. */
function resealed(binary, roll) {
  const old = Buffer.from(binary);
  const plan = damagedJson(inflateSync(old.subarray(32, 32 + old.readUInt32LE(12))), roll);
  const packed = deflateSync(plan);
  const bytes = Buffer.concat([
    old.subarray(0, 32),
    packed,
    Buffer.alloc(-(32 + packed.length) & 63),
    old.subarray(-old.readUInt32LE(20)),
  ]);
  bytes.writeUInt32LE(packed.length, 12);
  bytes.writeUInt32LE(plan.length, 16);
  bytes.writeUInt32LE(crc32(bytes.subarray(32)), 24);
  bytes.writeUInt32LE(crc32(bytes.subarray(0, 28)), 28);
  return bytes;
}

function withHeader(roll) {
  const old = Buffer.from(WEIGHTS);
  const header = damagedJson(old.subarray(8, 8 + old.readUInt32LE(0)), roll);
  return Buffer.concat([
    new Uint8Array(BigUint64Array.of(BigInt(header.length)).buffer),
    header,
    old.subarray(8 + old.readUInt32LE(0)),
  ]);
}

/** Gives the refusal, if there is one. */
async function outcomeOf(action, codes, source) {
  const start = performance.now();
  const error = await Promise.resolve()
    .then(action)
    .then(
      () => undefined,
      (thrown) => thrown,
    );
  if (
    error &&
    (!codes.includes(error.code) || /Cannot read|is not a function|call stack/.test(error.message))
  )
    throw Object.assign(error, { source });
  assert(!error || performance.now() - start < MOST_MS, `it took too long to refuse ${source}`);
  return error;
}

let binary;

export async function checkReaders(seed, _, target) {
  const roll = dice(seed);
  binary ??= await compileGraph(quantiseGraph(await read(SPEC)), { targets: [target] });

  const text = damagedText(roll);
  const refusal = await outcomeOf(
    async () => {
      const model = await read(text);
      if (seed % 10 === 0) await compileGraph(model, { targets: [target] });
    },
    ['invalid-graph'],
    text.slice(0, 2000),
  );
  assert(
    !refusal || (refusal.line >= 1 && refusal.column >= 1 && refusal.message.length < 1500),
    `${refusal?.message.slice(0, 2000)} is no good message`,
  );

  for (const bytes of [damagedBytes(WEIGHTS, roll), withHeader(roll)])
    await outcomeOf(() => readSafetensors(bytes), ['invalid-graph']);

  const { liveBytes } = stats();
  assert(
    await outcomeOf(
      () => openGraph(damagedBytes(binary, roll)),
      ['artifact-damaged', 'artifact-version'],
    ),
    'a damaged binary opened',
  );
  assert(stats().liveBytes <= liveBytes);
  await outcomeOf(
    async () => (await openGraph(resealed(binary, roll))).dispose(),
    ['artifact-damaged', 'feature-unsupported', 'out-of-memory'],
  );
}
