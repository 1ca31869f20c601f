// What identifies a `@device` helper. The module that declares it and each kernel that imports it
// work this out apart, and a launch compares the two.
import type { Binding, NodePath } from '@babel/traverse';

import { digest } from '@superstep/runtime';
import { findTypeDeclaration } from './declarations';
import { deviceMarker } from './hints';
import { importOf, runtimeImport } from './imports';
import { isFunctionPath } from './markers';
import type { Module } from './modules';
import { isImmutableTable } from './tables';

export interface Helper {
  name: string;
  /** An earlier build of its module has put in the code that tells the runtime of it. */
  announced: boolean;
  /** Of its source, and of all in its module that it uses. */
  digest: number;
  /** The imports and variables among those. */
  links: string[];
  /** The tables among those that no code can change. */
  immutable: string[];
}

export function helperOf(binding: Binding, { source, program }: Module): Helper | undefined {
  if (!deviceMarker(binding.path) || !binding.constant || importOf(binding)) return undefined;
  const own = binding.identifier.name;
  const earlier = new RegExp(
    `defineHelper_*\\)?\\(\\s*(?:exports\\.)?${own.replaceAll('$', '\\$')},\\s*([\\de]+),`,
  ).exec(source);
  if (earlier)
    return { name: own, announced: true, digest: Number(earlier[1]), links: [], immutable: [] };

  const used = new Set<NodePath>([binding.path]);
  const links = new Set<string>();
  const imports = new Set<string>();
  for (const declaration of used) {
    declaration.traverse({
      Identifier(path) {
        if (!path.isReferencedIdentifier()) return;
        const { name } = path.node;
        const type = findTypeDeclaration(program, name);
        if (type) used.add(type);
        const other = path.scope.getBinding(name);
        // Any export may be what it uses.
        if (!other && name === 'exports') {
          used.add(program);
          links.add(name);
        }
        if (other && importOf(other)) imports.add(JSON.stringify(importOf(other)));
        if (other?.scope !== program.scope || path.findParent((outer) => outer.isTSType())) return;
        if (runtimeImport(other) || type?.isTSEnumDeclaration()) return;
        if (!isFunctionPath(other.path)) links.add(name);
        if (!importOf(other)) used.add(other.path);
      },
    });
  }
  // Line ends differ between checkouts of one file.
  const text = [...used].map(({ node }) =>
    source.slice(node.start!, node.end!).replaceAll('\r', ''),
  );
  return {
    name: own,
    announced: false,
    digest: digest([...text, ...imports].join()),
    links: [...links],
    immutable: [...links].filter((name) => {
      const linked = program.scope.getBinding(name);
      return linked && isImmutableTable(linked);
    }),
  };
}

/** Those that the runtime has yet to be told of. */
export function findHelpers(module: Module): Helper[] {
  return Object.values(module.program.scope.bindings)
    .flatMap((binding) => helperOf(binding, module) ?? [])
    .filter(({ announced }) => !announced);
}
