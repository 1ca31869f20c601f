// The Jest transformer: babel-jest with Superstep's plugin, and a cache key that covers imported helpers.
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import {
  checkOptions,
  forEnvironment,
  type PluginOptions,
  type ReadModule,
} from '@superstep/compiler';
import { version } from '../../../package.json';
import {
  compileFile,
  compileQuietly,
  isTypeScript,
  readModule,
  succeeded,
  withInlineMap,
} from './file';
import { needsCompiling } from './wanted';
import { isProduction, readProfile } from './project';
import { beyondBabel } from './typescript/babel';
import { tsconfigOf } from './typescript/tsconfig';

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
  const inner = new Map<string, Transformer>();
  /** With no `typescript`, the file is JavaScript by now, and its kernels are compiled. */
  const babelFor = (
    { config, supportsStaticESM = false }: Settings,
    typescript?: { onlyRemoveTypeImports: boolean },
  ): Transformer => {
    const key = JSON.stringify([supportsStaticESM, typescript]);
    if (!inner.has(key)) {
      const toCommonJs = supportsStaticESM
        ? []
        : [require.resolve('@babel/plugin-transform-modules-commonjs')];
      const preset = [
        require.resolve('@babel/preset-typescript'),
        { allowDeclareFields: true, ...typescript },
        'superstep-typescript',
      ];
      const babel = typescript
        ? { presets: [preset], plugins: [[join(__dirname, 'babel.js'), options], ...toCommonJs] }
        : { plugins: toCommonJs };
      inner.set(key, loadBabelJest(config.rootDir).createTransformer(babel));
    }
    return inner.get(key)!;
  };
  const withKernels = (source: string, filename: string): string => {
    if (!needsCompiling(source, filename, options)) return source;
    const settings = forEnvironment(options, { production: isProduction() });
    return withInlineMap(succeeded(compileFile(source, filename, settings)));
  };
  return {
    canInstrument: true,
    process(source, filename, settings) {
      const tsconfig = isTypeScript(filename) ? tsconfigOf(filename) : undefined;
      const own = beyondBabel({ code: source, filename, tsconfig });
      if (own)
        return babelFor(settings).process(
          own.emit(withKernels(source, filename)),
          filename,
          settings,
        );
      const onlyRemoveTypeImports = !!tsconfig?.config.compilerOptions?.verbatimModuleSyntax;
      return babelFor(settings, { onlyRemoveTypeImports }).process(source, filename, settings);
    },
    getCacheKey(source, filename, settings) {
      const tsconfig = isTypeScript(filename) ? tsconfigOf(filename) : undefined;
      const own = beyondBabel({ code: source, filename, tsconfig });
      const key = hash(
        babelFor(settings).getCacheKey(source, filename, settings),
        version,
        tsconfig,
        // What the checker adds comes from other files.
        own?.need === 'checker' && own.emit(source),
      );
      if (!needsCompiling(source, filename, options)) return key;
      return hash(
        key,
        options,
        options.profile && readProfile(options.profile),
        modulesRead(source, filename, join(settings.config.cacheDirectory, 'superstep'), options),
      );
    },
  };
}

/** Name it `'superstep/jest'` under `transform`. It strips types too. */
export default { createTransformer };
