// The manual's set-up for each build tool, on the README's kernel. browser.test.ts runs those of Next.
import { appOf } from '../support/apps';
import { read, recipes, samples } from '../support/docs';

const [imports, ...body] = samples[0].code.split('\n');
const main = `${imports}\nvoid (async () => {${body.join('\n')}})();`;

const SWC = `import { transformFileSync } from '@swc/core';
console.log(transformFileSync(process.cwd() + '/src/main.ts').code);`;
const JEST = `${imports}\ntest('runs', async () => {${body.join('\n')}});`;

const COMMANDS = {
  'vite.config.js': 'vite build --ssr src/main.ts && node dist/main.js',
  'rollup.config.js': 'rollup -c && node dist/main.js',
  'build.js': 'node build.js && node dist/main.js',
  'webpack.config.js': 'webpack && node dist/main.cjs',
  'rspack.config.js': 'rspack build && node dist/main.cjs',
  '.swcrc': 'node swc.js > out.js && node out.js',
  'transform.js': 'node transform.js > out.js && node out.js',
  'babel.config.js': 'babel src/main.ts -o out.js && node out.js',
  'jest.config.js': 'jest',
};

test.each(recipes.filter(({ file }) => file !== 'next.config.js'))(
  'the recipe for $file works',
  ({ file, code }) => {
    const app = appOf([], {
      'package.json': '{ "type": "module" }',
      'tsconfig.json': read('test/apps/project/tsconfig.json').replace(
        '"es2022"]',
        '"es2022", "dom"]',
      ),
      'src/main.ts': main,
      'swc.js': SWC,
      'main.test.ts': JEST,
      [file]: code,
    });
    const output = app.sh(COMMANDS[file]);
    expect(output).toContain('Float32Array(3) [ 12, 24, 36 ]');
    expect(output).not.toMatch(/warn|\(!\)|error/i);
  },
);
