import { launch, Vector, type Device } from 'superstep';
import { race, timeOurs, type Report } from '../measure';
import { advance, particleStep, type Particle } from '../particles';
import { rawCuda } from '../peers/cuda';
import { random } from '../problems';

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
function judge(who: string, start: Float32Array, result: (i: number) => Particle): void {
  for (let i = 0; i < COUNT; i += COUNT / SAMPLES) {
    const expected = particleAt(start, i);
    advance(expected, DT);
    const found = numbersOf(result(i));
    // Rounding decides whether a particle at the very floor bounces.
    if (
      expected.position.y > 1e-6 &&
      numbersOf(expected).some((value, k) => !(Math.abs(value - found[k]) < 1e-5))
    ) {
      throw new Error(`${who} gets particle ${i} wrong.`);
    }
  }
}

export async function particles({ id: device }: Device, report: Report): Promise<void> {
  const start = random(WORDS * COUNT).map((value, i) => (i % WORDS === 7 ? 0 : value));
  const vector = Vector.from(Array.from({ length: COUNT }, (_, i) => particleAt(start, i)));
  const step = (): Promise<void> => launch(particleStep, { threads: COUNT, device }, vector, DT);
  await step();
  await vector.read().then((stepped) => judge('Superstep', start, (i) => stepped[i]));

  const prepare = await rawCuda();
  const raw = await prepare({
    kernel: particleStep,
    args: [start, { type: 'f32', value: DT }],
    threads: [COUNT, 1],
    peerBlock: [256, 1],
    output: 0,
  });
  const timed = (repeats: number): Promise<void> => {
    for (let i = 0; i < repeats; i++) raw.launch();
    return raw.finish();
  };
  await timed(1);
  const result = new Float32Array(start.length);
  await raw.read(result);
  judge('The peer', start, (i) => particleAt(result, i));

  const [ours, theirs] = await race([timeOurs({ launch: step, free() {} }), timed]);
  vector.dispose();
  raw.free();
  report({
    benchmark: 'particle step, 2^22 records, CUDA',
    peer: 'CUDA C',
    ours,
    theirs,
    target: '0.95',
  });
}
