import { globalIdx, launch, pinnedArray, Vector, type Device } from 'superstep';
import { WrongResult } from '../errors';
import { race, type Timed } from '../measure';
import { rawCopies } from '../peers/transfers';
import { random } from '../random';
import { once, type Run, type Trial } from '../run';

const FEW = { repeats: 1, rounds: 5 };
const CHUNKS = 16;
const STREAMS = 3;
/** So that the kernel takes about as long as a copy does, on a card of today. */
const ROUNDS = 2600;

/* @kernel */
function touch(x: Float32Array): void {
  x[globalIdx.x] *= 1;
}

/* @kernel */
function relax(x: Float32Array, y: Float32Array): void {
  let value = x[globalIdx.x];
  for (let round = 0; round < ROUNDS; round++) value = value * 0.9995 + 0.0001;
  y[globalIdx.x] = value;
}

function judge(actual: Float32Array, expected: (i: number) => number, error = 0): void {
  for (let i = actual.length - 1; i >= 0; i -= 65_521) {
    if (!(Math.abs(actual[i] - expected(i)) <= error))
      throw new WrongResult(`Element ${i} is ${actual[i]}, not ${expected(i)}.`);
  }
  actual.fill(0);
}

function relaxed(value: number): number {
  for (let round = 0; round < ROUNDS; round++) value = value * Math.fround(0.9995) + 0.0001;
  return value;
}

/** An input and an output. */
type Arrays = Float32Array[];

/** A Vector to which `write` copies directly, leaving nothing on the host. */
async function onDevice(
  trial: Trial,
  device: Device,
  length: number,
): Promise<Vector<Float32Array>> {
  const vector = trial.own(new Vector<Float32Array>(Float32Array, length));
  await launch(touch, { threads: 1, device }, vector);
  return vector;
}

async function upload(
  trial: Trial,
  device: Device,
  [input, output]: Arrays,
  isNew: boolean,
  target: number,
): Promise<void> {
  const one = { threads: 1, device };
  let vector = await onDevice(trial, device, input.length);
  const ours: Timed = () => {
    if (isNew) {
      vector.dispose();
      vector = trial.own(Vector.from(input));
    } else vector.write(input);
    return launch(touch, one, vector);
  };
  await ours(1);
  judge(await vector.read(output), (i) => input[i]);
  async function prepare(): Promise<Timed> {
    const raw = trial.own(await rawCopies(device.id, input.byteLength));
    return () => raw.upload(input);
  }
  const peers = [{ name: 'cuMemcpyHtoD', target, prepare }];
  await trial.compare({ ours, peers, work: { bytes: input.byteLength }, rounds: FEW });
}

async function download(
  trial: Trial,
  device: Device,
  [input, output]: Arrays,
  target?: number,
): Promise<void> {
  const vector = await onDevice(trial, device, input.length);
  vector.write(input);
  await launch(touch, { threads: 1, device }, vector);
  judge(await vector.read(output), (i) => input[i]);
  async function prepare(): Promise<Timed> {
    const raw = trial.own(await rawCopies(device.id, input.byteLength));
    raw.upload(input);
    raw.download(output);
    judge(output, (i) => input[i]);
    return () => raw.download(output);
  }
  await trial.compare({
    ours: async () => void (await vector.read(output)),
    peers: [{ name: 'cuMemcpyDtoH', target, prepare }],
    work: { bytes: input.byteLength },
    rounds: FEW,
  });
}

async function overlap(
  trial: Trial,
  device: Device,
  [input, output]: Arrays,
  target?: number,
): Promise<void> {
  const streams = Array.from({ length: STREAMS }, () => device.stream());
  const size = input.length / CHUNKS;
  const serial = (): Promise<void> =>
    launch(relax, { threads: input.length, device }, input, output);
  const chunked = async (): Promise<void> => {
    for (let i = 0; i < CHUNKS; i++) {
      const [x, y] = [input, output].map((array) => array.subarray(i * size, (i + 1) * size));
      void launch(relax, { threads: size, stream: streams[i % STREAMS] }, x, y);
    }
    await Promise.all(streams.map((stream) => stream.finish()));
  };
  for (const run of [serial, chunked]) {
    await run();
    judge(output, (i) => relaxed(input[i]), 1e-4);
  }
  const [ours, theirs] = await race([chunked, serial], FEW);
  trial.report({
    ours,
    peer: 'one launch',
    theirs,
    target: target ? { speed: target } : undefined,
  });
}

export async function transfers(run: Run): Promise<void> {
  const { device } = run;
  const [length, size] = run.small ? [2 ** 18, '1 MiB'] : [2 ** 28, '1 GiB'];
  const plain = once(async () => [random(length), new Float32Array(length)]);
  const pinned = once(async () => {
    const arrays = await Promise.all([0, 1].map(() => pinnedArray(Float32Array, length, device)));
    arrays[0].set((await plain())[0]);
    return arrays;
  });
  for (const [kind, arrays] of Object.entries({ plain, pinned })) {
    const isPinned = arrays === pinned;
    const what = `a ${kind} ${size} array`;
    for (const how of ['write', 'Vector.from']) {
      await run.benchmark(`${how} of ${what}`, async (trial) =>
        upload(trial, device, await arrays(), how !== 'write', isPinned ? 0.9 : 2),
      );
    }
    await run.benchmark(`read into ${what}`, async (trial) =>
      download(trial, device, await arrays(), isPinned ? 0.9 : undefined),
    );
    await run.benchmark(
      `round trip of ${what}, ${CHUNKS} chunks on ${STREAMS} streams`,
      async (trial) => overlap(trial, device, await arrays(), isPinned ? 1.6 : undefined),
    );
  }
}
