// Works out what a `const` outside the kernel holds, if the build can tell.
import type { Binding, NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { Problem, problem } from '../diagnostics/reporter';
import { constant, text } from '../ir/build';
import type { Span } from '../ir/nodes';
import { declaredType } from '../frontend/annotations';
import { enumMembers } from '../frontend/enums';
import { nameOf } from '../frontend/imports';
import { isWrapper } from '../frontend/parse';
import { child, Lowering } from './context';
import { lowerValue } from './expressions';
import { bindPattern } from './patterns';
import { CONSTANT, plainValue } from './records';
import type { Cell, Meaning, RecordValue, Source, Value } from './values';

const MUTATORS = new Set([
  'push',
  'pop',
  'shift',
  'unshift',
  'splice',
  'fill',
  'sort',
  'reverse',
  'copyWithin',
]);

/** Whether the file plainly changes what is in an object. A launch notices any other change. */
export function isChanged({ referencePaths }: Binding): boolean {
  return referencePaths.some((reference) => {
    let path: NodePath = reference;
    while (
      isWrapper(path.parent) ||
      (path.key === 'object' && path.parentPath!.isMemberExpression())
    )
      path = path.parentPath!;
    const { parent, node, key } = path;
    if (parent.type === 'CallExpression' && key === 0)
      return child(path.parentPath!, 'callee').matchesPattern('Object.assign');
    if (node.type !== 'MemberExpression') return false;
    if (key === 'callee') return MUTATORS.has(nameOf(node.property) ?? '');
    return (
      (key === 'left' && parent.type === 'AssignmentExpression') ||
      parent.type === 'UpdateExpression' ||
      parent.type === 'ArrayPattern'
    );
  });
}

function isStatic(value: Cell, seen = new Set<Cell>()): value is Value {
  if (value.kind !== 'record')
    return ['const', 'function', 'intrinsic', 'namespace'].includes(value.kind);
  return (
    seen.has(value) ||
    [...value.members.values()].every((member) => isStatic(member, seen.add(value)))
  );
}

/** Lowers something on the side. Null unless it is a constant. */
export function evaluate(
  cx: Lowering,
  key: object,
  via: string | undefined,
  lower: (scratch: Lowering) => Meaning | undefined,
): Value | null {
  const { constants } = cx.outside;
  if (constants.has(key)) return constants.get(key)!;
  constants.set(key, null);
  const reporter = cx.reporter.fork();
  const scratch = new Lowering({
    reporter,
    options: { ...cx.options, block: undefined },
    outside: cx.outside,
    constant: true,
  });
  scratch.frame.via = via;
  try {
    const value = lower(scratch);
    if (value && reporter.count === 0 && scratch.statements.length === 0 && isStatic(value))
      constants.set(key, value);
  } catch (error) {
    if (!(error instanceof Problem) || error.code === 'too-complex') throw error;
  }
  return constants.get(key)!;
}

export function constantOf(cx: Lowering, binding: Binding, via?: string): Value | null {
  const { path } = binding;
  if (!binding.constant || !path.isVariableDeclarator() || !path.node.init) return null;
  const value = evaluate(cx, binding, via, (scratch) => {
    const id = child(path, 'id');
    // An array that is declared as records is data, unless the declaration says that it is fixed.
    if (
      declaredType(id)?.kind === 'records' &&
      !/^:\s*readonly/i.test(
        cx.reporter.text((id.node as t.Identifier).typeAnnotation?.loc ?? id.node.loc!),
      )
    )
      return undefined;
    bindPattern(scratch, id, lowerValue(scratch, child(path, 'init')));
    const held = scratch.frame.meanings.get(binding);
    if (held?.kind === 'record' && held.holder.name.endsWith(' literal'))
      held.holder.name = binding.identifier.name;
    return held?.kind === 'record' && isChanged(binding) ? undefined : held;
  });
  // A `var` may be declared in a branch that never ran.
  const settled =
    binding.kind !== 'var' ||
    path.parentPath.parent === binding.scope.block ||
    path.parentPath.key === 'declaration';
  return settled || value?.kind === 'function' || value?.kind === 'intrinsic' ? value : null;
}

/** Has each launch check that a constant still is what was folded in. */
export function assume(
  cx: Lowering,
  { name, access }: Source,
  value: Value,
  at: Span,
  immutable?: true,
): void {
  const { assumptions } = cx.outside.boundary;
  if (access === undefined || assumptions.get(access)?.value !== undefined) return;
  const plain = plainValue(cx, value, at);
  if (plain !== undefined)
    assumptions.set(access, { ...assumptions.get(access), name, value: plain, immutable });
}

export function enumOf(
  cx: Lowering,
  declaration: NodePath<t.TSEnumDeclaration>,
  at: Span,
): RecordValue {
  const { name } = declaration.node.id;
  const { constants } = cx.outside;
  if (!constants.has(declaration.node)) {
    const members = [...enumMembers(declaration)].map(([member, value]): [string, Cell] => {
      if (value !== undefined)
        return [member, typeof value === 'string' ? text(value) : constant(value, 'any')];
      return [
        member,
        {
          kind: 'broken',
          problem: problem(
            'unsupported-syntax',
            at,
            `The computed member \`${name}.${member}\``,
            'Give it a literal value.',
          ),
        },
      ];
    });
    constants.set(declaration.node, {
      kind: 'record',
      key: name,
      members: new Map(members),
      holder: { name, outlives: true },
      frozen: CONSTANT,
    });
  }
  return constants.get(declaration.node) as RecordValue;
}
