// Whether the Node hook runs a TypeScript file as CommonJS or as an ES module.
import { esbuild } from './file';
import { nearestPackage } from './project';
import { governing } from './transform';
import { hasModuleSyntax } from './typescript/strip';

/** For asking esbuild about a file. Parameters may have decorators. */
const PROBE = {
  format: 'cjs',
  tsconfigRaw: { compilerOptions: { experimentalDecorators: true } },
} as const;

function tscWritesCommonJs(path: string): boolean {
  const { module = '' } = governing(path)?.config.compilerOptions ?? {};
  return /^(commonjs|node)/.test(module) && nearestPackage(path)?.manifest.type !== 'module';
}

/** `import.meta`, or an `await` at the top level. */
function needsModule(path: string, source: string): boolean {
  if (/\bimport\.meta\b/.test(source)) return true;
  try {
    const loader = path.endsWith('x') ? 'tsx' : 'ts';
    esbuild().transformSync(source, { ...PROBE, loader });
    return false;
  } catch (error) {
    return /Top-level await/.test((error as Error).message);
  }
}

/** Only a program's entry follows the tsconfig. What it imports is then loaded as it is. */
export function isCommonJs(path: string, source: string, isEntry: boolean): boolean {
  if (/\.[cm]ts$/.test(path)) return path.endsWith('.cts');
  if (isEntry && tscWritesCommonJs(path)) return !needsModule(path, source);
  return /\brequire\s*\(|\bmodule\.exports\b|^export\s*=/m.test(source) && !hasModuleSyntax(source);
}

/** Node finds a CommonJS module's names by reading its file, so it would miss those that `export` declares. */
export function facadeOf(path: string, source: string): string {
  const { code } = esbuild().transformSync(source, { ...PROBE, loader: 'ts', platform: 'node' });
  const listed = /^0 && \(module\.exports = \{([^]*)/m.exec(code)?.[1] ?? '';
  const names = listed.match(/(?<=^ {2})[\w$]+(?=,?$)/gm) ?? [];
  return `import { createRequire as ss_create } from 'node:module';
    const ss_exports = ss_create(import.meta.url)(${JSON.stringify(path)});
    export default ss_exports;
    export const { ${names} } = ss_exports;`;
}
