// The exports of a CommonJS module, as people, TypeScript and esbuild write them.
import type { NodePath } from '@babel/traverse';
import { loadedBy, nameOf } from './imports';
import { child, unwrap } from './parse';

const isExports = (path?: NodePath): boolean =>
  !!path && (path.isIdentifier({ name: 'exports' }) || path.matchesPattern('module.exports'));

const propertyOf = (object: NodePath | undefined, name: string): NodePath | undefined =>
  object?.isObjectExpression()
    ? (object
        .get('properties')
        .find((one) => one.isObjectProperty() && nameOf(one.node.key) === name)
        ?.get('value') as NodePath | undefined)
    : undefined;

/** What `() => x` or `function () { return x; }` gives. */
function gottenBy(getter?: NodePath): NodePath | undefined {
  if (!getter?.isFunction()) return undefined;
  const body = getter.get('body') as NodePath;
  const first = body.isBlockStatement() ? body.get('body')[0] : undefined;
  return first
    ? first.isReturnStatement()
      ? (first.get('argument') as NodePath)
      : undefined
    : body;
}

function exportedBy(expression: NodePath, name: string): NodePath | undefined {
  if (expression.isAssignmentExpression()) {
    const [left, right] = [expression.get('left'), unwrap(expression.get('right'))];
    if (left.isMemberExpression() && isExports(left.get('object')))
      return nameOf(left.node.property) === name ? right : undefined;
    if (!left.matchesPattern('module.exports') || right.isCallExpression()) return undefined;
    return right.isObjectExpression()
      ? propertyOf(right, name)
      : name === 'default'
        ? right
        : undefined;
  }
  if (!expression.isCallExpression()) return undefined;
  const [callee, [target, second, third]] = [expression.get('callee'), expression.get('arguments')];
  if (callee.isIdentifier({ name: '__export' })) return gottenBy(propertyOf(second, name));
  const defines =
    callee.matchesPattern('Object.defineProperty') &&
    isExports(target) &&
    nameOf(second.node) === name;
  return defines ? gottenBy(propertyOf(third, 'get')) : undefined;
}

const expressionsIn = (statements: NodePath[]): NodePath[] =>
  statements.flatMap((one) => (one.isExpressionStatement() ? [one.get('expression')] : []));

/** The expression that an export has. The last one counts. */
export const commonJsExport = (statements: NodePath[], name: string): NodePath | undefined =>
  expressionsIn(statements)
    .map((expression) => exportedBy(expression, name))
    .findLast((found) => found?.node && !found.isUnaryExpression({ operator: 'void' }));

/** The function of `module.exports = f`, in a module that exports nothing else. */
export function onlyExport(statements: NodePath[]): NodePath | undefined {
  const [only, ...more] = expressionsIn(statements).filter((one) => {
    const left = one.isAssignmentExpression() ? one.get('left') : undefined;
    return isExports(left) || (!!left?.isMemberExpression() && isExports(left.get('object')));
  });
  if (!only || more.length > 0 || !child(only, 'left').matchesPattern('module.exports'))
    return undefined;
  const value = unwrap(child(only, 'right'));
  const declared = value.isIdentifier() ? value.scope.getBinding(value.node.name)?.path : value;
  return declared?.isFunction() ? value : undefined;
}

/** The modules of `__exportStar(require('x'), exports)`. */
export const commonJsStars = (statements: NodePath[]): string[] =>
  expressionsIn(statements).flatMap((call) =>
    call.isCallExpression() && nameOf(call.node.callee) === '__exportStar'
      ? (loadedBy(call.get('arguments')[0]) ?? [])
      : [],
  );
