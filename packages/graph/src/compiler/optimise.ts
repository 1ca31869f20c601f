// Makes a model smaller and quicker, for as long as its measured loss allows.
import type { DeviceChoice } from 'superstep';
import * as forGraph from 'superstep/internal';
import { openGraph } from 'superstep/graph';
import { checkKeys, invalidArgument } from '../errors';
import { countOf, type TensorData, type Tensors } from '../tensors';
import { compileGraph } from './compile';
import { describe, mergesIn } from './merges';
import { definitionOf, type Model } from './model';
import { checkNames, quantisable, quantiseGraph, rewritten } from './rewrites';

/** What `optimiseGraph` measures on, and how much change it allows. */
export interface OptimiseOptions {
  /** The inputs of some ticks, which run in this order from the first states. */
  samples: Iterable<Record<string, TensorData>> | AsyncIterable<Record<string, TensorData>>;
  /** The change in loss stays below this, for all rewrites together. */
  tolerance: number;
  /**
   * The output whose mean is the loss. The default is `loss`. If there is no such output, the change is the mean squared
   * difference from the outputs of the model as it was given.
   */
  loss?: string;
  device?: DeviceChoice | undefined;
}

/** A rewrite that was tried. */
export interface Rewrite {
  kind: 'merge' | 'quantise';
  /** The names of the nodes. */
  nodes: string;
  /** From the model as it was given, with the earlier rewrites that were applied. */
  change: number;
  applied: boolean;
}

const meanOf = (terms: number[]): number => terms.reduce((a, b) => a + b, 0) / terms.length;

function changeBetween(before: Tensors[], after: Tensors[], loss?: string): number {
  const gaps = (name: string, of: (gap: number) => number): number =>
    meanOf(
      before.map(
        (tick, i) =>
          tick[name].reduce((sum, value, k) => sum + of(after[i][name][k] - value), 0) /
          tick[name].length,
      ),
    );
  return loss
    ? Math.abs(gaps(loss, (gap) => gap))
    : meanOf(Object.keys(before[0]).map((name) => gaps(name, (gap) => gap * gap)));
}

/** Merges linear nodes, and then puts params in 8 bits, from the largest. Each rewrite is measured, and kept only if it is within the tolerance. */
export async function optimiseGraph(
  given: Model,
  options: OptimiseOptions,
): Promise<{ model: Model; rewrites: Rewrite[] }> {
  definitionOf(given);
  checkKeys(options, ['samples', 'tolerance', 'loss', 'device'], 'optimiseGraph()');
  const { tolerance, device, loss = 'loss' in given.outputs ? 'loss' : undefined } = options;
  if (typeof tolerance !== 'number' || !(tolerance >= 0))
    throw invalidArgument(
      `tolerance must be a number from 0 up, but is ${forGraph.show(tolerance)}.`,
    );
  if (loss !== undefined) checkNames([loss], given.outputs, 'output');
  if (Object.keys(given.outputs).length === 0)
    throw invalidArgument('The model has no output to measure.');
  const samples: Record<string, TensorData>[] = [];
  if (Symbol.iterator in Object(options.samples) || Symbol.asyncIterator in Object(options.samples))
    for await (const sample of options.samples) samples.push(structuredClone(sample));
  if (samples.length === 0)
    throw invalidArgument('samples must give the inputs of at least one tick.');

  const adapter = await forGraph.adapterOf(device);
  async function run(model: Model): Promise<Tensors[]> {
    const graph = await openGraph(
      await compileGraph(model, { targets: [adapter.target], spare: false }),
      { device: adapter.device.id },
    );
    const results: Tensors[] = [];
    try {
      for await (const outputs of graph.stream(samples))
        results.push(loss ? { [loss]: outputs[loss] } : outputs);
    } finally {
      graph.dispose();
    }
    return results;
  }

  const original = await run(given);
  if (Number.isNaN(changeBetween(original, original, loss)))
    throw invalidArgument(
      'The model gives NaN or an infinity on these samples, so no change can be measured.',
    );
  const rewrites: Rewrite[] = [];
  let model = given;
  async function attempt(kind: Rewrite['kind'], nodes: string, candidate: Model): Promise<boolean> {
    const change = changeBetween(original, await run(candidate), loss);
    rewrites.push({ kind, nodes, change, applied: change < tolerance });
    if (change < tolerance) model = candidate;
    return change < tolerance;
  }

  // A merge may make way for another, so the search starts again. Those that were refused come first in it.
  for (let refused = 0, merge; (merge = mergesIn(definitionOf(model))[refused]);)
    if (!(await attempt('merge', describe(merge), rewritten(model, merge.replace)))) refused++;
  const params = [...quantisable(definitionOf(model)).keys()].sort(
    (a, b) => countOf(b.shape) - countOf(a.shape),
  );
  for (const { name } of params) await attempt('quantise', name!, quantiseGraph(model, [name!]));
  return { model, rewrites };
}
