// The cost model, on described GPUs and with given times: no machine has both kinds of card.
import { configure } from '../src/config';
import { prefer } from '../src/devices';
import { Chooser } from '../src/loops/choice';
import { estimateMs } from '../src/loops/estimates';
import { msPerOperation } from '../src/loops/figures';
import { eagerly } from '../src/steps';

const gpuWith = (doubleSlowdown) => ({
  device: { id: 'cuda:0', backend: 'cuda', name: 'A card', kind: 'discrete', features: ['f64'] },
  target: 'cuda',
  limits: { arrays: 8 },
  doubleSlowdown,
  openNow() {},
});

const jobOf = (features, threads = 1e6) => ({
  spec: {},
  version: { artifacts: [{ features, params: [], variants: { general: {} }, cuda: 'source' }] },
  trial: {
    elements: 0,
    visits: 0,
    conversions: 0,
    work: 1e11,
    mirrors: { all: new Map() },
    launches: [{ kernel: 0, times: 1, threads, work: 1e11 }],
  },
});

test('doubles cost what the driver says, or else what they do on a consumer card', () => {
  const ms = (slowdown, features = ['f64']) => estimateMs(gpuWith(slowdown), jobOf(features));
  expect(ms(64) / ms(2)).toBeCloseTo(16, 1);
  expect(ms(undefined)).toBe(ms(32));
  expect(ms(64, [])).toBe(ms(2, []));
});

/** Where each of 40 calls runs, if the original takes a third of a consumer card's time. */
function placesWith(told, actual) {
  configure({ disable: ['vulkan', 'opencl', 'wasm', 'native'], cacheDir: false });
  prefer(gpuWith(told));
  const [chooser, job] = [new Chooser(), jobOf(['f64'])];
  const size = chooser.sizeFor(1);
  const times = {
    original: estimateMs(gpuWith(32), job) / 3,
    'cuda:0': estimateMs(gpuWith(actual), job),
  };
  chooser.learn({ name: 'original', modelMs: 1e11 * msPerOperation() }, times.original, job, size);
  return Array.from({ length: 40 }, () => {
    const [option] = eagerly(chooser.weigh(job, size));
    chooser.learn(option, times[option.name], job, size);
    return option.name;
  });
}

test.each([
  ['known to be slow is never tried', 64, 64, [0, 0]],
  ['unknown and slow is tried, and left', undefined, 64, [1, 2]],
  ['unknown and quick is tried, and kept', undefined, 2, [25, 39]],
  ['said to be quick, but slow, is left', 2, 64, [1, 4]],
])('a GPU whose doubles are %s', (_, told, actual, [least, most]) => {
  const { length } = placesWith(told, actual).filter((name) => name === 'cuda:0');
  expect(length).toBeGreaterThanOrEqual(least);
  expect(length).toBeLessThanOrEqual(most);
});
