// Replay, fusion, a step of training, and memory over many ticks.
import { globalIdx, launch, stats, Vector } from 'superstep';
import { capture, openGraph, type Graph } from 'superstep/graph';
import {
  buildGraph,
  compileGraph,
  selectOutputs,
  trainingGraph,
  type Model,
} from 'superstep/graph/compiler';
import { CLASSES, firstParams, HIDDEN, perceptron, PIXELS } from '../../examples/fashion/model';
import { WrongResult } from '../errors';
import { oneByOne, pipelined, type Timed } from '../measure';
import { pythonPeer } from '../peers/python';
import { random } from '../random';
import type { Run, Trial } from '../run';

const LAUNCHES = 1000;
const BATCH = 128;

function expectNear(actual: number, expected: number, what: string): void {
  if (!(Math.abs(actual - expected) <= 1e-4 * Math.max(Math.abs(expected), 1)))
    throw new WrongResult(`${what} is ${actual}, and JavaScript gives ${expected}`);
}

const open = async (trial: Trial, { device }: Run, model: Model, fuse = true): Promise<Graph> =>
  trial.own(await openGraph(await compileGraph(model, { fuse }), { device }));

/* @kernel */
function advance(from: Float32Array, to: Float32Array): void {
  to[globalIdx.x] = 0.999 * from[globalIdx.x] + 0.001;
}

/** Each launch needs the one before it. */
async function replay(trial: Trial, { device }: Run): Promise<void> {
  const data = random(256);
  const vectors = [data, data].map((one) => trial.own(Vector.from(one)));
  const step = (i: number): Promise<void> =>
    launch(advance, { threads: data.length, device }, vectors[i % 2], vectors[1 - (i % 2)]);
  const all = trial.own(
    await capture(() => void Array.from({ length: LAUNCHES }, (_, i) => step(i))),
  );
  await all.run();
  expectNear((await vectors[0].read())[7], 1 + (data[7] - 1) * 0.999 ** LAUNCHES, 'an element');
  const each =
    (timed: Timed): Timed =>
    async (repeats) => {
      const start = performance.now();
      await timed(repeats);
      return (performance.now() - start) / 1000 / LAUNCHES;
    };
  let count = 0;
  const launches = pipelined(() => step(count++));
  await trial.compare({
    ours: each((times) => all.run({ times })),
    peers: [{ name: 'launch()', prepare: () => each((repeats) => launches(repeats * LAUNCHES)) }],
    rounds: { repeats: 10, rounds: 9 },
    target: device.backend === 'cuda' ? { under: 1e-6 } : undefined,
  });
}

/** Eight operations, which keep a number between 0 and 1. */
const chained = (x: number): number => (Math.max(-((x * 0.9 + 0.3) / 1.5 - 1), 0) + 0.1) * 0.95;

/* @kernel */
function chain(from: Float32Array, to: Float32Array): void {
  to[globalIdx.x] = chained(from[globalIdx.x]);
}

/** The data is a state, so that no copy counts. */
async function fusion(trial: Trial, run: Run, length: number): Promise<void> {
  const data = random(length);
  const model = buildGraph((g) => {
    const x = g.state('x', [length], 0);
    g.next(
      x,
      g.mul(g.add(g.relu(g.neg(g.sub(g.div(g.add(g.mul(x, 0.9), 0.3), 1.5), 1))), 0.1), 0.95),
    );
  });
  const check = (result: Float32Array): void => {
    for (let i = 0; i < length; i += 997) expectNear(result[i], chained(data[i]), `element ${i}`);
  };
  async function ticks(fuse: boolean): Promise<Timed> {
    const graph = await open(trial, run, model, fuse);
    await Promise.all([graph.swap({ x: data }), graph.tick()]);
    check(await graph.read('x'));
    return oneByOne(() => graph.tick());
  }
  async function byHand(): Promise<Timed> {
    const [from, to] = [Vector.from(data), new Vector(Float32Array, length)].map((vector) =>
      trial.own(vector),
    );
    const once = (): Promise<void> =>
      launch(chain, { threads: length, device: run.device }, from, to);
    await once();
    check(await to.read());
    return oneByOne(once);
  }
  await trial.compare({
    ours: await ticks(true),
    peers: [
      { name: 'the unfused graph', target: 5, prepare: () => ticks(false) },
      { name: 'one hand-written kernel', target: 0.9, prepare: byHand },
    ],
  });
}

function plainLoss(
  { w1, w2 }: Record<string, Float32Array>,
  pixels: Float32Array,
  labels: Float32Array,
): number {
  const layer = (x: ArrayLike<number>, weights: Float32Array, width: number): number[] =>
    Array.from({ length: width }, (_, j) =>
      Array.from(x).reduce((sum, value, k) => sum + value * weights[k * width + j], 0),
    );
  const losses = Array.from(labels, (label, i) => {
    const hidden = layer(pixels.subarray(i * PIXELS, (i + 1) * PIXELS), w1, HIDDEN).map((sum) =>
      Math.max(sum / 255, 0),
    );
    const logits = layer(hidden, w2, CLASSES);
    return Math.log(logits.reduce((sum, logit) => sum + Math.exp(logit), 0)) - logits[label];
  });
  return losses.reduce((a, b) => a + b) / labels.length;
}

/** On both sides a step takes its batch from the host, and gives its loss back. */
async function training(trial: Trial, run: Run): Promise<void> {
  const params = firstParams();
  const batch = {
    pixels: random(BATCH * PIXELS).map((x) => 255 * x),
    labels: random(BATCH).map((x) => Math.floor(CLASSES * x)),
  };
  const graph = await open(
    trial,
    run,
    trainingGraph(selectOutputs(perceptron(BATCH, params), ['loss'])),
  );
  const steps = async (count: number): Promise<number> => {
    let last = NaN;
    for await (const { loss } of graph.stream(new Array(count).fill(batch))) last = loss[0];
    return last;
  };
  const first = await steps(1);
  expectNear(first, plainLoss(params, batch.pixels, batch.labels), 'the first loss');
  if (!run.small && !((await steps(50)) < first / 2))
    throw new WrongResult('the loss does not fall');
  await trial.compare({
    ours: async (repeats) => void (await steps(repeats)),
    peers:
      run.device.backend === 'cuda'
        ? [pythonPeer('PyTorch', 'train', [BATCH, PIXELS, HIDDEN, CLASSES], 3)]
        : [],
  });
}

/** The process's memory after all the ticks, over that after the first tenth. */
async function manyTicks(trial: Trial, run: Run, count: number): Promise<void> {
  const model = buildGraph((g) => {
    const total = g.state('total', [], 0);
    g.next(total, g.add(total, g.input('x', [])));
    g.output('total', total);
  });
  const graph = await open(trial, run, model);
  const held = (): number => process.memoryUsage.rss() + stats().liveBytes + stats().pooledBytes;
  function* ones(): Generator<{ x: number }> {
    for (let i = 0; i < count; i++) yield { x: 1 };
  }
  let [ticks, early] = [0, 0];
  for await (const { total } of graph.stream(ones())) {
    if (total[0] !== ticks) throw new WrongResult(`tick ${ticks} gives ${total[0]}`);
    if (++ticks === count / 10) early = held();
  }
  trial.report({ ours: held() / early, unit: 'ratio', target: { atMost: 1.1 } });
}

export async function graphs(run: Run): Promise<void> {
  const [power, ticks] = run.small ? [12, 1000] : [26, 1e6];
  await run.benchmark(`a launch in a replay of ${LAUNCHES}`, (trial) => replay(trial, run));
  await run.benchmark(`8 element-wise nodes, 2^${power}`, (trial) =>
    fusion(trial, run, 2 ** power),
  );
  await run.benchmark(`a step of training, batch ${BATCH}`, (trial) => training(trial, run));
  await run.benchmark(`growth of memory over ${ticks} ticks`, (trial) =>
    manyTicks(trial, run, ticks),
  );
}
