// Launching hand-written CUDA, PTX, OpenCL, SPIR-V or WGSL.
import {
  ARTIFACT_FORMAT,
  ELEMENTS,
  type Artifact,
  type ElementType,
  type Feature,
  type Param,
  type ScalarType,
  type Size3,
} from './artifact';
import { messageOf, show, SuperstepError } from './errors';
import { readBytes, readText } from './files';
import { definePlainKernel } from './kernel';
import type { Size } from './launch/shape';
import { bytesOf, type TypedArray } from './memory/elements';
import { inspectSpirv } from './spirv';

type ExternalScalar = Exclude<ScalarType, 'bool'>;

/** A scalar, or an array. One that is `readonly` is not copied back. */
export type ExternalParam = ExternalScalar | `${ElementType}[]` | `readonly ${ElementType}[]`;

type ArgumentOf<Declared> = Declared extends `readonly ${infer Rest}`
  ? ArgumentOf<Rest>
  : Declared extends `${infer Element extends ElementType}[]`
    ? Extract<TypedArray, { [Symbol.toStringTag]: (typeof ELEMENTS)[Element][0] }>
    : Declared extends 'i64' | 'u64'
      ? bigint
      : number;

const LANGUAGES = { cu: 'cuda', ptx: 'ptx', cl: 'opencl', spv: 'spirv', wgsl: 'wgsl' } as const;
type Sources = Partial<Record<'cuda' | 'ptx' | 'opencl' | 'wgsl', string> & { spirv: Uint8Array }>;

/** Give `file`, or the text of a source under the name of its language, or both. */
export interface ExternalOptions<Params extends readonly ExternalParam[]> extends Sources {
  /** A `.cu`, `.ptx`, `.cl`, `.spv` or `.wgsl` file, or one for each kind of device. */
  file?: string | URL | readonly (string | URL)[];
  /** The function's name. */
  entry: string;
  params: Params;
  /** If absent, each launch must give it. SPIR-V and WGSL state their own. */
  block?: Size;
}

const invalid = (reason: string, cause?: unknown): SuperstepError =>
  new SuperstepError('invalid-argument', `external(): ${reason}`, { cause });

function paramOf(declared: unknown, argument: number): Param {
  const [, readonly, type, brackets] =
    (typeof declared === 'string' && /^(readonly )?(\w+)(\[\])?$/.exec(declared)) || [];
  const name = String(declared);
  if (brackets && Object.hasOwn(ELEMENTS, type))
    return {
      name,
      argument,
      type: type as ElementType,
      array: true,
      reads: true,
      writes: !readonly,
    };
  if (!brackets && !readonly && /^[iuf](32|64)$/.test(type))
    return { name, argument, type: type as ScalarType };
  throw invalid(
    `the parameter ${show(declared)} is unknown. Write one such as 'i32', 'f32[]' or 'readonly u8[]'.`,
  );
}

function sourcesOf({ file = [], ...given }: ExternalOptions<readonly ExternalParam[]>): Sources {
  const sources: Sources = {
    cuda: given.cuda,
    ptx: given.ptx,
    opencl: given.opencl,
    spirv: given.spirv,
    wgsl: given.wgsl,
  };
  for (const path of [file].flat()) {
    const extension = /\.(\w+)$/.exec(String(path))?.[1].toLowerCase() ?? '';
    if (!Object.hasOwn(LANGUAGES, extension))
      throw invalid(`${show(String(path))} is not a .cu, .ptx, .cl, .spv or .wgsl file.`);
    try {
      const language = LANGUAGES[extension as keyof typeof LANGUAGES];
      if (language === 'spirv') sources.spirv = readBytes(path);
      else sources[language] = readText(path);
    } catch (cause) {
      throw invalid(`cannot read ${path}. ${messageOf(cause)}`, cause);
    }
  }
  const present = Object.entries(sources).filter(([, source]) => source !== undefined);
  const fits = ([language, source]: [string, unknown]): boolean =>
    language === 'spirv' ? ArrayBuffer.isView(source) : typeof source === 'string';
  if (present.length === 0 || !present.every(fits))
    throw invalid('give a file, the text of a source, or the bytes of a SPIR-V module.');
  return sources;
}

function spirvBlock(spirv: Uint8Array, entry: string): Size3 | undefined {
  try {
    return inspectSpirv(spirv, entry).block;
  } catch (cause) {
    throw invalid(messageOf(cause), cause);
  }
}

/** A launch would run too few or too many threads if it disagreed with a source's own size. */
function blockOf(
  given: Size | undefined,
  { wgsl, spirv }: Sources,
  entry: string,
): Size3 | undefined {
  const inWgsl = new RegExp(`@workgroup_size\\s*\\(([\\d\\s,iu]+)\\)[^{}]*?\\bfn\\s+${entry}\\b`)
    .exec(wgsl ?? '')?.[1]
    .match(/\d+/g)
    ?.map(Number);
  const [first, ...others] = Object.entries({
    block: given,
    "the WGSL's @workgroup_size": inWgsl,
    "the SPIR-V's local size": spirv && spirvBlock(spirv, entry),
  }).flatMap(([what, size]) =>
    size === undefined ? [] : { what, size: [...[size].flat(), 1, 1].slice(0, 3) as Size3 },
  );
  if (first && !first.size.every((size) => Number.isInteger(size) && size > 0))
    throw invalid(`block must be n, [x, y] or [x, y, z], but got ${show(given)}.`);
  const other = others.find(({ size }) => size.join() !== first.size.join());
  if (other)
    throw invalid(
      `${first.what} is ${first.size.join('x')}, but ${other.what} is ${other.size.join('x')}.`,
    );
  return first?.size;
}

/** Makes a kernel, for `launch`, of hand-written code. It runs whole blocks, and nothing guards it. */
export function external<const Params extends readonly ExternalParam[]>(
  options: ExternalOptions<Params>,
): (...args: { -readonly [Position in keyof Params]: ArgumentOf<Params[Position]> }) => void {
  const { entry, params: declared, block } = options ?? {};
  if (typeof entry !== 'string' || !/^\w+$/.test(entry))
    throw invalid(`entry must be a function's name, but got ${show(entry)}.`);
  if (!Array.isArray(declared))
    throw invalid(`params must be a list of types, but got ${show(declared)}.`);
  const unknown = Object.keys(options).find(
    (key) => !['file', 'entry', 'params', 'block', ...Object.values(LANGUAGES)].includes(key),
  );
  if (unknown) throw invalid(`the option "${unknown}" is unknown.`);
  const params = declared.map(paramOf);
  const sources = sourcesOf(options);
  const { cuda, ptx, opencl, spirv, wgsl } = sources;
  const has = (pattern: RegExp): boolean => params.some(({ type }) => pattern.test(type as string));
  const features: Feature[] = [
    ...(has(/f64/) ? ['f64' as const] : []),
    ...(has(/[iu]64/) ? ['i64' as const] : []),
  ];
  const artifact: Artifact = {
    format: ARTIFACT_FORMAT,
    name: entry,
    file: entry,
    line: 1,
    arguments: params.map(({ name }) => name),
    required: params.length,
    params,
    block: blockOf(block, sources, entry),
    wholeBlocks: true,
    axes: [true, true, true],
    features,
    shared: [],
    sites: [],
    variants: { general: { entry, faults: false } },
    cuda: ptx ?? cuda,
    opencl,
    spirv: spirv && [{ needs: [], data: bytesOf(spirv).slice() }],
    wgsl,
    external: { ptx: ptx !== undefined },
  };
  return definePlainKernel(artifact);
}
