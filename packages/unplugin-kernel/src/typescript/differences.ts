// Where esbuild's output would differ from `tsc`'s. A false alarm costs only time.
import { isTypeScript, readModule } from '../file';
import { isInstalled } from '../wanted';
import type { Script } from './strip';

/** TypeScript's transforms alone, or its checker too, which reads the whole project. */
export type Need = 'transforms' | 'checker';

const DECORATORS = /^var __decorat\w+ =/m;
/** A member whose value comes from elsewhere may be a string, which has no reverse mapping. */
const COMPUTED_MEMBER = /^\s*(\w+)\[\1\["[^"]*"\] = [a-z_]/im;

const NAMED_IMPORTS = /\b(import|export)\s*(?:\w+\s*,\s*)?\{([^{}]*)\}\s*from\s*['"](.+?)['"]/g;
const LOCAL_EXPORTS = /\bexport\s*(?:\{[^{}]*\}(?!\s*from\b)|default\s+\w+\s*(?:;|$))/gm;
const REEXPORTS = /\bexport\s*(?:type\s*)?(?:\*|\{[^{}]*\})\s*from\s*['"](.+?)['"]/g;
const IMPORTS = /^\s*import\s*""|\bfrom\s*""/gm;
const STRINGS = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"|'[^'\\\n]*(?:\\.[^'\\\n]*)*'|`[^`]*`/g;

/** Whether a module passes the test, or one that it exports from. */
function reaches(
  specifier: string,
  importer: string,
  test: (source: string, filename: string) => boolean,
  seen = new Set<string>(),
): boolean {
  const found = readModule(specifier, importer, 'types');
  if (!found || seen.has(found.filename)) return false;
  const { source, filename } = found;
  seen.add(filename);
  if (test(source, filename)) return true;
  // A package may have hundreds of files.
  if (isInstalled(importer)) return false;
  return [...source.matchAll(REEXPORTS)].some(([, inner]) => reaches(inner, filename, test, seen));
}

const hasAmbientEnum = (source: string, filename: string): boolean =>
  (/\.d\.[cm]?ts$/.test(filename) ? /\bconst\s+enum\b/ : /\bdeclare\s+const\s+enum\b/).test(source);

/** A type that is exported again as if it were a value, or a `const enum` that is only declared. */
function importsNoValue({ code, filename }: Script, output: string): boolean {
  const exported = new Set(code.match(LOCAL_EXPORTS)?.join().match(/\w+/g));
  return [...code.matchAll(NAMED_IMPORTS)].some(([, keyword, list, specifier]) => {
    if (specifier.startsWith('node:')) return false;
    const names = list
      .replace(/\/\/.*|\/\*[^]*?\*\//g, '')
      .split(',')
      .map((item) => item.match(/\w+/g) ?? [])
      .filter((words) => words.length % 2 === 1)
      .map((words) => ({ own: words[0], local: words.at(-1)! }));
    const passedOn = names.filter(({ local }) => keyword === 'export' || exported.has(local));
    const type = new RegExp(
      String.raw`\b(interface|type|namespace|as|type\s*\{[^{}]*?)\s*\b(${passedOn.map(({ own }) => own).join('|')})\b|\bdefault\s+interface\b`,
    );
    if (passedOn.length > 0 && reaches(specifier, filename, (source) => type.test(source)))
      return true;
    const mayBeEnum = ({ own, local }: (typeof names)[0]): boolean =>
      /^[A-Z]/.test(own) && new RegExp(String.raw`\b(${own}|${local})[.[]`).test(output);
    return (
      !/^superstep\b/.test(specifier) &&
      names.some(mayBeEnum) &&
      reaches(specifier, filename, hasAmbientEnum)
    );
  });
}

/** A global `const enum` shows as a name that is never declared, and of which only members are read. */
function readsUnknownGlobal(output: string): boolean {
  const code = output.replace(STRINGS, (text) => text.match(/\$\{.*?\}/g)?.join() ?? '');
  const uses = [...code.matchAll(/(?<![.\w$])([A-Z]\w*)([.[]?)/g)];
  const declared = new Set(uses.filter(([, , access]) => !access).map(([, name]) => name));
  return uses.some(([, name]) => !declared.has(name) && !(name in globalThis));
}

/** In CommonJS, `tsc` leaves each import in its place, and may hand a module over as it is. esbuild does neither. */
export function importsOtherwise({ code, filename, tsconfig }: Script): boolean {
  if (!tsconfig || !isTypeScript(filename)) return false;
  const { module = '', esModuleInterop } = tsconfig.config.compilerOptions ?? {};
  if (!/^(commonjs|node)/.test(module)) return false;
  if (esModuleInterop === false && /\bimport\s*\*\s*as\b/.test(code)) return true;
  const text = code.replace(new RegExp(`${STRINGS.source}|//.*|/\\*[^]*?\\*/`, 'g'), (found) =>
    found.startsWith('/') ? '' : '""',
  );
  const last = [...text.matchAll(IMPORTS)].at(-1);
  return !!last && /[(=]/.test(text.slice(0, last.index));
}

export function needOf(script: Script, output: string): Need | undefined {
  const { filename, tsconfig } = script;
  const { emitDecoratorMetadata, isolatedModules } = tsconfig?.config.compilerOptions ?? {};
  const isDecorated = DECORATORS.test(output);
  if (isTypeScript(filename)) {
    if (isDecorated && emitDecoratorMetadata) return 'checker';
    // Under `isolatedModules`, `tsc` too looks at one file only.
    if (!isolatedModules && (COMPUTED_MEMBER.test(output) || importsNoValue(script, output)))
      return 'checker';
    if (!isolatedModules && tsconfig && readsUnknownGlobal(output)) return 'checker';
  }
  return isDecorated ? 'transforms' : undefined;
}
