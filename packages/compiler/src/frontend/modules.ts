// Follows imports and re-exports to the declaration that they mean.
import traverse, { type NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { problem, type Reporter } from '../diagnostics/reporter';
import type { Span } from '../ir/nodes';
import { commonJsExport, commonJsStars, onlyExport } from './commonjs';
import { embeddedIn } from './embedded';
import { importOf, loadedBy, nameOf, RUNTIME_MODULE, type Import } from './imports';
import { parseFile, unwrap } from './parse';

/**
 * Finds the module that `importer` names as `specifier`, and reads it. When it is `wanted` for its
 * types, a declaration file will do.
 */
export type ReadModule = (
  specifier: string,
  importer: string,
  wanted: 'values' | 'types',
) => { filename: string; source: string } | undefined;

type Wanted = Parameters<ReadModule>[2];

export interface Module {
  filename: string;
  source: string;
  program: NodePath<t.Program>;
  graph: ModuleGraph;
}

export type Origin =
  /** A name that the module itself declares. */
  | { kind: 'local'; module: Module; name: string }
  /** What has no name of its own, as in `export default 4`. */
  | { kind: 'expression'; module: Module; path: NodePath }
  | { kind: 'namespace'; module: Module }
  | { kind: 'runtime'; name: string };

const modules = new WeakMap<t.Node, Module>();

/** Undefined in the support library. */
export const moduleOf = (path: NodePath): Module | undefined =>
  modules.get(path.scope.getProgramParent().block);

/** On Windows, Vite and Node spell one path differently. */
const fileKey = (filename: string): string => filename.replaceAll('\\', '/');

export class ModuleGraph {
  private readonly byFile = new Map<string, Module>();
  private readonly bySpecifier = new Map<string, Module | undefined>();

  constructor(
    private readonly reporter: Reporter,
    private readonly read?: ReadModule,
  ) {}

  get modules(): Module[] {
    return [...this.byFile.values()];
  }

  add(filename: string, source: string, ast: t.File): Module {
    let program!: NodePath<t.Program>;
    traverse(ast, {
      Program(path) {
        program = path;
        path.skip();
      },
    });
    const module = { filename, source, program, graph: this };
    modules.set(program.node, module);
    this.byFile.set(fileKey(filename), module);
    return module;
  }

  load(specifier: string, { filename: importer }: Module, wanted: Wanted): Module | undefined {
    const key = JSON.stringify([specifier, importer, wanted]);
    if (!this.bySpecifier.has(key)) {
      const found = this.read?.(specifier, importer, wanted);
      if (found && !this.byFile.has(fileKey(found.filename))) {
        const { filename } = found;
        this.reporter.imported.set(filename, found.source);
        const { source, extension } = embeddedIn(found.source, filename) ?? {
          source: found.source,
        };
        this.reporter.imported.set(filename, source);
        this.add(filename, source, parseFile(source, filename, true, extension));
      }
      this.bySpecifier.set(key, found && this.byFile.get(fileKey(found.filename)));
    }
    return this.bySpecifier.get(key);
  }
}

function declares(
  { declaration }: t.ExportNamedDeclaration,
  name: string,
  module: Module,
): boolean {
  if (declaration?.type !== 'VariableDeclaration')
    return !!declaration && 'id' in declaration && nameOf(declaration.id!) === name;
  return module.program.scope.getBinding(name)?.path.parent === declaration;
}

class Search {
  private readonly seen = new Set<string>();

  constructor(private readonly wanted: Wanted) {}

  imported(from: Module, { specifier, name }: Import): Origin | undefined {
    if (specifier === RUNTIME_MODULE) return { kind: 'runtime', name };
    const module = from.graph.load(specifier, from, this.wanted);
    if (!module || name !== '*') return module && this.exported(module, name);
    const only = onlyExport(module.program.get('body'));
    return only ? this.expression(module, only) : { kind: 'namespace', module };
  }

  private local(module: Module, name: string): Origin | undefined {
    const binding = module.program.scope.getBinding(name);
    const imported = binding && importOf(binding);
    return imported ? this.imported(module, imported) : { kind: 'local', module, name };
  }

  private expression(module: Module, wrapped: NodePath): Origin | undefined {
    const path = unwrap(wrapped);
    const id = path.isDeclaration() && 'id' in path.node ? path.node.id : path.node;
    if (id?.type === 'Identifier') return this.local(module, id.name);
    if (path.isMemberExpression({ computed: false }) && path.node.object.type === 'Identifier') {
      const owner = this.local(module, path.node.object.name);
      if (owner?.kind === 'namespace')
        return this.exported(owner.module, nameOf(path.node.property)!);
    }
    const specifier = loadedBy(path);
    return specifier
      ? this.imported(module, { specifier, name: '*' })
      : { kind: 'expression', module, path };
  }

  exported(module: Module, name: string): Origin | undefined {
    const key = `${name} ${module.filename}`;
    if (this.seen.has(key)) return undefined;
    this.seen.add(key);
    const statements = module.program.get('body');
    for (const statement of statements) {
      const { node } = statement;
      if (node.type === 'ExportDefaultDeclaration' && name === 'default') {
        return this.expression(module, statement.get('declaration') as NodePath);
      }
      if (node.type !== 'ExportNamedDeclaration') continue;
      if (declares(node, name, module)) return this.local(module, name);
      const specifier = node.specifiers.find(({ exported }) => nameOf(exported) === name);
      if (!specifier) continue;
      const inner = specifier.type === 'ExportSpecifier' ? nameOf(specifier.local)! : '*';
      return node.source
        ? this.imported(module, { specifier: node.source.value, name: inner })
        : this.local(module, inner);
    }
    const assigned = commonJsExport(statements, name);
    if (assigned) return this.expression(module, assigned);
    // The runtime would claim any name, so it is asked last.
    const stars = module.program.node.body.flatMap((node) =>
      node.type === 'ExportAllDeclaration' ? [node.source.value] : [],
    );
    for (const specifier of [...stars, ...commonJsStars(statements)].sort(
      (a, b) => Number(a === RUNTIME_MODULE) - Number(b === RUNTIME_MODULE),
    )) {
      const found = this.imported(module, { specifier, name });
      if (found) return found;
    }
    // Importing a CommonJS module by default gives all of it.
    const isCommonJs = module.program.node.sourceType === 'script';
    return name === 'default' && isCommonJs ? { kind: 'namespace', module } : undefined;
  }
}

export const findExport = (module: Module, name: string, wanted: Wanted): Origin | undefined =>
  new Search(wanted).exported(module, name);

export const findImport = (from: Module, imported: Import, wanted: Wanted): Origin | undefined =>
  new Search(wanted).imported(from, imported);

/** Why `findImport` found nothing. */
export function unresolved(
  from: Module,
  { specifier, name }: Import,
  wanted: Wanted,
  at: Span,
): ReturnType<typeof problem> {
  const reason = from.graph.load(specifier, from, wanted)
    ? `The module '${specifier}' has no export \`${name}\` that the build can follow`
    : `The module '${specifier}' cannot be found`;
  return problem('unresolved-import', at, reason);
}
