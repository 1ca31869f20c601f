// What the Node hook does to a file: compile its kernels, then strip its types.
import { CompileError } from '../../compiler/src/diagnostics/format';
import { projectOptions } from './project';

export const isTypeScript = (path: string): boolean => /\.[cm]?tsx?$/.test(path);

type Compiler = typeof import('../../compiler/src/index');
type Esbuild = typeof import('esbuild');

/** Both take a while to load, so each waits until a file needs it. */
export interface Tools {
  compiler(): Compiler;
  esbuild(): Esbuild;
}

function compileKernels(source: string, filename: string, compiler: () => Compiler): string {
  if (!source.includes('@kernel')) return source;
  // In another's package, the word may mean anything.
  if (/[\\/]node_modules[\\/]/.test(filename) && !source.includes('superstep')) return source;
  const { code, map, diagnostics } = compiler().compile(source, {
    ...projectOptions(filename),
    filename,
  });
  if (diagnostics.length > 0) throw new CompileError(diagnostics);
  if (!map) return source;
  return `${code}\n//# sourceMappingURL=data:application/json;base64,${Buffer.from(JSON.stringify(map)).toString('base64')}\n`;
}

export function transformFile(
  source: string,
  filename: string,
  format: 'esm' | 'cjs',
  tools: Tools,
): string {
  const code = compileKernels(source, filename, tools.compiler);
  if (!isTypeScript(filename)) return code;
  return tools.esbuild().transformSync(code, {
    loader: filename.endsWith('x') ? 'tsx' : 'ts',
    sourcefile: filename,
    sourcemap: 'inline',
    target: `node${process.versions.node}`,
    format,
  }).code;
}
