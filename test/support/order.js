// Starts the long files first, so that the workers end together. In a fresh clone Jest has no times
// to go by, and takes the size of a file, though some of the longest have three lines.
const { basename } = require('node:path');

// It is Jest's dependency, and not ours.
const { default: Sequencer } = require(
  require.resolve('@jest/test-sequencer', { paths: [require.resolve('jest')] }),
);

/** The second is no user of `apps.ts`, where it would wait for the first to install the tools. */
const FIRST = [
  'package',
  'fixtures-vulkan',
  'bundlers',
  'browser',
  'prebuilt',
  'fixtures-webgpu',
  'page',
  'fuzz',
  'routes',
  'nvrtc',
  'processes',
  'fixtures-opencl',
  'fixtures-native',
  'docs',
  'playground',
  'graph',
  'fixtures-check',
  'loops',
  'examples',
  'spirv',
  'devices',
  'std',
  'demo',
  'fixtures-wasm',
  'runners',
  'recipes',
];

function placeOf({ path }) {
  const place = FIRST.indexOf(basename(path, '.test.ts'));
  return place < 0 ? FIRST.length : place;
}

module.exports = class extends Sequencer {
  sort(tests) {
    return super.sort(tests).sort((a, b) => placeOf(a) - placeOf(b));
  }
};
