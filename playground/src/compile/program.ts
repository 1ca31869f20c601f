import { transform } from 'sucrase';
import { compile, emit, formatPlan, type ReadModule, type SourceOptions } from 'superstep/compiler';
import type { Compilation } from '../messages';
import { FILE, problemOf } from './problems';

async function stdReader(): Promise<ReadModule> {
  const { default: sources } = await import('std-sources');
  return (specifier, importer) => {
    const inside = importer === FILE ? undefined : /^\.\/(\w[\w-]*)/.exec(specifier)?.[1];
    const name = `${specifier === 'superstep/std' ? 'index' : inside}.js`;
    return name in sources ? { filename: `std/${name}`, source: sources[name] } : undefined;
  };
}

function listing(
  source: string,
  target: 'cuda' | 'opencl' | 'wgsl',
  options: SourceOptions,
): string {
  const { code, kernels, skipped } = emit(source, target, { ...options, offload: 'auto' });
  const reasons = skipped.map(({ name, features }) =>
    features.length > 0
      ? `// ${name} is left out: ${target} has no ${features.join(' or ')}.\n`
      : `// ${name} is left out: its marker's targets lack ${target}.\n`,
  );
  if (kernels.length + skipped.length === 0) return '// There is no kernel, and no offloaded loop.';
  return [...new Set(reasons), code].join('');
}

const runnable = (code: string): string =>
  transform(code, { transforms: ['typescript', 'imports'], disableESTransforms: true }).code;

export async function compileProgram(source: string): Promise<Compilation> {
  const readModule = source.includes('superstep/std') ? await stdReader() : undefined;
  const options = { filename: FILE, readModule };
  const { code, diagnostics, plan } = compile(source, {
    ...options,
    targets: ['wgsl', 'wasm', 'js', 'check'],
    offload: 'auto',
    dumpGpuPlan: true,
  });
  if (diagnostics.length > 0) return { problems: diagnostics.map(problemOf) };
  return {
    problems: [],
    listings: {
      cuda: listing(source, 'cuda', options),
      opencl: listing(source, 'opencl', options),
      wgsl: listing(source, 'wgsl', options),
      plan: formatPlan(plan) || 'There is no loop outside a kernel.',
    },
    program: { compiled: runnable(code), plain: runnable(source) },
  };
}
