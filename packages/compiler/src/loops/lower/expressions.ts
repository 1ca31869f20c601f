// Lowers expressions. Their effects become statements.
import type { NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { nameOf } from '../../frontend/imports';
import { moduleOf } from '../../frontend/modules';
import { child, children, spanOf, unwrap } from '../../frontend/parse';
import { assign, literal, newVariable, numberIn, op, read, type Expr, type Load } from '../tree';
import { lowerCall } from './calls';
import { refuse, type Lowering } from './context';
import {
  assignedVariable,
  builtInName,
  elementOf,
  enumMember,
  outerVariable,
  privateField,
  valueOfName,
} from './names';

const UNARY: Record<string, string> = { '-': 'neg', '+': 'number', '!': '!', '~': '~' };
const NAMESPACES: Record<string, object> = { Math, Number };

export function unsupported(path: NodePath): never {
  const { type } = path.node;
  const words = type
    .replace(/^TS/, '')
    .replace(/(?!^)[A-Z]/g, ' $&')
    .toLowerCase();
  const { operator } = path.node as t.BinaryExpression;
  return refuse(
    `it has ${operator ? `the operator \`${operator}\`` : `${/^[aeiou]/.test(words) ? 'an' : 'a'} ${words}`}`,
    path,
  );
}

const lowerAll = (cx: Lowering, paths: NodePath[]): Expr[] =>
  cx.inOrder(
    paths.map((path) => () => lowerExpression(cx, path)),
    spanOf(paths[0].node),
  );

function lowerElement(cx: Lowering, path: NodePath): Load {
  const [array, index] = lowerAll(cx, [child(path, 'object'), child(path, 'property')]);
  if (array.kind === 'load')
    refuse('it uses an array of arrays, where one flat array is needed', path);
  return { kind: 'load', array, index, at: spanOf(path.node) };
}

function lowerMember(cx: Lowering, path: NodePath<t.MemberExpression>): Expr {
  const { computed, property } = path.node;
  if (computed && property.type !== 'StringLiteral') return lowerElement(cx, path);
  if (property.type === 'PrivateName') return privateField(cx, path);
  const name = nameOf(property) ?? unsupported(child(path, 'property'));
  const constant = enumMember(unwrap(child(path, 'object')), name);
  if (constant) return constant;
  const object = lowerExpression(cx, child(path, 'object'));
  if (object.kind === 'load')
    refuse('it uses an array of objects, where typed arrays are needed', path);
  return { kind: 'member', object, name, element: elementOf(path) };
}

/** Lowers two branches, and gives the value of the one that the test picks. */
function choose(cx: Lowering, path: NodePath, test: Expr, ...branches: (() => Expr)[]): Expr {
  const [[body, yes], [otherwise, no]] = branches.map((branch) => cx.capture(branch));
  if (body.length + otherwise.length === 0) return op('?:', test, yes, no);
  const [result, at] = [newVariable('choice'), spanOf(path.node)];
  cx.emit({
    kind: 'if',
    test,
    body: [...body, assign(result, yes, at)],
    otherwise: [...otherwise, assign(result, no, at)],
  });
  return read(result);
}

function lowerLogical(cx: Lowering, path: NodePath<t.LogicalExpression>): Expr {
  const { operator } = path.node;
  const left = lowerExpression(cx, child(path, 'left'));
  const [effects, right] = cx.capture(() => lowerExpression(cx, child(path, 'right')));
  const second = (): Expr => (cx.emit(...effects), right);
  if (operator === '??' && left.kind === 'load') {
    const index = cx.keep(left.index, left.at, 'index');
    const length: Expr = { kind: 'member', object: left.array, name: 'length' };
    const tests = [
      op('>=', index, literal(0)),
      op('<', index, length),
      op('Number.isInteger', index),
    ];
    return choose(
      cx,
      path,
      tests.reduce((a, b) => op('&&', a, b)),
      () => ({ ...left, index }),
      second,
    );
  }
  if (effects.length === 0) return op(operator, left, right);
  if (operator === '??') unsupported(path);
  const kept = cx.keep(left, spanOf(path.node));
  return choose(cx, path, operator === '&&' ? kept : op('!', kept), second, () => kept);
}

/** Gives a value to a name, or to the names of an object pattern. */
export function bind(cx: Lowering, target: NodePath, value: Expr, declares: boolean): void {
  const at = spanOf(target.node);
  if (target.isIdentifier())
    return cx.emit(assign(assignedVariable(cx, target, declares), value, at));
  if (!target.isObjectPattern()) unsupported(target);
  const object = cx.keep(value, at);
  for (const property of children(target, 'properties')) {
    const name = property.isObjectProperty({ computed: false })
      ? nameOf(property.node.key)
      : undefined;
    bind(
      cx,
      child(property, 'value'),
      { kind: 'member', object, name: name ?? unsupported(property) },
      declares,
    );
  }
}

/** `change` makes the new value of the old one. It gives the new value too, if that is `wanted`. */
function update(
  cx: Lowering,
  wrapped: NodePath,
  operand: () => Expr,
  change: (old: Expr, operand: Expr) => Expr,
  wanted: boolean,
): Expr {
  const target = unwrap(wrapped);
  const at = spanOf(target.node);
  if (target.isIdentifier()) {
    const variable = assignedVariable(cx, target, false);
    const [effects, value] = cx.capture(operand);
    const old = cx.protect(read(variable), effects, at);
    cx.emit(...effects, assign(variable, change(old, value), at));
    return read(variable);
  }
  if (!target.isMemberExpression({ computed: true }))
    return refuse(
      target.isMemberExpression()
        ? `it assigns to \`${moduleOf(target)!.source.slice(target.node.start!, target.node.end!)}\`, and only variables and elements can be assigned`
        : 'it assigns to a pattern',
      target,
    );
  const element = lowerElement(cx, target);
  const [effects, value] = cx.capture(operand);
  const [array, index] = [element.array, element.index].map((part) =>
    cx.protect(part, effects, at),
  );
  let old: Expr = { ...element, array, index };
  if (change(old, value) !== value) old = cx.protect(old, effects, at);
  cx.emit(...effects);
  const stored = wanted ? cx.keep(change(old, value), at) : change(old, value);
  cx.emit({ kind: 'store', array, index, value: stored, at });
  return stored;
}

/** Such as `[a, b] = [b, a]`. */
export function assignEach(cx: Lowering, left: NodePath, right: NodePath, declares = false): void {
  const [targets, sources] = [children(left, 'elements'), children(right, 'elements')];
  if (targets.length !== sources.length || [...targets, ...sources].some(({ node }) => !node))
    unsupported(left);
  const values = sources.map((source) => cx.keep(lowerExpression(cx, source), spanOf(source.node)));
  targets.forEach((target, i) =>
    declares
      ? bind(cx, target, values[i], true)
      : update(
          cx,
          target,
          () => values[i],
          (_, value) => value,
          false,
        ),
  );
}

function lowerAssignment(
  cx: Lowering,
  path: NodePath<t.AssignmentExpression>,
  wanted: boolean,
): Expr {
  const [left, right] = [child(path, 'left'), child(path, 'right')];
  const operator = path.node.operator.slice(0, -1);
  if (['&&', '||', '??'].includes(operator)) unsupported(path);
  if (left.isArrayPattern() && unwrap(right).isArrayExpression() && !wanted) {
    assignEach(cx, left, unwrap(right));
    return literal(undefined);
  }
  const change = (old: Expr, value: Expr): Expr => (operator ? op(operator, old, value) : value);
  return update(cx, left, () => lowerExpression(cx, right), change, wanted);
}

function lowerUpdate(cx: Lowering, path: NodePath<t.UpdateExpression>, wanted: boolean): Expr {
  const { operator, prefix } = path.node;
  let before: Expr | undefined;
  const change = (old: Expr, one: Expr): Expr => {
    if (wanted && !prefix) before ??= cx.keep(op('number', old), spanOf(path.node));
    return op(operator[0], op('number', old), one);
  };
  const after = update(cx, child(path, 'argument'), () => literal(1), change, wanted && prefix);
  return before ?? after;
}

/** Unless the value is `wanted`, only the effects are right. */
export function lowerExpression(cx: Lowering, wrapped: NodePath, wanted = true): Expr {
  const path = unwrap(wrapped);
  cx.count(path);
  const [owner, member] = builtInName(path)?.split('.') ?? [];
  const constant =
    member && Object.hasOwn(NAMESPACES, owner) && Reflect.get(NAMESPACES[owner], member);
  if (typeof constant === 'number') return literal(constant);
  const lower = (key: string) => (): Expr => lowerExpression(cx, child(path, key), wanted);
  const { node } = path;
  switch (node.type) {
    case 'NumericLiteral':
    case 'BooleanLiteral':
    case 'StringLiteral':
      return literal(node.value);
    case 'NullLiteral':
      return literal(null);
    case 'Identifier':
      return valueOfName(cx, path, (inner) => lowerExpression(cx, inner));
    case 'ThisExpression':
      return cx.frame.helper ? unsupported(path) : read(outerVariable(cx, 'this'));
    case 'MemberExpression':
      return lowerMember(cx, path as NodePath<t.MemberExpression>);
    case 'UnaryExpression': {
      const name = UNARY[node.operator] ?? unsupported(path);
      const operand = lowerExpression(cx, child(path, 'argument'));
      const known = numberIn(operand);
      return name === 'neg' && known !== undefined ? literal(-known) : op(name, operand);
    }
    case 'BinaryExpression':
      if (/^in|\|>/.test(node.operator)) unsupported(path);
      return op(node.operator, ...lowerAll(cx, [child(path, 'left'), child(path, 'right')]));
    case 'LogicalExpression':
      return lowerLogical(cx, path as NodePath<t.LogicalExpression>);
    case 'ConditionalExpression':
      return choose(
        cx,
        path,
        lowerExpression(cx, child(path, 'test')),
        lower('consequent'),
        lower('alternate'),
      );
    case 'SequenceExpression':
      return children(path, 'expressions')
        .map((part, i, all) => lowerExpression(cx, part, wanted && i === all.length - 1))
        .at(-1)!;
    case 'AssignmentExpression':
      return lowerAssignment(cx, path as NodePath<t.AssignmentExpression>, wanted);
    case 'UpdateExpression':
      return lowerUpdate(cx, path as NodePath<t.UpdateExpression>, wanted);
    case 'CallExpression':
      return lowerCall(cx, path);
    default:
      return unsupported(path);
  }
}
