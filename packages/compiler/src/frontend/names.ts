// The IR's stand-ins for Babel's bindings, so that later phases never see the syntax tree.
import type { Binding } from '@babel/traverse';
import type * as js from '../ir/dynamic';
import type { ClassPath } from './classes';
import { isFunctionPath, type FunctionPath } from './markers';
import { spanOf } from './parse';

const names = new WeakMap<Binding, js.Name>();
const bindings = new WeakMap<js.Name, Binding>();

export function nameFor(
  binding: Binding,
  functionOf: (path: FunctionPath | ClassPath) => js.Func,
): js.Name {
  if (!names.has(binding)) {
    const { identifier, kind, constant, constantViolations, scope, path } = binding;
    const name: js.Name = {
      name: identifier.name,
      at: spanOf(identifier),
      declaration: kind === 'const' || kind === 'param' ? kind : 'other',
      // Babel counts a function's declaration in a loop as an assignment.
      reassigned:
        path.isFunctionDeclaration() || path.isClassDeclaration()
          ? constantViolations.some((one) => one !== path)
          : !constant,
      scope: scope.path.isProgram() ? undefined : spanOf(scope.block),
      function: isFunctionPath(path) || path.isClass() ? functionOf(path) : undefined,
    };
    names.set(binding, name);
    bindings.set(name, binding);
  }
  return names.get(binding)!;
}

export const bindingOf = (name: js.Name): Binding => bindings.get(name)!;
