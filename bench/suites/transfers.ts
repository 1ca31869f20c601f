import { globalIdx, launch, pinnedArray, Vector, type Device } from 'superstep';
import { race, type Report, type Timed } from '../measure';
import { rawCopies } from '../peers/transfers';
import { random } from '../problems';

const LENGTH = 2 ** 28;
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
      throw new Error(`Element ${i} is ${actual[i]}, not ${expected(i)}.`);
  }
  actual.fill(0);
}

function relaxed(value: number): number {
  for (let round = 0; round < ROUNDS; round++) value = value * Math.fround(0.9995) + 0.0001;
  return value;
}

async function copies(
  device: Device,
  [input, output]: Float32Array[],
  kind: string,
  report: Report,
): Promise<void> {
  const raw = await rawCopies(device.id, input.byteLength);
  const one = { threads: 1, device };
  using vector = new Vector(Float32Array, LENGTH) as Vector<Float32Array>;
  await launch(touch, one, vector);
  const target = kind === 'pinned' ? '0.9' : '2';
  const uploads: Record<string, Timed> = {
    write() {
      vector.write(input);
      return launch(touch, one, vector);
    },
    async 'Vector.from'() {
      using fresh = Vector.from(input);
      await launch(touch, one, fresh);
    },
  };
  const [theirs, ...times] = await race([() => raw.upload(input), ...Object.values(uploads)], FEW);
  Object.keys(uploads).forEach((how, i) => {
    const benchmark = `${how} of a ${kind} 1 GiB array`;
    report({ benchmark, peer: 'cuMemcpyHtoD', ours: times[i], theirs, target });
  });
  await vector.read(output);
  judge(output, (i) => input[i]);

  const [ours, peer] = await race(
    [async () => void (await vector.read(output)), () => raw.download(output)],
    FEW,
  );
  judge(output, (i) => input[i]);
  raw.free();
  const benchmark = `read into a ${kind} 1 GiB array`;
  report({
    benchmark,
    peer: 'cuMemcpyDtoH',
    ours,
    theirs: peer,
    target: kind === 'pinned' ? target : '',
  });
}

async function overlap(
  device: Device,
  [input, output]: Float32Array[],
  kind: string,
  report: Report,
): Promise<void> {
  const streams = Array.from({ length: STREAMS }, () => device.stream());
  const size = LENGTH / CHUNKS;
  const serial = (): Promise<void> => launch(relax, { threads: LENGTH, device }, input, output);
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
  const benchmark = `upload, kernel and download of a ${kind} 1 GiB, in ${CHUNKS} chunks on ${STREAMS} streams`;
  report({ benchmark, peer: 'one launch', ours, theirs, target: kind === 'pinned' ? '1.6' : '' });
}

export async function transfers(device: Device, report: Report): Promise<void> {
  const plain = [random(LENGTH), new Float32Array(LENGTH)];
  const pinned = await Promise.all(plain.map(() => pinnedArray(Float32Array, LENGTH, device)));
  pinned[0].set(plain[0]);
  for (const [kind, arrays] of Object.entries({ plain, pinned })) {
    await copies(device, arrays, kind, report);
    await overlap(device, arrays, kind, report);
  }
}
