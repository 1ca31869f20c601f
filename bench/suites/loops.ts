// Loops under `offload: 'auto'`, beside the same code as it is written. Copies count.
import { configure } from 'superstep';
import * as offloaded from '../loops';
import * as plainLoops from '../loops?plain';
import { looped, type Timed } from '../measure';
import { ALGORITHMS, arraysFor } from '../polybench/index';
import * as plainPolybench from '../polybench/index?plain';
import { random } from '../random';
import type { Run } from '../run';
import { WrongResult } from '../errors';

const PLAIN = 'as written';
/** Two short calls of the very same code differ by up to a third, so those are repeated for this long. */
const LEAST_SECONDS = 1;
const MOST_CALLS = 30;

function expectClose(ours: ArrayLike<number>, theirs: ArrayLike<number>, tolerance: number): void {
  for (let i = 0; i < theirs.length; i++) {
    if (Object.is(ours[i], theirs[i]) || (tolerance && Math.abs(ours[i] - theirs[i]) <= tolerance))
      continue;
    throw new WrongResult(`element ${i} is ${ours[i]}, and JavaScript gives ${theirs[i]}`);
  }
}

/** The cost model then chooses between this device and the loop as it is written. */
async function onDevice(run: Run, body: () => Promise<void>): Promise<void> {
  configure({ device: run.device });
  await body().finally(() => configure({ device: undefined }));
}

/** Most calls take seconds as they are written, so each side has short ones to warm up. They then take turns, and the best counts. */
export function polybench(run: Run): Promise<void> {
  return onDevice(run, async () => {
    const plain = (plainPolybench as { ALGORITHMS: typeof ALGORITHMS }).ALGORITHMS;
    const logs: number[] = [];
    for (const [name, algorithm] of Object.entries(ALGORITHMS)) {
      await run.benchmark(name, async (trial) => {
        const n = run.small ? 24 : algorithm.size;
        const given = arraysFor(algorithm, n, Math.random);
        const warm = Math.ceil(n / 4);
        const sides = [algorithm, plain[name]].map(({ run: call }) => {
          for (let i = 0; i < 3; i++)
            call(warm, ...(arraysFor(algorithm, warm, Math.random) as never[]));
          return { call, best: Infinity, arrays: given };
        });
        for (
          let round = 0;
          round < 2 || (!run.small && round < MOST_CALLS && round * sides[1].best < LEAST_SECONDS);
          round++
        )
          for (const side of sides) {
            side.arrays = given.map((array) => array.slice());
            const start = performance.now();
            side.call(n, ...(side.arrays as never[]));
            side.best = Math.min(side.best, (performance.now() - start) / 1000);
          }
        const [{ best: ours, arrays: results }, { best: theirs, arrays: expected }] = sides;
        results.forEach((array, i) => expectClose(array, expected[i], 0));
        trial.report({ ours, theirs, peer: PLAIN, target: { speed: 0.95 } });
        if (!algorithm.serial) logs.push(Math.log(ours), Math.log(theirs));
      });
    }
    await run.benchmark('geometric mean of those with a parallel loop', async (trial) => {
      const [ours, theirs] = [0, 1].map((side) =>
        Math.exp(
          logs.filter((_, i) => i % 2 === side).reduce((a, b) => a + b, 0) / (logs.length / 2),
        ),
      );
      if (logs.length > 0)
        trial.report({
          ours,
          theirs,
          peer: PLAIN,
          target: { speed: run.device.kind === 'cpu' ? 2.5 : 120 },
        });
    });
  });
}

export function loopSizes(run: Run): Promise<void> {
  return onDevice(run, async () => {
    const most = run.small ? 4 : 8;
    for (const [name, ours] of Object.entries(offloaded)) {
      for (let power = 2; power <= most; power++) {
        await run.benchmark(`${name}, 10^${power}`, async (trial) => {
          const n = 10 ** power;
          const [x, y, expected] = [random(n), new Float32Array(n), new Float32Array(n)];
          const plain = (plainLoops as typeof offloaded)[name as 'add'];
          const prepare = (): Timed => looped(() => plain(n, x, expected));
          await trial.compare({
            ours: looped(() => ours(n, x, y)),
            peers: [{ name: PLAIN, target: 0.9, prepare }],
          });
          plain(n, x, expected);
          expectClose(y, expected, name === 'wave' ? 1e-7 : 0);
        });
      }
    }
  });
}
