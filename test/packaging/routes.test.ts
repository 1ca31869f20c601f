// The fixtures, after the tools that rewrite or repack a kernel.
import { join } from 'node:path';
import { node, root, THOROUGH } from '../support/machine';

const FILES = [
  'blocks/uniform|functions/modules|launch/console|runtime/cores',
  ...(THOROUGH
    ? ['control/|functions/|records/unions|blocks/demo|numbers/bigints|loops/marked|std/random']
    : []),
].join('|');

test.each(['swc', ...(THOROUGH ? ['rewritten', 'prebuilt'] : [])])(
  'the fixtures pass by the route "%s"',
  (route) => {
    expect(
      node(['scripts/bundle.mjs', '--route', route, '--files', FILES], { timeout: 280_000 }),
    ).toMatchObject({ status: 0, stderr: '' });
    const { stdout } = node([
      join(root, `.bundle/fixtures-${route}.cjs`),
      'wasm',
      'native',
      'check',
    ]);
    expect(stdout).toMatch(/^(.*: [1-9]\d+ passed, 0 failed\n){3}$/);
  },
  300_000,
);
