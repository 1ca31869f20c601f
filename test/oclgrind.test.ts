// Oclgrind interprets OpenCL, and logs races, stray accesses and barriers that threads miss.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { app, folderWith, node, OCLGRIND, testWith } from './support/machine';

function underOclgrind(args) {
  const log = join(folderWith({}), 'oclgrind.log');
  const env = {
    ...process.env,
    SUPERSTEP_OPENCL: OCLGRIND,
    OCLGRIND_DATA_RACES: '1',
    OCLGRIND_LOG: log,
    // As much as NVIDIA's, which the largest tiles need.
    OCLGRIND_LOCAL_MEM_SIZE: '49152',
    // Its interpreter lacks some of the intrinsics that its optimiser makes.
    OCLGRIND_BUILD_OPTIONS: '-cl-opt-disable',
  };
  const { stdout, stderr } = node(args, { env, timeout: 500_000 });
  return { output: stdout + stderr, log: existsSync(log) ? readFileSync(log, 'utf8') : '' };
}

const WITH_BARRIERS = '^(blocks/|threads/(atomics|warps)|records/buffers|arrays/narrow: shared)';

testWith('oclgrind')(
  'the fixtures with barriers and atomics give it nothing to log',
  () => {
    expect(underOclgrind(['.bundle/fixtures.cjs', 'opencl', '--filter', WITH_BARRIERS])).toEqual({
      output: expect.stringMatching(/^opencl:0.0 \(Oclgrind.*: [1-9]\d+ passed, 0 failed\n$/),
      log: '',
    });
  },
  500_000,
);

/** It would take a minute over the long rows. */
const SCHEDULED = '^schedules/(?!cpu|launches|.*a long )';

testWith('oclgrind')(
  'nor do the schedules',
  () => {
    expect(underOclgrind(['.bundle/fixtures.cjs', 'opencl', '--filter', SCHEDULED])).toEqual({
      output: expect.stringMatching(/^opencl:0.0 \(Oclgrind.*: [1-9]\d+ passed, 0 failed\n$/),
      log: '',
    });
  },
  500_000,
);

testWith('oclgrind')('it does log a race', () => {
  const source = `import { launch, shared, threadIdx } from 'superstep';
    /* @kernel block=2 */ function k(o: Int32Array) { const s = shared(Int32Array, 2); s[threadIdx.x] = 1; o[threadIdx.x] = s[o[threadIdx.x]]; }
    launch(k, { threads: 2, device: 'opencl' }, new Int32Array(2));`;
  expect(
    underOclgrind(['dist/cli.js', 'run', join(app({ 'main.ts': source }).cwd, 'main.ts')]).log,
  ).toMatch(/data race/);
});
