// Prints a kernel's artifact as a JavaScript object.
import {
  ARTIFACT_FORMAT,
  type Artifact,
  type ElementType,
  type Feature,
  type Param,
  type ScalarType,
  type Variant,
} from '../../../../runtime/src/artifact';
import { canFault, filledBuffers } from '../analyse/usage';
import type { Reporter } from '../diagnostics/reporter';
import { isInteger, type Span } from '../ir/nodes';
import type { Target } from '../options';
import type { CompiledKernel } from '../pipeline';
import { LANES } from '../transform/pack';
import { emitCuda } from './cuda';
import { emitClosure, emitLaunchFunction } from './javascript';
import { emitOpenCl } from './opencl';
import { emitWgsl } from './wgsl';

const MAX_SITE_TEXT = 80;

/** Code to be printed as it is. */
class Raw {
  constructor(readonly text: string) {}
}

/** The artifact's shape, with code where the runtime gets functions. */
type Printable<Value> = Value extends (...args: never[]) => unknown
  ? Raw
  : Value extends object
    ? { [Key in keyof Value]: Printable<Value[Key]> }
    : Value;

function print(value: unknown): string {
  if (value instanceof Raw) return value.text;
  if (Array.isArray(value)) return `[${value.map(print).join(', ')}]`;
  if (typeof value !== 'object' || !value) {
    // These two end a line for a source map's reader, but not for its writer.
    return JSON.stringify(value).replace(
      /[\u2028\u2029]/g,
      (c) => `\\u${c.charCodeAt(0).toString(16)}`,
    );
  }
  const fields = Object.entries(value).filter(([, field]) => field !== undefined);
  return `{ ${fields.map(([key, field]) => `${key}: ${print(field)}`).join(', ')} }`;
}

export function featuresOf({ usage, kernel }: CompiledKernel): Feature[] {
  return [
    ...(usage.doubles ? ['f64' as const] : []),
    ...(kernel.options.strict ? ['strict' as const] : []),
  ];
}

function paramsOf({ kernel, usage, mayShareView }: CompiledKernel): Param[] {
  const filled = filledBuffers(kernel);
  return kernel.params.map((param): Param => {
    const { name } = param;
    if (param.kind === 'variable') {
      const inferred = param.annotation === 'number' && isInteger(param.type);
      return { name, type: param.type as ScalarType, inferred: inferred || undefined };
    }
    const sameViewAs = kernel.params.flatMap((other, i) =>
      other !== param &&
      other.kind === 'array' &&
      other.element === param.element &&
      mayShareView(param, other)
        ? [i]
        : [],
    );
    return {
      name,
      type: param.element as ElementType,
      array: true,
      reads: usage.read.has(param),
      writes: usage.written.has(param),
      fills: filled.has(param) || undefined,
      sameViewAs: sameViewAs.length > 0 ? sameViewAs : undefined,
    };
  });
}

function variantsOf({ variants, kernel }: CompiledKernel): Artifact['variants'] {
  const described = variants.map(({ role, entry, kernel: form, packed }): [string, Variant] => [
    role,
    {
      entry,
      faults: canFault(form),
      lanes: packed && LANES,
      aligned: packed?.map((array) => kernel.params.indexOf(array)),
    },
  ]);
  return Object.fromEntries(described) as Artifact['variants'];
}

export function emitArtifact(
  compiled: CompiledKernel,
  targets: readonly Target[],
  reporter: Reporter,
  mark: (at: Span) => string,
): string {
  const { kernel, usage, proof } = compiled;
  const features = featuresOf(compiled);
  const wgsl = targets.includes('wgsl') && features.length === 0 ? emitWgsl([compiled]) : undefined;
  const js = targets.includes('js')
    ? new Raw(emitClosure(kernel, compiled.sequential(), mark))
    : undefined;
  const artifact: Printable<Artifact> = {
    format: ARTIFACT_FORMAT,
    name: kernel.name,
    // The whole path would leak into bundles, and make builds differ between machines.
    file: reporter.file.replace(/^.*[\\/]/, ''),
    line: kernel.at.start.line,
    params: paramsOf(compiled),
    arity: kernel.arity,
    block: kernel.options.block,
    wholeBlocks: kernel.wholeBlocks,
    axes: [usage.axes.has(0), usage.axes.has(1), usage.axes.has(2)],
    features,
    shared: usage.shared.map(({ name, element, length }) => ({
      name,
      type: element as ElementType,
      length:
        length!.kind === 'const' ? length!.value : new Raw(emitLaunchFunction(kernel, length!)),
    })),
    sites: compiled.sites.all.map(({ at }) => ({
      line: at.start.line,
      column: at.start.column + 1,
      text: reporter.text(at).slice(0, MAX_SITE_TEXT),
    })),
    variants: variantsOf(compiled),
    proof: proof && new Raw(emitLaunchFunction(kernel, proof)),
    cuda: targets.includes('cuda') ? emitCuda([compiled]) : undefined,
    opencl: targets.includes('opencl') ? emitOpenCl([compiled]) : undefined,
    wgsl: wgsl?.source,
    wgslBindings: wgsl?.bindings[0],
    js,
  };
  return print(artifact);
}
