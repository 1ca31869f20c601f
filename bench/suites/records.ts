import { launch, Vector } from 'superstep';
import { WrongResult } from '../errors';
import { looped, pipelined, type Timed } from '../measure';
import { advance, particleStep, type Particle } from '../particles';
import { rawCuda } from '../peers/cuda';
import { powerOf } from '../problems';
import { random } from '../random';
import type { Run, Trial } from '../run';

/** 128 MiB, which is more than any GPU's cache. */
const COUNT = 2 ** 22;
const WORDS = 8;
const DT = 2 ** -4;
const SAMPLES = 4096;

function particleAt(floats: Float32Array, i: number): Particle {
  const [x, y, z, vx, vy, vz, age] = floats.subarray(WORDS * i);
  const [bounces] = new Uint32Array(floats.buffer, 4 * (WORDS * i + 7), 1);
  return { position: { x, y, z }, velocity: { x: vx, y: vy, z: vz }, age, bounces };
}

const numbersOf = ({ position, velocity, age, bounces }: Particle): number[] => [
  ...Object.values(position),
  ...Object.values(velocity),
  age,
  bounces,
];

/** Throws unless one step agrees with plain JavaScript. */
function judge(start: Float32Array, result: (i: number) => Particle): void {
  const count = start.length / WORDS;
  for (let i = 0; i < count; i += count / SAMPLES) {
    const expected = particleAt(start, i);
    advance(expected, DT);
    const found = numbersOf(result(i));
    // Rounding decides whether a particle at the very floor bounces.
    if (
      expected.position.y > 1e-6 &&
      numbersOf(expected).some((value, k) => !(Math.abs(value - found[k]) < 1e-5))
    ) {
      throw new WrongResult(`Particle ${i} is wrong.`);
    }
  }
}

async function byHand(trial: Trial, start: Float32Array<ArrayBuffer>): Promise<Timed> {
  const prepare = await rawCuda();
  const raw = trial.own(
    await prepare({
      kernel: particleStep,
      args: [start, { type: 'f32', value: DT }],
      threads: [start.length / WORDS, 1],
      peerBlock: [256, 1],
      output: 0,
    }),
  );
  const timed = looped(raw.launch, raw.finish);
  await timed(1);
  const result = new Float32Array(start.length);
  await raw.read(result);
  judge(start, (i) => particleAt(result, i));
  return timed;
}

export function particles(run: Run): Promise<void> {
  const count = run.small ? SAMPLES : COUNT;
  const shape = { threads: count, device: run.device.id };
  return run.benchmark(`particle step, ${powerOf(count)} records`, async (trial) => {
    const start = random(WORDS * count).map((value, i) => (i % WORDS === 7 ? 0 : value));
    const vector = trial.own(
      Vector.from(Array.from({ length: count }, (_, i) => particleAt(start, i))),
    );
    const step = (): Promise<void> => launch(particleStep, shape, vector, DT);
    await step();
    await vector.read().then((stepped) => judge(start, (i) => stepped[i]));
    await trial.compare({
      ours: pipelined(step),
      peers: [{ name: 'CUDA C', target: 0.95, prepare: () => byHand(trial, start) }],
      work: { bytes: 2 * start.byteLength },
    });
  });
}
