// The fixtures, after the tools that rewrite or repack a kernel.
import { node } from './support/machine';

const QUICK =
  'blocks/(demo|uniform)|control/statements|functions/|numbers/bigints|records/unions|launch/console|loops/marked|runtime/cores|std/random';

test.each(['swc', 'rewritten', 'prebuilt'])(
  'the fixtures pass by the route "%s"',
  (route) => {
    expect(
      node(['scripts/bundle.mjs', '--route', route, '--files', QUICK], { timeout: 280_000 }),
    ).toMatchObject({ status: 0, stderr: '' });
    const { stdout } = node([`.bundle/fixtures-${route}.cjs`, 'wasm', 'native', 'check']);
    expect(stdout).toMatch(/^(.*: [1-9]\d+ passed, 0 failed\n){3}$/);
  },
  300_000,
);
