// The `check` device in a debugger and in a bundle. Its findings are in fixtures/threads/findings.ts.
import { join } from 'node:path';
import { transformSync } from '@babel/core';
import { buildSync } from 'esbuild';
import { app, root } from './support/machine';

const KERNEL = `import { globalIdx, launch } from 'superstep';
import { halve } from './helper';
/* @kernel */
function k(x: Float32Array) {
  const i = globalIdx.x;
  x[i] = halve(x[i]);
}
export const done = launch(k, { threads: 2, device: 'check' }, Float32Array.of(8, 6));`;

const HELPER = `/* @device */
export function halve(value: number) {
  const half = value / 2;
  debugger;
  return half;
}`;

test('a debugger stops in the TypeScript, and sees its variables', () => {
  const { stdout, stderr } = app({
    'kernel.ts': KERNEL,
    'helper.ts': HELPER,
    'main.cjs': `const session = new (require('node:inspector').Session)();
      const { findSourceMap } = require('node:module');
      session.connect();
      session.post('Debugger.enable');
      session.on('Debugger.paused', ({ params: { callFrames: [{ callFrameId, location }] } }) => {
        const { originalSource, originalLine } = findSourceMap(require.resolve('./kernel.ts')).findEntry(location.lineNumber, location.columnNumber);
        session.post('Debugger.evaluateOnCallFrame', { callFrameId, expression: '[i, half].join()' }, (_, { result }) =>
          console.log(originalSource.split('/').pop(), originalLine + 1, result.value));
        session.post('Debugger.resume');
      });
      require('./kernel.ts');`,
  }).superstep('run', 'main.cjs');
  expect(stderr + stdout).toBe('helper.ts 4 0,4\nhelper.ts 4 1,3\n');
});

test.each(['browser', 'node'])(
  'a production bundle for %s holds none of its bookkeeping',
  (platform) => {
    const bundleFor = (envName) => {
      const { cwd } = app({ 'helper.ts': HELPER });
      const plugins = [join(root, 'dist/babel.js')];
      const { code } = transformSync(KERNEL, {
        filename: join(cwd, 'main.ts'),
        configFile: false,
        envName,
        presets: ['@babel/preset-typescript'],
        plugins,
      });
      const define = { 'process.env.NODE_ENV': JSON.stringify(envName) };
      const options = {
        stdin: { contents: code, resolveDir: cwd },
        bundle: true,
        platform,
        define,
        external: ['koffi', 'webgpu'],
        write: false,
        logLevel: 'error',
      };
      return buildSync(options).outputFiles[0].text;
    };
    const traces = (text) =>
      [/ss_probe/, /data race/, /digits are lost/].map((pattern) => pattern.test(text));
    expect(traces(bundleFor('development'))).toEqual([true, true, true]);
    expect(traces(bundleFor('production'))).toEqual([false, false, false]);
  },
);
