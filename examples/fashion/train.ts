// node dist/cli.js run examples/fashion/train.ts [--data FOLDER] [--epochs N] [--out FOLDER]
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { openGraph, writeSafetensors } from 'superstep/graph';
import {
  compileGraph,
  optimiseGraph,
  selectOutputs,
  trainingGraph,
  type Model,
} from 'superstep/graph/compiler';
import { batches, readExamples, shuffled, USUAL_FOLDER, type Examples } from './data';
import { firstParams, perceptron, PIXELS } from './model';
import { showProgress } from './progress';

const BATCH = 128;
const RATE = 0.002;

async function train(examples: Examples, epochs: number): Promise<Record<string, Float32Array>> {
  const params = firstParams();
  const model = selectOutputs(perceptron(BATCH, params), ['loss']);
  using graph = await openGraph(await compileGraph(trainingGraph(model)));
  console.log(`Training on ${graph.device.id}`);
  const steps = Math.floor(examples.labels.length / BATCH);
  for (let epoch = 1; epoch <= epochs; epoch++) {
    await graph.swap({ 'training.rate': (RATE * (epochs + 1 - epoch)) / epochs });
    let [step, total] = [0, 0];
    for await (const { loss } of graph.stream(
      batches(examples, shuffled(examples.labels.length), BATCH),
    )) {
      total += loss[0];
      showProgress(++step, steps, `epoch ${epoch} of ${epochs}, loss ${(total / step).toFixed(3)}`);
    }
  }
  for (const name in params) params[name] = await graph.read(name);
  return params;
}

/** Writes the binary that classifies one picture, and tests what it wrote. */
async function save(model: Model, path: string, { pixels, labels }: Examples): Promise<void> {
  const binary = await compileGraph(selectOutputs(model, ['shares']));
  writeFileSync(path, binary);
  using graph = await openGraph(binary);
  let right = 0;
  for (const [i, label] of labels.entries()) {
    const { shares } = await graph.tick({ pixels: pixels.subarray(i * PIXELS, (i + 1) * PIXELS) });
    if (shares.indexOf(Math.max(...shares)) === label) right++;
  }
  console.log(
    `${path}: ${binary.length} bytes, test accuracy ${((100 * right) / labels.length).toFixed(2)}%`,
  );
}

async function main(): Promise<void> {
  const { values } = parseArgs({
    options: {
      data: { type: 'string', default: USUAL_FOLDER },
      epochs: { type: 'string', default: '3' },
      out: { type: 'string', default: 'fashion' },
      help: { type: 'boolean' },
    },
  });
  const { data, epochs, out, help } = values;
  if (help) return console.log('Usage: train.ts [--data FOLDER] [--epochs N] [--out FOLDER]');
  if (!/^[1-9]\d*$/.test(epochs))
    throw new Error(`--epochs must be a whole number from 1 up, but is "${epochs}".`);
  const [training, testing] = [readExamples(data, 'train'), readExamples(data, 't10k')];
  if (training.labels.length < BATCH)
    throw new Error(`${data} must have at least ${BATCH} pictures to train on.`);
  mkdirSync(out, { recursive: true });

  const params = await train(training, Number(epochs));
  const model = perceptron(1, params);
  const tensors = Object.entries(model.params).map(([name, shape]) => [
    name,
    { shape, data: params[name] },
  ]);
  writeFileSync(join(out, 'weights.safetensors'), writeSafetensors(Object.fromEntries(tensors)));
  await save(model, join(out, 'model.bin'), testing);

  const samples = batches(training, shuffled(training.labels.length).slice(0, 1000), 1);
  const { model: small, rewrites } = await optimiseGraph(model, { samples, tolerance: 0.005 });
  for (const { kind, nodes, change, applied } of rewrites)
    console.log(
      `${applied ? 'Applied' : 'Refused'}: ${kind} ${nodes}, with a change in loss of ${change.toPrecision(2)}`,
    );
  await save(small, join(out, 'small.bin'), testing);
}

await main().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
