// Turns TypeScript into the JavaScript that `tsc` would make of it. esbuild is many times quicker,
// so TypeScript itself is loaded only for a file on which the two would differ.
import type { TransformOptions, TransformResult } from 'esbuild';
import type { TsConfigJson } from 'get-tsconfig';
import { esbuild, isTypeScript } from '../file';
import { importsOtherwise, needOf, type Need } from './differences';
import type { Tsconfig } from './tsconfig';

// eslint-disable-next-line @typescript-eslint/no-require-imports
export const tsc = (): typeof import('./tsc') => require('./tsc');

/** The options that change what a file does, with their defaults filled in. */
export type Meaning = Pick<
  TsConfigJson.CompilerOptions,
  | 'alwaysStrict'
  | 'experimentalDecorators'
  | 'importsNotUsedAsValues'
  | 'jsxFactory'
  | 'jsxFragmentFactory'
  | 'jsxImportSource'
  | 'preserveValueImports'
  | 'useDefineForClassFields'
  | 'verbatimModuleSyntax'
> & { jsx: 'react' | 'react-jsx' | 'react-jsxdev' };

export interface Script {
  /** With its kernels compiled, and perhaps an inline source map. */
  code: string;
  filename: string;
  tsconfig: Tsconfig | undefined;
}

export const hasModuleSyntax = (code: string): boolean =>
  /^\s*(import|export)\b(?!\s*[(=]|\s+\w+\s*=\s*require\b)/m.test(code);

/** CommonJS has no `import.meta`. */
export const metaInCommonJs = (code: string): TransformOptions =>
  code.includes('import.meta')
    ? {
        banner: `"use strict"; const ss_meta = { url: require("node:url").pathToFileURL(__filename).href, filename: __filename, dirname: __dirname };`,
        define: { 'import.meta': 'ss_meta' },
      }
    : {};

const BEFORE_CLASS_FIELDS = /^es([356]|201\d|202[01])$/;

/** JSX that `tsc` would leave to another tool goes to React's automatic runtime. */
export function meaningOf({ code, filename, tsconfig }: Script, classicJsx = false): Meaning {
  const options = tsconfig?.config.compilerOptions ?? {};
  const named = options.jsx?.match(/^react(-jsx(dev)?)?$/)?.[0] as Meaning['jsx'] | undefined;
  const isClassic = options.jsxFactory || (classicJsx && !options.jsx);
  const jsx = {
    jsx: named ?? (isClassic ? 'react' : 'react-jsx'),
    jsxFactory: options.jsxFactory ?? (options.reactNamespace?.concat('.createElement') as string),
    jsxFragmentFactory: options.jsxFragmentFactory,
    jsxImportSource: options.jsxImportSource,
  } as const;
  const isModule = hasModuleSyntax(code);
  if (!isTypeScript(filename)) return { ...jsx, alwaysStrict: isModule };
  return {
    ...jsx,
    alwaysStrict: isModule || (options.alwaysStrict ?? options.strict ?? !!tsconfig),
    experimentalDecorators: options.experimentalDecorators,
    importsNotUsedAsValues: options.importsNotUsedAsValues,
    preserveValueImports: options.preserveValueImports,
    useDefineForClassFields:
      options.useDefineForClassFields ?? !BEFORE_CLASS_FIELDS.test(options.target ?? ''),
    verbatimModuleSyntax: options.verbatimModuleSyntax,
  };
}

/** The call that ends a scope with `using`, where the target lacks it. */
export const DISPOSAL = /\b(__callDispose\d*\(_stack\d*, _error\d*, (_hasError\d*))\);$/gm;

/** esbuild never clears that flag, which is a `var`, so every later round of a loop would throw again. */
const clearingErrors = (result: TransformResult): TransformResult => ({
  ...result,
  code: result.code.replace(DISPOSAL, '$1, $2 = false);'),
});

/** esbuild renames a class that shadows another, or whose static fields it moves. Keeping names adds calls, so it is a last resort. */
function transform(code: string, options: TransformOptions): TransformResult {
  const result = esbuild().transformSync(code, options);
  const classes = result.code.match(/(?<=\bclass )(_\w+|\w+\d)\b/g) ?? [];
  return classes.every((name) => code.includes(name))
    ? result
    : esbuild().transformSync(code, { ...options, keepNames: true });
}

/** esbuild's output, and what of TypeScript is needed if that will not do. */
export function tryEsbuild(
  script: Script,
  meaning: Meaning,
  options: TransformOptions,
): { result: TransformResult; need: Need | undefined } {
  const { code, filename } = script;
  const result = transform(code, {
    ...options,
    loader: isTypeScript(filename) ? (filename.endsWith('x') ? 'tsx' : 'ts') : 'jsx',
    sourcefile: filename,
    tsconfigRaw: { compilerOptions: meaning },
  });
  return { result, need: needOf(script, result.code) };
}

/** `options` say what JavaScript is wanted. */
export function stripTypes(
  script: Script,
  options: TransformOptions,
  meaning = meaningOf(script),
): TransformResult {
  const { result, need } = tryEsbuild(script, meaning, options);
  const commonJs = options.format === 'cjs' && importsOtherwise(script);
  if (!need && !commonJs) return clearingErrors(result);
  return transform(tsc().emit(script, meaning, need ?? 'transforms', commonJs), {
    ...options,
    sourcefile: script.filename,
    tsconfigRaw: { compilerOptions: { alwaysStrict: meaning.alwaysStrict } },
  });
}
