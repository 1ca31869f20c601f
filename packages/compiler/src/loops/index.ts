// Offloads a module's loops: each becomes kernels for the kernel compiler, and a program for the host.
import { folderKey, type ElementType, type Fold, type LoopSpec } from '@superstep/runtime';
import { orRefusal } from '../analysis/dependence/parallel';
import { firstDoubleOf, markerFor } from '../artifact/advice';
import { featuresOf } from '../artifact/code';
import { explainSchedules } from '../artifact/explain';
import { baseName } from '../artifact/sites';
import { Refusal } from '../diagnostics/refusal';
import type { Reporter } from '../diagnostics/reporter';
import type { Module } from '../frontend/modules';
import { spanOf } from '../frontend/parse';
import { arrayCallOf } from '../frontend/region/array-calls';
import { adoptRecorded } from '../frontend/region/recorded';
import type { ArrayVariable, Kernel } from '../ir/nodes';
import { printRoutine } from '../ir/print';
import { CAPACITIES } from '../lower/lists/bounds';
import { folderOf } from '../lower/outline/folder';
import { getOrInsert } from '../maps';
import type { PluginOptions } from '../options';
import { javaScriptOf, Raw } from '../output/values';
import type { CompiledKernel } from '../pipeline';
import { callSpecOf, checkCall, wrapperOf, type WrappedCall } from './call-output';
import { Finder } from './find';
import { specOf, wrappersOf, type WrappedStatement } from './output';
import type { LoopPlan } from './plan';
import { probesFor, type Probe } from './probes';
import { digestOf, entryFor, offsetIn, parseProfile, rankings, type RecordedLoop } from './profile';
import type { LoopKernel, Region } from './region';
import { foldsOf } from './totals';

export interface LoopOptions extends Pick<PluginOptions, 'offload' | 'precision' | 'profile'> {
  /** Reads the file that `profile` names. */
  readFile?(path: string): string;
  /** The loops are to tell a recording where they are from. */
  recording?: boolean;
  /** Keeps every call that can be kept, where short code would inline them. It is meant for tests. */
  forceCalls?: boolean;
}

export interface OffloadedLoops {
  define: 'defineLoop' | 'defineCall';
  /** The arguments of that. */
  spec: string;
  wrappers(name: string): (WrappedStatement | WrappedCall)[];
  region: Region;
}

interface Built {
  versions: CompiledKernel[];
  artifacts: string[];
}

export interface Loops {
  offloaded: OffloadedLoops[];
  probes: Probe[];
  kernels: CompiledKernel[];
  warnings: string[];
  plan(): LoopPlan[];
}

function recordedLoops(
  module: Module,
  reporter: Reporter,
  { profile, readFile }: LoopOptions,
  warnings: string[],
): RecordedLoop[] {
  const { file, source } = reporter;
  if (profile === undefined) return [];
  if (!readFile) throw new TypeError('compile() needs `readFile` to read the profile.');
  const entry = entryFor(parseProfile(readFile(profile), profile), file);
  if (entry?.functions && entry.digest === digestOf(source))
    adoptRecorded(module, entry.functions, profile, reporter);
  if (!entry || entry.digest === digestOf(source)) return entry?.loops ?? [];
  warnings.push(
    `${file} has changed since the profile ${profile} was recorded, so that is ignored for it. Record it again.`,
  );
  return [];
}

/** A loop's kernel goes through the compiler as any other does. */
export interface KernelCompiler {
  /** Gives the usual version, and then the one for other launches if there is one. */
  compile(kernel: Kernel): CompiledKernel[];
  print(compiled: CompiledKernel): string;
}

export function offloadLoops(
  module: Module,
  reporter: Reporter,
  options: LoopOptions,
  compiler: KernelCompiler,
): Loops {
  const { source, file } = reporter;
  const warnings: string[] = [];
  const offloaded: OffloadedLoops[] = [];
  const recorded = options.recording ? [] : recordedLoops(module, reporter, options, warnings);
  const recordAt = (index: number): RecordedLoop | undefined =>
    recorded.find(({ offset }) => offset === offsetIn(source, index));
  const built = new Map<string, Built>();
  const printedFolders = new Map<string, string>();

  /** Versions often differ only in arrays that a kernel does not use. */
  const compileOnce = (kernel: Kernel): Built =>
    getOrInsert(
      built,
      `${kernel.options.f32} ${kernel.options.unscheduled} ${kernel.singlesMarker} ${printRoutine(kernel)}`,
      () => {
        const versions = compiler.compile(kernel);
        return { versions, artifacts: versions.map(compiler.print) };
      },
    );

  function artifactsOf(kernel: LoopKernel): string[][] {
    const all = kernel.versions.map(compileOnce);
    const places = all.map(({ versions }) => firstDoubleOf(versions[0]));
    const marker = all.map(({ versions }) => markerFor(versions[0])).find(Boolean);
    kernel.schedules = () => explainSchedules(all[0].versions[0]);
    if (places.every(Boolean)) kernel.doubles = { at: places[0]!, marker };
    const wide = all.filter(({ versions }) => featuresOf(versions[0]).includes('atomics64'));
    if (wide.length > 0)
      kernel.needsAtomics64 = wide.length === all.length ? 'always' : 'sometimes';
    return all.map(({ artifacts }) => artifacts);
  }

  /** It is too brief to gain from a proof, so it keeps only its general variant. */
  const folderFor = (fold: Fold, type: ElementType): string =>
    getOrInsert(printedFolders, folderKey(fold, type), () => {
      const [compiled] = compiler.compile(folderOf(fold, type));
      return compiler.print({
        ...compiled,
        proof: undefined,
        variants: compiled.variants.slice(0, 1),
      });
    });

  /** For the usual version of each kernel, whose partial results have the types that it could narrow them to. */
  function foldersOf({ kernels }: Region): Map<string, string> {
    const folders = new Map<string, string>();
    for (const { parallel, versions } of kernels.filter(
      ({ parallel }) => parallel.reductions.length > 0,
    )) {
      for (const version of versions) {
        const { params } = compileOnce(version).versions[0].kernel;
        foldsOf(parallel.reductions).forEach((fold, i) => {
          const type = (params[parallel.arrays.length + i] as ArrayVariable).element as ElementType;
          folders.set(folderKey(fold, type), folderFor(fold, type));
        });
      }
    }
    return folders;
  }

  function finish(region: Region, roomier?: Region): void {
    const at = spanOf(region.statements[0].node);
    const call = arrayCallOf(region.statements);
    if (call) checkCall(call, region);
    const record = region.force ? undefined : recordAt(at.start.index);
    const places = record && rankings(record);
    if (places?.every(([, [best]]) => best === 'original'))
      throw new Refusal('in the profile, the loop as written was fastest', at, 'slower');
    const origin: LoopSpec['origin'] = options.recording
      ? [file, digestOf(source), offsetIn(source, at.start.index)]
      : undefined;
    const { name, inputs: params } = region;
    for (const [pass, body] of region.steps)
      reporter.observe?.('loops', pass, {
        name,
        params,
        results: region.outputs,
        body,
        exit: { name },
      });
    const about = { file: baseName(file), origin, recorded: places };
    const print = (one: Region, larger?: Raw): string =>
      specOf(one, one.kernels.map(artifactsOf), foldersOf(one), { ...about, roomier: larger });
    const second = roomier && orRefusal(() => print(roomier));
    const hasSecond = typeof second === 'string';
    const spec = print(region, hasSecond ? new Raw(`() => (${second})`) : undefined);
    if (region.guessesRoom) region.room = CAPACITIES.at(hasSecond ? -1 : 0);
    offloaded.push({
      define: call ? 'defineCall' : 'defineLoop',
      spec: call ? `${spec}, ${javaScriptOf(callSpecOf(call, region))}` : spec,
      wrappers: (loop) =>
        call ? [wrapperOf(call, region, loop, source)] : wrappersOf(region, loop),
      region,
    });
  }

  const off =
    options.offload === 'off'
      ? "`offload` is 'off'"
      : /\bdefine(Loop|Call)\b/.test(source) && /\.least\b|\.ask\(/.test(source)
        ? 'its file has been compiled already'
        : undefined;
  const finder = new Finder(module.program, reporter, {
    off,
    automatic: options.offload === 'auto',
    precision: options.precision,
    forceCalls: options.forceCalls,
    text: (at) => reporter.text(at),
    typesAt: (index) => recordAt(index)?.types,
    finish,
  });
  offloaded.sort((a, b) => a.region.statements[0].node.start! - b.region.statements[0].node.start!);
  const kernels = [...built.values()].flatMap(({ versions }) => versions);
  const probes = options.recording ? probesFor(module, file) : [];
  return { offloaded, probes, kernels, warnings, plan: () => finder.plan() };
}
