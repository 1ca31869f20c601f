// Starts the long files first, so that the workers end together. In a fresh clone Jest has no times
// to go by, and takes the size of a file, though some of the longest have three lines.
const { basename } = require('node:path');

// It is Jest's dependency, and not ours.
const { default: Sequencer } = require(
  require.resolve('@jest/test-sequencer', { paths: [require.resolve('jest')] }),
);

/** The first three need different things: the tools, the bundled fixtures, and neither. */
const FIRST = [
  'package',
  'fixtures-vulkan',
  'nvrtc',
  'fixtures-opencl',
  'bundlers',
  'browser',
  'prebuilt',
  'fixtures-webgpu',
  'page',
  'fuzz',
  'routes',
  'fixtures-deno',
  'processes',
  'fixtures-native',
  'docs',
  'playground',
  'graph',
  'fixtures-check',
  'loops',
  'examples',
  'spirv',
  'tsconfig',
  'bench',
  'devices',
  'std',
  'demo',
  'fixtures-wasm',
  'runners',
  'recipes',
  'linked',
  'modules',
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
