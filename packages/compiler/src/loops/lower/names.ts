// What the names in a loop stand for.
import type { Binding, NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import type { ArrayType } from '@superstep/runtime';
import { Problem } from '../../diagnostics/reporter';
import { typeOfBinding, typeOfInitialiser } from '../../frontend/initialisers';
import { findTypeDeclaration } from '../../frontend/declarations';
import type { Declared } from '../../frontend/declared';
import { enumMembers } from '../../frontend/enums';
import { nameOf, runtimeImport } from '../../frontend/imports';
import { child, unwrap } from '../../frontend/parse';
import { resolveType } from '../../frontend/types';
import { literal, newVariable, read, type Expr, type Variable } from '../tree';
import { partsOf } from '../walk';
import { refuse, type Lowering } from './context';

const GLOBALS = new Map<string, number | undefined>([
  ['NaN', NaN],
  ['Infinity', Infinity],
  ['undefined', undefined],
]);

const contains = ({ node }: NodePath, inner: NodePath): boolean =>
  node.loc!.filename === inner.node.loc!.filename &&
  node.start! <= inner.node.start! &&
  inner.node.end! <= node.end!;

const keyOf = (key: t.Node): string | undefined =>
  key.type === 'PrivateName' ? `#${key.id.name}` : nameOf(key);

function fieldOf(
  path: NodePath,
  name: string,
): NodePath<t.ClassProperty | t.ClassPrivateProperty> | undefined {
  const body = path.findParent((outer) => outer.isClassBody());
  return (body?.get('body') as NodePath[] | undefined)?.find(
    (member): member is NodePath<t.ClassProperty> =>
      (member.isClassProperty() || member.isClassPrivateProperty()) &&
      keyOf(member.node.key) === name,
  );
}

/** Only its class can read it, so the code at the loop hands it on. */
export function privateField(cx: Lowering, path: NodePath<t.MemberExpression>): Expr {
  const name = keyOf(path.node.property)!;
  if (cx.frame.helper || path.node.object.type !== 'ThisExpression' || !fieldOf(path, name))
    refuse(`\`${name}\` is private, and not a field of \`this\``, path);
  return {
    kind: 'variable',
    variable: outerVariable(cx, `this.${name}`),
    element: elementOf(path),
  };
}

/** The value of a member of an enum of this file, if it is one. */
export function enumMember(owner: NodePath, name: string): Expr | undefined {
  const binding = owner.isIdentifier() ? owner.scope.getBinding(owner.node.name) : undefined;
  const isFree = owner.isIdentifier() && (!binding || binding.path.isTSEnumDeclaration());
  const declaration = isFree ? findTypeDeclaration(owner, nameOf(owner.node)!) : undefined;
  const value = declaration?.isTSEnumDeclaration() ? enumMembers(declaration).get(name) : undefined;
  return value === undefined ? undefined : literal(value);
}

function typeOfField(path: NodePath, name: string): Declared | undefined {
  const field = fieldOf(path, name);
  if (!field) return undefined;
  const { typeAnnotation, value } = field.node;
  if (typeAnnotation?.type === 'TSTypeAnnotation')
    return resolveType(typeAnnotation.typeAnnotation, field);
  return value ? typeOfInitialiser(child(field, 'value')) : undefined;
}

function typeOf(wrapped: NodePath): Declared | undefined {
  const path = unwrap(wrapped);
  if (path.isIdentifier()) {
    const binding = path.scope.getBinding(path.node.name);
    return binding && typeOfBinding(binding);
  }
  if (!path.isMemberExpression({ computed: false })) return undefined;
  const name = keyOf(path.node.property)!;
  if (path.node.object.type === 'ThisExpression') return typeOfField(path, name);
  const owner = typeOf(child(path, 'object'));
  return owner?.kind === 'record' ? owner.members.get(name) : undefined;
}

/** Only a guess, which a guard checks. */
export function elementOf(path: NodePath): ArrayType | undefined {
  let type: Declared | undefined;
  try {
    type = typeOf(path);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
  }
  if (type?.kind === 'other' && /^(number\[]|Array)$/.test(type.text ?? '')) return 'array';
  if (type?.kind !== 'array') return undefined;
  const { element } = type;
  return element === 'f16' || element === 'i64' || element === 'u64'
    ? refuse('arrays of halves and of bigints are not supported', path)
    : element;
}

/** `Math.abs`, `Math` or `superstep.i32`, if the expression is such a thing or a constant that names it. */
export function builtInName(wrapped: NodePath, depth = 0): string | undefined {
  const path = unwrap(wrapped);
  if (path.isMemberExpression({ computed: false })) {
    const owner = builtInName(child(path, 'object'), depth);
    return owner && `${owner}.${nameOf(path.node.property)}`;
  }
  if (!path.isIdentifier() || depth > 4) return undefined;
  const binding = path.scope.getBinding(path.node.name);
  if (!binding) return path.node.name;
  const imported = runtimeImport(binding);
  if (imported) return imported === '*' ? 'superstep' : `superstep.${imported}`;
  if (!binding.constant || !binding.path.isVariableDeclarator()) return undefined;
  const { id, init } = binding.path.node;
  const whole = init && builtInName(child(binding.path, 'init'), depth + 1);
  if (!whole || !/^(Math|Number)\b/.test(whole)) return undefined;
  if (id.type !== 'ObjectPattern') return id.type === 'Identifier' ? whole : undefined;
  const property = id.properties.find(
    (one) => one.type === 'ObjectProperty' && one.value === binding.identifier,
  );
  return property?.type === 'ObjectProperty' && !property.computed
    ? `${whole}.${nameOf(property.key)}`
    : undefined;
}

const isCounterAround = ({ constantViolations }: Binding, loop: NodePath): boolean =>
  constantViolations.some(
    (change) => change.key === 'update' && loop.isDescendant(change.parentPath!),
  );

export function outerVariable(cx: Lowering, binding: Binding | string): Variable {
  if (!cx.outer.has(binding))
    cx.outer.set(
      binding,
      typeof binding === 'string'
        ? newVariable(binding, true)
        : {
            ...newVariable(binding.identifier.name, true),
            counts: isCounterAround(binding, cx.statements[0]),
          },
    );
  return cx.outer.get(binding)!;
}

function isOwn(cx: Lowering, binding: Binding): boolean {
  const { helper } = cx.frame;
  if (helper) return contains(helper, binding.scope.path);
  return cx.statements.some((statement) => contains(statement, binding.scope.path));
}

/** A constant of another module, of which the helper's digest vouches. */
function foreignConstant(
  cx: Lowering,
  binding: Binding,
  path: NodePath,
  lower: (path: NodePath) => Expr,
): Expr {
  const { path: declarator } = binding;
  const isPlain =
    binding.constant &&
    declarator.isVariableDeclarator() &&
    declarator.node.init &&
    declarator.node.id.type === 'Identifier';
  const [effects, value] = cx.capture(() => isPlain && lower(child(declarator, 'init')));
  return value &&
    effects.length === 0 &&
    partsOf(value).every(({ kind }) => kind === 'literal' || kind === 'op')
    ? value
    : refuse(`\`${binding.identifier.name}\` is a variable of another module`, path);
}

export function valueOfName(cx: Lowering, path: NodePath, lower: (path: NodePath) => Expr): Expr {
  const name = nameOf(path.node)!;
  const binding = path.scope.getBinding(name);
  if (!binding || binding.path.isTSEnumDeclaration())
    return GLOBALS.has(name)
      ? literal(GLOBALS.get(name))
      : refuse(`\`${name}\` is not a variable of this module`, path);
  const { values } = cx.frame;
  if (isOwn(cx, binding)) {
    if (!values.has(binding)) values.set(binding, read(newVariable(name)));
    return values.get(binding)!;
  }
  if (path.node.loc!.filename !== undefined) return foreignConstant(cx, binding, path, lower);
  if (cx.statements[0].parentPath!.scope.getBinding(name) !== binding)
    refuse(`a helper uses \`${name}\`, which another variable hides at the loop`, path);
  return { kind: 'variable', variable: outerVariable(cx, binding), element: elementOf(path) };
}

export function assignedVariable(cx: Lowering, path: NodePath, declares: boolean): Variable {
  const value = valueOfName(cx, path, () => literal(0));
  const name = nameOf(path.node)!;
  const kind = path.scope.getBinding(name)?.kind ?? 'const';
  if (value.kind !== 'variable' || (!declares && /const|module|local/.test(kind)))
    refuse(`\`${name}\` cannot be assigned`, path);
  if (value.variable.outer && cx.frame.helper)
    refuse(`a helper assigns \`${name}\`, which is outside it`, path);
  return value.variable;
}
