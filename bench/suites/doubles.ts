// Doubles that a GPU does in 32-bit integers, beside the CPU's own.
import { globalIdx, launch, Vector } from 'superstep';
import { WrongResult } from '../errors';
import { pipelined, type Timed } from '../measure';
import { powerOf } from '../problems';
import { random } from '../random';
import type { Run } from '../run';

const TERMS = 256;
const SAMPLES = 64;

/* @kernel */
function polynomial(factors: Float64Array, x: Float64Array, y: Float64Array): void {
  const at = x[globalIdx.x];
  let sum = 0;
  for (let k = 0; k < factors.length; k++) sum = sum * at + factors[k];
  y[globalIdx.x] = sum;
}

/** From -1 to 1, with all 53 bits in use. */
const doubles = (length: number): Float64Array<ArrayBuffer> =>
  Float64Array.from(random(length, -1), (x) => x * (1 - Math.random() / 1024));

export function doublesInSoftware(run: Run): Promise<void> {
  const length = run.small ? 2 ** 10 : 2 ** 22;
  return run.benchmark(
    `multiply and add of doubles, ${powerOf(length)} × ${TERMS}`,
    async (trial) => {
      const [factors, x] = [doubles(TERMS), doubles(length)];
      async function prepare(device: string): Promise<Timed> {
        const [a, b, y] = [factors, x, new Float64Array(length)].map((data) =>
          trial.own(Vector.from(data)),
        );
        const start = (): Promise<void> => launch(polynomial, { threads: length, device }, a, b, y);
        await start();
        const result = await y.read();
        for (let i = 0; i < length; i += length / SAMPLES) {
          const expected = factors.reduce((sum, factor) => sum * x[i] + factor, 0);
          if (!(Math.abs(result[i] - expected) < 1e-12))
            throw new WrongResult(`It gives ${result[i]} for ${expected}.`);
        }
        return pipelined(start);
      }
      await trial.compare({
        ours: await prepare(run.device.id),
        peers: [{ name: 'wasm on every core', target: 5, prepare: () => prepare('wasm') }],
        work: { flops: 2 * TERMS * length },
      });
    },
  );
}
