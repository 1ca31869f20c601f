// The Jest transformer: babel-jest with Superstep's plugin, and a cache key that covers imported helpers.
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { version } from '../../../package.json';
import type { ReadModule } from '../../compiler/src/index';
import { checkOptions, type PluginOptions } from '../../compiler/src/options';
import { compileQuietly, readModule } from './file';
import { needsCompiling } from './wanted';
import { readProfile } from './project';

interface Settings {
  config: { rootDir: string; cacheDirectory: string };
  supportsStaticESM?: boolean;
}

interface Transformer {
  canInstrument: boolean;
  getCacheKey(source: string, filename: string, settings: Settings): string;
  process(source: string, filename: string, settings: Settings): { code: string };
}

type Lookup = Parameters<ReadModule>;

const hash = (...parts: unknown[]): string =>
  createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 32);

/** Jest brings it along, though pnpm shows it only to Jest. */
function loadBabelJest(rootDir: string): { createTransformer(options: object): Transformer } {
  for (const chain of [[], ['jest', '@jest/core', 'jest-config']]) {
    try {
      const from = chain.reduce(
        (place, name) => createRequire(place).resolve(name),
        join(rootDir, 'package.json'),
      );
      return createRequire(from)('babel-jest');
    } catch {
      // The next place may have it.
    }
  }
  throw new Error(
    'superstep/jest cannot find babel-jest. Run `npm install --save-dev babel-jest`.',
  );
}

/** The modules that a file's kernels read. Finding out takes a compilation, so the answer is kept. */
function modulesRead(
  source: string,
  filename: string,
  folder: string,
  { offload }: PluginOptions,
): unknown[] {
  const path = join(folder, hash(version, filename, source, offload));
  const answersTo = (lookups: Lookup[]): unknown[] =>
    lookups.map((lookup) => readModule(...lookup));
  try {
    const [lookups, sum] = JSON.parse(readFileSync(path, 'utf8'));
    const answers = answersTo(lookups);
    if (hash(answers) === sum) return answers;
  } catch {
    // Nothing has been kept, or it is damaged.
  }
  const lookups: Lookup[] = [];
  compileQuietly(source, filename, { targets: ['js'], offload }, (...lookup) => {
    lookups.push(lookup);
    return readModule(...lookup);
  });
  const answers = answersTo(lookups);
  try {
    mkdirSync(folder, { recursive: true });
    writeFileSync(path, JSON.stringify([lookups, hash(answers)]));
  } catch {
    // It would only have saved time.
  }
  return answers;
}

function createTransformer(given?: PluginOptions): Transformer {
  const options = checkOptions(given ?? {}, 'the Jest configuration');
  const inner = new Map<boolean, Transformer>();
  const babelFor = ({ config, supportsStaticESM = false }: Settings): Transformer => {
    if (!inner.has(supportsStaticESM)) {
      const toCommonJs = supportsStaticESM
        ? []
        : [require.resolve('@babel/plugin-transform-modules-commonjs')];
      inner.set(
        supportsStaticESM,
        loadBabelJest(config.rootDir).createTransformer({
          presets: [
            [
              require.resolve('@babel/preset-typescript'),
              { allowDeclareFields: true },
              'superstep-typescript',
            ],
          ],
          plugins: [[join(__dirname, 'babel.js'), options], ...toCommonJs],
        }),
      );
    }
    return inner.get(supportsStaticESM)!;
  };
  return {
    canInstrument: true,
    process: (source, filename, settings) => babelFor(settings).process(source, filename, settings),
    getCacheKey(source, filename, settings) {
      const key = babelFor(settings).getCacheKey(source, filename, settings);
      if (!needsCompiling(source, filename, options)) return key;
      return hash(
        key,
        version,
        options,
        options.profile && readProfile(options.profile),
        modulesRead(source, filename, join(settings.config.cacheDirectory, 'superstep'), options),
      );
    },
  };
}

/** Name it `'superstep/jest'` under `transform`. It strips types too. */
export default { createTransformer };
