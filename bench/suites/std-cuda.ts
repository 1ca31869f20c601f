// The library on CUDA, beside NVIDIA's own libraries.
import { globalIdx, launch, Vector } from 'superstep';
import { totals } from '../../runtime/src/stats';
import { oneByOne, pipelined, type Timed } from '../measure';
import { pythonPeer } from '../peers/python';
import { rawDeviceCopy } from '../peers/transfers';
import { powerOf } from '../problems';
import type { Target } from '../results';
import type { Run, Trial } from '../run';
import { matmulTolerance } from '../std/judges';
import * as operations from '../std/operations';

const FULL = {
  length: 2 ** 28,
  keys: 2 ** 26,
  side: 16384,
  softmax: [
    [16384, 4096],
    [65536, 1024],
  ],
  matrix: 4096,
};
const SMALL = { length: 2 ** 18, keys: 2 ** 16, side: 512, softmax: [[64, 1024]], matrix: 128 };
const BINS = 256;
const MATMUL_TARGETS = [
  ['f32', 0.85],
  ['f16', 0.5],
  ['f64', undefined],
] as const;

/* @kernel */
function copy(from: Uint32Array, to: Uint32Array): void {
  to[globalIdx.x] = from[globalIdx.x];
}

async function sums(run: Run, length: number): Promise<void> {
  for (const isAwaited of [true, false]) {
    const name = `sum, ${powerOf(length)} f32${isAwaited ? '' : ', pipelined'}`;
    await run.benchmark(name, async (trial) =>
      trial.compare({
        ours: (isAwaited ? oneByOne : pipelined)(
          await operations.sum(trial, run.device.id, length),
        ),
        peers: (['CuPy', 'PyTorch'] as const).map((peer) =>
          pythonPeer(peer, 'sum', [length, isAwaited], isAwaited ? 1 : undefined),
        ),
        work: { bytes: 4 * length },
      }),
    );
  }
}

async function sortFreshKeys(trial: Trial, device: string, length: number): Promise<void> {
  const { call, keys, data } = await operations.sort(trial, device, length);
  const fresh = trial.own(Vector.from(data));
  await trial.compare({
    async ours() {
      await launch(copy, { threads: length, device }, fresh, keys);
      const start = performance.now();
      await call();
      return (performance.now() - start) / 1000;
    },
    peers: [pythonPeer('CuPy', 'sort', [length], 0.8)],
    rounds: { repeats: 1, rounds: 21 },
  });
}

/** The most device memory that a call holds beyond its arguments. */
async function scratchBytes(call: operations.Call): Promise<number> {
  // Earlier calls give their memory back a little after they resolve.
  await new Promise((resolve) => setTimeout(resolve, 20));
  const before = totals.liveBytes;
  let [live, peak] = [before, before];
  // Polling `stats()` would miss memory that is taken and given back within one turn.
  Object.defineProperty(totals, 'liveBytes', {
    get: () => live,
    set: (bytes) => (peak = Math.max(peak, (live = bytes))),
  });
  try {
    await call();
  } finally {
    Object.defineProperty(totals, 'liveBytes', { value: live, writable: true });
  }
  return peak - before;
}

async function scratch(run: Run, length: number, keys: number): Promise<void> {
  const { id } = run.device;
  const rows: [string, number, Target, (trial: Trial) => Promise<operations.Call>][] = [
    ['sum', length, { under: 0.01 }, (trial) => operations.sum(trial, id, length)],
    ['scan', length, { under: 0.01 }, (trial) => operations.scan(trial, id, length)],
    ['sort', keys, { atMost: 1 }, async (trial) => (await operations.sort(trial, id, keys)).call],
  ];
  for (const [name, count, target, prepare] of rows) {
    await run.benchmark(`scratch memory of ${name}, ${powerOf(count)}`, async (trial) => {
      const bytes = await scratchBytes(await prepare(trial));
      trial.report({ ours: bytes / (4 * count), unit: 'share of input', target });
    });
  }
}

export async function stdOnCuda(run: Run): Promise<void> {
  const { id } = run.device;
  const { length, keys, side, softmax, matrix: n } = run.small ? SMALL : FULL;
  await sums(run, length);
  await run.benchmark(`scan, ${powerOf(length)} f32`, async (trial) =>
    trial.compare({
      ours: pipelined(await operations.scan(trial, id, length)),
      peers: [pythonPeer('PyTorch', 'scan', [length], 1)],
      work: { bytes: 8 * length },
    }),
  );
  await run.benchmark(`sort, ${powerOf(keys)} u32`, (trial) => sortFreshKeys(trial, id, keys));
  await run.benchmark(`transpose, ${side}² f32`, async (trial) => {
    const prepare = async (): Promise<Timed> =>
      trial.own(await rawDeviceCopy(id, 4 * side * side)).timed;
    await trial.compare({
      ours: pipelined(await operations.transpose(trial, id, side)),
      peers: [{ name: 'cuMemcpyDtoDAsync', target: 0.85, prepare }],
      work: { bytes: 8 * side * side },
    });
  });
  for (const [rows, columns] of softmax) {
    await run.benchmark(`softmax, ${rows}×${columns} f32`, async (trial) =>
      trial.compare({
        ours: pipelined(await operations.softmax(trial, id, rows, columns)),
        peers: [pythonPeer('PyTorch', 'softmax', [rows, columns], 1)],
        work: { bytes: 8 * rows * columns },
      }),
    );
  }
  await run.benchmark(`histogram, ${powerOf(keys)} f32, ${BINS} bins`, async (trial) =>
    trial.compare({
      ours: pipelined(await operations.histogram(trial, id, keys, BINS)),
      peers: [pythonPeer('PyTorch', 'histogram', [keys, BINS], 1)],
      work: { bytes: 4 * keys },
    }),
  );
  for (const [precision, target] of MATMUL_TARGETS) {
    const peer = pythonPeer(
      'PyTorch',
      'matmul',
      [n, precision, matmulTolerance(precision, n)],
      target,
    );
    await run.benchmark(`matmul, ${n} ${precision}`, async (trial) =>
      trial.compare({
        ours: pipelined(await operations.matmul(trial, id, n, precision)),
        peers: [{ ...peer, name: 'cuBLAS (PyTorch)' }],
        work: { flops: 2 * n ** 3 },
      }),
    );
  }
  await scratch(run, length, keys);
}
