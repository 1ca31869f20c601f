// Turns a set of modules into the files of a prebuilt library, in memory.
import { dirname, extname, join, posix, relative } from 'node:path';
import {
  analyse,
  assemble,
  CompileError,
  embed,
  isFor,
  type CompiledKernel,
  type PluginOptions,
  type ReadModule,
  type Target,
} from '@superstep/compiler';
import type { Binary } from '@superstep/runtime';
import {
  announced,
  metaInCommonJs,
  reading,
  readModule,
  readProfile,
  stripTypes,
  tsconfigOf,
  withInlineMap,
} from '@superstep/unplugin-kernel';
import { artifactForDrivers, scheduleForDrivers, type Maker } from './binaries';
import { hashOf, type ModuleEntry } from './manifest';
import { assetsOf } from './assets';
import { checkFitsEsm, isDeclaration, localFile, portable, relink, type Module } from './modules';

export type Format = 'esm' | 'cjs';

export interface Settings {
  outDir: string;
  format: Format;
  /** The "type" of the package that the output lies in. */
  packageType?: string;
  targets: readonly Target[];
  makers: Maker[];
  options: PluginOptions;
}

export interface Built {
  path: string;
  entry: ModuleEntry;
  /** The contents, by their paths within the output folder. */
  files: Record<string, string | Uint8Array>;
}

export class Library {
  /** Each module's source, with its imports as they will be in the output. */
  private readonly relinked = new Map<Module, string>();

  constructor(
    private readonly modules: Map<string, Module>,
    private readonly settings: Settings,
  ) {
    for (const module of modules.values())
      this.relinked.set(module, this.relink(module.source, module.file, module));
  }

  private formatOf({ commonJs }: Module): Format {
    return commonJs ? 'cjs' : this.settings.format;
  }

  /** The extension says the format only where the package says the other. */
  private pathOf(module: Module): string {
    const { packageType } = this.settings;
    const letter =
      this.formatOf(module) === 'cjs'
        ? packageType === 'module' && 'c'
        : packageType === 'commonjs' && 'm';
    return `${module.name}.${letter || ''}js`;
  }

  private specifierFor(module: Module, importer: Module): string {
    return posix
      .relative(posix.dirname(importer.name), this.pathOf(module))
      .replace(/^(?!\.\.\/)/, './');
  }

  private relink(text: string, filename: string, importer: Module): string {
    return relink(text, filename, (specifier) => {
      const module = this.modules.get(localFile(specifier, importer.file) ?? '');
      return module && this.specifierFor(module, importer);
    });
  }

  /** Kernels must see their helpers as an app will, or the digests of the two would differ. */
  private readonly readModule: ReadModule = (specifier, importerFile, wanted) => {
    const importer = this.modules.get(importerFile);
    const module =
      importer &&
      [...this.modules.values()].find((one) => this.specifierFor(one, importer) === specifier);
    return module
      ? { filename: module.file, source: this.relinked.get(module)! }
      : readModule(specifier, importerFile, wanted);
  };

  private async compile(
    module: Module,
  ): Promise<Pick<ModuleEntry, 'kernels' | 'loops' | 'helpers'> & { code: string }> {
    const { targets, makers, options } = this.settings;
    const source = isDeclaration(module.file) ? '' : this.relinked.get(module)!;
    const analysed = reading(
      (readModule) =>
        analyse(source, {
          ...options,
          targets,
          filename: module.file,
          commonJs: module.commonJs,
          readModule,
          readFile: readProfile,
        }),
      this.readModule,
    );
    const all =
      analysed.reporter.count > 0 ? [] : analysed.kernels.flatMap(({ versions }) => versions);
    const binaries = new Map<CompiledKernel, Binary[]>(all.map((kernel) => [kernel, []]));
    for (const kernel of makers.length > 0 ? all : []) {
      const artifact = artifactForDrivers(kernel, analysed.reporter);
      for (const make of makers) binaries.get(kernel)!.push(...(await make(kernel, artifact, all)));
      for (const { compiled } of kernel.schedules().forms) {
        const own = scheduleForDrivers(artifact, compiled);
        binaries.set(compiled, []);
        for (const make of makers)
          binaries.get(compiled)!.push(...(await make(compiled, own, all)));
      }
    }
    const result = announced(assemble(source, analysed, targets, binaries), options);
    if (result.diagnostics.length > 0) throw new CompileError(result.diagnostics);
    const kernels = analysed.kernels.map(({ marked, versions }) => ({
      name: marked.name,
      targets: targets.filter((target) => isFor(versions[0], target)),
      binaries: [
        ...new Set(
          binaries.get(versions[0])!.map(({ target, device }) => `${target} ${device}`.trim()),
        ),
      ],
    }));
    return {
      code: withInlineMap(result),
      kernels,
      loops: result.loops.length || undefined,
      helpers: analysed.helpers.map(({ name }) => name),
    };
  }

  /** Compiles the kernels, strips the types, and embeds the source. */
  async script(module: Module): Promise<Built> {
    const { code, ...listed } = await this.compile(module);
    const { file } = module;
    if (this.formatOf(module) === 'esm' && !isDeclaration(file)) checkFitsEsm(module);
    const path = this.pathOf(module);
    const stripped = stripTypes(
      { code, filename: file, tsconfig: tsconfigOf(file) },
      {
        format: module.commonJs ? undefined : this.formatOf(module),
        // For a CommonJS module, this lists the exports where Node's `import` can see them.
        platform: 'node',
        target: 'es2022',
        sourcemap: true,
        logLevel: 'silent',
        supported: { 'import-attributes': true },
        ...(this.formatOf(module) === 'cjs' && metaInCommonJs(code)),
      },
    );
    const map: { sources: string[]; sourcesContent: string[] } = JSON.parse(stripped.map);
    const folder = dirname(join(this.settings.outDir, path));
    map.sourcesContent = map.sources.map(
      (source, i) => this.modules.get(source)?.source ?? map.sourcesContent[i],
    );
    map.sources = map.sources.map((source) => portable(relative(folder, source)));
    const embedded = embed({
      source: this.relinked.get(module)!,
      extension: isDeclaration(file) ? 'ts' : extname(file).slice(1),
    });
    const files = {
      ...assetsOf(module),
      [path]: `${stripped.code}\n${embedded}\n//# sourceMappingURL=${encodeURIComponent(posix.basename(path))}.map\n`,
      [`${path}.map`]: JSON.stringify(map),
    };
    return { path, files, entry: { ...listed, files: {} } };
  }

  /** Adds the declaration file, and notes every file's hash. */
  finish(module: Module, { path, files, entry }: Built, declarations: string): void {
    files[path.replace(/\.([cm]?)js$/, '.d.$1ts')] = this.relink(
      declarations,
      'types.d.ts',
      module,
    );
    for (const [name, text] of Object.entries(files)) entry.files[name] = hashOf(text);
  }
}
