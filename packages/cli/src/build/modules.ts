// The modules that a build writes: those that are named, and the project's files that they import.
import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { traverseFast, type Node, type StringLiteral } from '@babel/types';
import { nameOf, parseFile, RUNTIME_MODULE } from '@superstep/compiler';
import {
  isInstalled,
  readModule,
  readSource,
  resolveAlias,
  tsconfigOf,
} from '@superstep/unplugin-kernel';
import { sourceFiles } from '../sources';
import { UsageError } from '../usage';

export interface Module {
  /** Absolute. */
  file: string;
  source: string;
  /** Within the output folder, with no extension. */
  name: string;
  /** It is written with `require` and `module.exports`. */
  commonJs: boolean;
  /** The relative paths of the other files that it names. */
  assets: string[];
}

const stem = (path: string): string => path.replace(/(\.d)?\.[cm]?[jt]sx?$/, '');
export const portable = (path: string): string => path.replaceAll(sep, '/');
export const isDeclaration = (file: string): boolean => /\.d\.[cm]?ts$/.test(file);

function specifierOf(node: Node): Node | null | undefined {
  if (node.type === 'TSImportType') return node.argument;
  if (node.type === 'TSExternalModuleReference') return node.expression;
  if (node.type === 'CallExpression')
    return node.callee.type === 'Import' || nameOf(node.callee) === 'require'
      ? node.arguments[0]
      : undefined;
  return 'source' in node ? node.source : undefined;
}

const isSuperstep = (specifier: string): boolean => specifier.split('/')[0] === RUNTIME_MODULE;

const isJsonFile = (specifier: string, importer: string): boolean =>
  /^\.\.?\/.*\.json$/.test(specifier) && existsSync(join(dirname(importer), specifier));

function assetOf(node: Node): string | undefined {
  if (node.type !== 'NewExpression' || nameOf(node.callee) !== 'URL') return undefined;
  const [path, base] = node.arguments;
  const isBeside = base?.type === 'MemberExpression' && base.object.type === 'MetaProperty';
  return isBeside && path.type === 'StringLiteral' && !/^\/|:|\.[cm]?[jt]sx?$/.test(path.value)
    ? path.value
    : undefined;
}

function read(
  source: string,
  filename: string,
): { specifiers: StringLiteral[] } & Pick<Module, 'commonJs' | 'assets'> {
  const specifiers: StringLiteral[] = [];
  const assets: string[] = [];
  try {
    const { program } = parseFile(source, filename);
    traverseFast(program, (node) => {
      const specifier = specifierOf(node);
      const asset = assetOf(node);
      if (asset) assets.push(asset);
      if (specifier?.type !== 'StringLiteral') return;
      if (isJsonFile(specifier.value, filename)) assets.push(specifier.value);
      else specifiers.push(specifier);
    });
    const commonJs = program.sourceType === 'script' && /\brequire\s*\(|\bexports\b/.test(source);
    return { specifiers: specifiers.sort((a, b) => a.start! - b.start!), commonJs, assets };
  } catch {
    // A later step reports the syntax error.
    return { specifiers, commonJs: false, assets };
  }
}

/** The project's file that an import means. Undefined for an installed package. */
export function localFile(specifier: string, importer: string): string | undefined {
  if (isSuperstep(specifier) || isJsonFile(specifier, importer)) return undefined;
  const found =
    readModule(specifier, importer, 'values') ?? readModule(specifier, importer, 'types');
  const isRelative = /^\.\.?(\/|$)/.test(specifier);
  if (!found && !isRelative && resolveAlias(specifier, importer))
    throw new Error(
      `${relative('.', importer)} imports JSON as '${specifier}'. A build needs its relative path.`,
    );
  if (!found && isRelative)
    throw new Error(
      `${relative('.', importer)} imports '${specifier}', which is not a JavaScript, TypeScript or JSON file that exists.`,
    );
  // A workspace's package lies outside node_modules, and is still a package.
  const isOwn =
    isRelative || specifier.startsWith('#') || resolveAlias(specifier, importer, 'types');
  return isOwn && !/[\\/]node_modules[\\/]/.test(relative(dirname(importer), found?.filename ?? ''))
    ? found?.filename
    : undefined;
}

/** Refuses TypeScript that works only once it is CommonJS. */
export function checkFitsEsm({ file, source }: Module): void {
  const meansCommonJs = tsconfigOf(file)?.config.compilerOptions?.module === 'commonjs';
  const refuse = (what: string): never => {
    throw new Error(
      `${relative('.', file)} ${what}, which an ES module cannot. Build with --format cjs.`,
    );
  };
  for (const node of parseFile(source, file).program.body) {
    if (node.type === 'TSExportAssignment') refuse('uses `export =`');
    if ('importKind' in node && node.importKind === 'type') continue;
    if (node.type === 'TSImportEqualsDeclaration' && specifierOf(node.moduleReference))
      refuse('uses `import = require()`');
    if (node.type !== 'ImportDeclaration' || node.attributes?.length) continue;
    // In a project that is meant for bundlers, those read it.
    if (meansCommonJs && isJsonFile(node.source.value, file))
      refuse("imports JSON without `with { type: 'json' }`");
  }
}

/** Gives each import the specifier that `rename` has for it, if any. */
export function relink(
  source: string,
  filename: string,
  rename: (specifier: string) => string | undefined,
): string {
  return read(source, filename).specifiers.reduceRight((text, { start, end, value }) => {
    const renamed = rename(value);
    return renamed ? text.slice(0, start!) + JSON.stringify(renamed) + text.slice(end!) : text;
  }, source);
}

/** The files, and the project's files that they import, as far as those can be found. */
export function importedFrom(files: Iterable<string>): Pick<Module, 'file' | 'assets'>[] {
  const reached = new Set(files);
  const modules = [];
  for (const file of reached) {
    const { specifiers, assets } = read(readSource(file), file);
    modules.push({ file, assets });
    for (const { value } of isInstalled(file) ? [] : specifiers) {
      const found = readModule(value, file, 'values');
      if (found && !isSuperstep(value)) reached.add(found.filename);
    }
  }
  return modules;
}

/** A named file keeps its name, and a folder its layout. An import keeps its place if that is free. */
export function findModules(paths: string[], outDir: string): Map<string, Module> {
  const modules = new Map<string, Module>();
  const holderOf = (name: string): Module | undefined =>
    [...modules.values()].find((module) => module.name.toLowerCase() === name.toLowerCase());
  const add = (file: string, name: string): void => {
    const source = readSource(file);
    const { commonJs, assets } = read(source, file);
    modules.set(file, { file, source, name, commonJs, assets });
  };

  for (const path of paths) {
    const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory();
    for (const found of sourceFiles(path)) {
      const [file, name] = [
        realpathSync(found),
        portable(stem(isFolder ? relative(path, found) : basename(found))),
      ];
      const isOutput =
        isFolder && resolve(path) !== outDir && resolve(found).startsWith(outDir + sep);
      if (modules.has(file) || isOutput) continue;
      const other = holderOf(name);
      if (other)
        throw new UsageError(
          `${found} and ${relative('.', other.file)} would both be written as ${name}.js.`,
        );
      add(file, name);
    }
  }
  for (const importer of modules.values()) {
    for (const { value } of read(importer.source, importer.file).specifiers) {
      const file = localFile(value, importer.file);
      if (!file || modules.has(file)) continue;
      let name = portable(
        stem(join(dirname(importer.name), relative(dirname(importer.file), file))),
      );
      for (let n = 1; name.startsWith('../') || holderOf(name); n++)
        name = `imported/${stem(basename(file))}${n > 1 ? `-${n}` : ''}`;
      add(file, name);
    }
  }
  return modules;
}
