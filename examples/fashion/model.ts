import { buildGraph, type Model } from 'superstep/graph/compiler';

export const PIXELS = 28 * 28;
export const HIDDEN = 256;
export const CLASSES = 10;

/** He's initialisation, in its uniform form. */
const randomWeights = (inputs: number, outputs: number): Float32Array =>
  Float32Array.from(
    { length: inputs * outputs },
    () => (2 * Math.random() - 1) * Math.sqrt(6 / inputs),
  );

export const firstParams = (): Record<string, Float32Array> => ({
  w1: randomWeights(PIXELS, HIDDEN),
  b1: new Float32Array(HIDDEN),
  w2: randomWeights(HIDDEN, CLASSES),
  b2: new Float32Array(CLASSES),
});

/** A perceptron with one hidden layer. Its pixels go from 0 to 255. */
export const perceptron = (
  batch: number,
  { w1, b1, w2, b2 }: Record<string, Float32Array>,
): Model =>
  buildGraph((g) => {
    const sums = g.div(
      g.matmul(g.input('pixels', [batch, PIXELS]), g.param('w1', [PIXELS, HIDDEN], w1)),
      255,
    );
    const hidden = g.name('hidden', g.relu(g.add(sums, g.param('b1', [HIDDEN], b1))));
    const logits = g.name(
      'logits',
      g.add(g.matmul(hidden, g.param('w2', [HIDDEN, CLASSES], w2)), g.param('b2', [CLASSES], b2)),
    );
    g.output('shares', g.softmax(logits));
    g.output('loss', g.crossEntropy(logits, g.input('labels', [batch])));
  });
