// Random graphs with shared nodes, states and gradients, beside plain JavaScript.
import { agrees, countOf } from '../../fixtures/graph/imported/compare';
import { floats } from '../../fixtures/harness/case';
import { dice } from '../dice';

const MOST_ELEMENTS = 700;

/** Its functions are smooth and bounded, so that finite differences hold and no rounding grows. */
function generate(seed, g) {
  const { below, chance, pick, weighted } = dice(seed);
  const size = () => pick([1, 2, 3, 5, 8, 9, 17, chance(0.2) ? 66 : 4]);
  const [all, states] = [[], []];
  function given(shape) {
    const [name, data] = [`t${all.length}`, floats(countOf(shape), -1, 1 + all.length / 64)];
    const kind = pick(['input', 'param', 'param', 'state']);
    all.push(g[kind](name, shape, kind === 'input' ? undefined : data));
    if (kind === 'state') states.push(all.at(-1));
    return all.at(-1);
  }
  const shaped = (shape) => {
    const found = all.filter((one) => countOf(one.shape) === countOf(shape));
    return found.length > 0 && chance(0.7) ? g.reshape(pick(found), shape) : given(shape);
  };
  const partner = ({ shape }) =>
    chance(0.15)
      ? pick([0.5, -2])
      : shaped(
          shape
            .slice(chance(0.6) ? 0 : below(shape.length + 1))
            .map((one) => (chance(0.2) ? 1 : one)),
        );
  const axisOf = ({ shape }) => below(2 * shape.length) - shape.length;

  given(
    Array.from({ length: 1 + below(3) }, size).map((one, axis) =>
      axis === 2 ? Math.min(one, 2) : Math.min(one, 17),
    ),
  );
  for (let left = 4 + below(14); left > 0; left--) {
    const x = chance(0.6) ? all.at(-1) : pick(all);
    const [rank, count, last] = [x.shape.length, countOf(x.shape), x.shape.at(-1)];
    const columns = Math.min(
      size(),
      Math.floor((MOST_ELEMENTS * last) / count),
      Math.floor(MOST_ELEMENTS / last),
    );
    all.push(
      weighted([
        [5, () => g[pick(['add', 'sub', 'mul'])](...[x, partner(x)][pick(['slice', 'reverse'])]())],
        [1, () => g.div(x, g.add(g.sigmoid(partner(x)), 1))],
        [4, () => g[pick(['tanh', 'sigmoid', 'gelu', 'neg'])](x)],
        [
          2,
          () =>
            g.mean(x, {
              axis: rank > 0 && chance(0.85) ? axisOf(x) : undefined,
              keep: chance(0.5),
            }),
        ],
        [rank > 0, () => g.softmax(x, { axis: axisOf(x) })],
        [
          rank > 0 && 3,
          () => g.div(g.matmul(x, shaped(chance(0.2) ? [last] : [last, columns])), Math.sqrt(last)),
        ],
        [rank === 2, () => g.transpose(x)],
        [rank > 1, () => g.reshape(x, chance(0.5) ? [count] : x.shape.toReversed())],
        [
          rank > 1 && count < 150,
          () =>
            g.tanh(
              g.conv1d(x, shaped([1 + below(2), x.shape.at(-2), Math.min(1 + below(3), last)]), {
                stride: 1 + below(3),
                padding: below(2),
              }),
            ),
        ],
        [rank > 0 && 0.5, () => g.squaredError(x, shaped(x.shape))],
        [rank > 0 && 0.5, () => g.crossEntropy(x, g.softmax(shaped(x.shape)))],
      ]),
    );
  }
  const results = [all.at(-1), pick(all), g.max(g.relu(pick(all)))];
  const small = all.filter(({ shape }) => countOf(shape) <= 20);
  for (let left = small.length > 0 ? below(3) : 0; left > 0; left--)
    results.push(g.grad(g.tanh(results[0]), pick(small)));
  results.forEach((value, i) => g.output(`y${i}`, value));
  for (const state of states)
    g.next(
      state,
      g.reshape(
        pick(all.filter(({ shape }) => countOf(shape) === countOf(state.shape))),
        state.shape,
      ),
    );
}

export const checkGraph = (seed, device, target) =>
  agrees((g) => generate(seed, g), { ticks: 3, fuse: seed % 8 > 0, tolerance: 1e-3 })(
    device,
    target,
  );
