// Lowers loops, and recognises those that count.
import type { NodePath } from '@babel/traverse';
import { child, children, spanOf, unwrap } from '../../frontend/parse';
import { markerOf } from '../markers';
import {
  assign,
  counterAfter,
  countOf,
  isOp,
  isRead,
  literal,
  newVariable,
  numberIn,
  op,
  read,
  type Assign,
  type Expr,
  type For,
  type Label,
  type Source,
  type Stmt,
} from '../tree';
import { assignedIn, exitsOf, hasLoad, isSame, mentions, partsOf, storedIn } from '../walk';
import { refuse, type Lowering } from './context';
import { bind, lowerExpression, unsupported } from './expressions';
import { breakable, lowerStatement } from './statements';

const FLIPPED: Record<string, string> = {
  '<': '>',
  '<=': '>=',
  '>': '<',
  '>=': '<=',
  '!==': '!==',
  '!=': '!=',
};

/** What an assignment adds to its variable, and whether it subtracts that. */
export function stepOf({ variable, value }: Assign): [step: Expr, subtracts: boolean] | undefined {
  if (!isOp(value, '+', '-')) return undefined;
  const isOwn = (expr: Expr): boolean =>
    isRead(isOp(expr, 'number') ? expr.args[0] : expr, variable);
  const [left, right] = value.args;
  const step = isOwn(left) ? right : value.op === '+' && isOwn(right) ? left : undefined;
  const known = step && numberIn(step);
  if (known === undefined) return step && [step, value.op === '-'];
  return Number.isInteger(known) && known !== 0
    ? [literal(Math.abs(known)), known < 0 !== (value.op === '-')]
    : undefined;
}

/** Emits the loop as a `for`, or says why it is none. */
function counted(
  cx: Lowering,
  source: Source,
  test: Expr,
  body: Stmt[],
  updates: Stmt[],
): string | undefined {
  const at = spanOf(source.node);
  if (!isOp(test, ...Object.keys(FLIPPED)))
    return 'its test is not a comparison of a counter with a bound';
  const update = updates.find(
    (stmt): stmt is Assign =>
      stmt.kind === 'assign' && test.args.some((side) => isRead(side, stmt.variable)),
  );
  const [step, down] = (update && stepOf(update)) ?? [];
  if (!update || !step) return 'it has no counter that moves by a whole, fixed step';
  const { variable } = update;
  const isLeft = isRead(test.args[0], variable);
  const bound = test.args[isLeft ? 1 : 0];
  const others = updates.filter((stmt) => stmt !== update);
  const rest = [...body, ...others];
  let comparison = isLeft ? test.op : FLIPPED[test.op];
  // If it missed its bound it would never end.
  if (comparison[0] === '!' && numberIn(step) === 1 && exitsOf(body).length === 0)
    comparison = down ? '>' : '<';
  if (comparison[0] !== (down ? '>' : '<')) return 'its counter may not move towards its bound';
  const assigned = assignedIn(rest);
  const own = new Set([variable]);
  if (
    assigned.has(variable) ||
    others.some((stmt) => stmt.kind !== 'assign' || mentions(stmt.value, own))
  )
    return `its counter \`${variable.name}\` is changed in its body`;
  const watched = [bound, step]
    .flatMap(partsOf)
    .flatMap((part) => (part.kind === 'load' ? [part.array] : []));
  const isStored = storedIn(rest).some((array) => watched.some((other) => isSame(array, other)));
  if (isStored || [bound, step].some((part) => mentions(part, assigned.add(variable))))
    return 'its bound or its step changes as it runs';

  const counter = newVariable(variable.name);
  const [limit, stride] = [bound, step].map((part) =>
    hasLoad(part) ? cx.keep(part, at, 'bound') : part,
  );
  const loop: For = {
    kind: 'for',
    counter,
    start: cx.keep(read(variable), at, 'start'),
    test: comparison as For['test'],
    bound: limit,
    step: stride,
    watched,
    body: [assign(variable, read(counter), update.at), ...rest],
    source,
  };
  cx.emit(loop, assign(variable, counterAfter(loop, countOf(loop)), update.at));
  return undefined;
}

function lowerForOf(cx: Lowering, path: NodePath, source: Source, lowerBody: () => Stmt): void {
  const [left, at] = [child(path, 'left'), spanOf(child(path, 'right').node)];
  const array = cx.keep(lowerExpression(cx, child(path, 'right')), at, 'array');
  const counter = newVariable('index');
  const declares = left.isVariableDeclaration();
  const body = cx.block(() => {
    const target = declares ? child(children(left, 'declarations')[0], 'id') : left;
    bind(cx, target, { kind: 'load', array, index: read(counter), at }, declares);
    cx.emit(lowerBody());
  });
  const bound: Expr = { kind: 'member', object: array, name: 'length' };
  cx.emit({
    kind: 'for',
    counter,
    start: literal(0),
    test: '<',
    bound,
    step: literal(1),
    watched: [],
    body,
    source,
  });
}

/** For a test of `i--` or `i-- > 0`: the decrement, and how its result compares with -1. */
function countdownIn(condition: NodePath): [NodePath, comparison: string] | undefined {
  const test = unwrap(condition);
  const compares =
    test.isBinaryExpression({ operator: '>' }) &&
    child(test, 'right').isNumericLiteral({ value: 0 });
  const step = compares ? unwrap(child(test, 'left')) : test;
  const counts =
    step.isUpdateExpression({ operator: '--', prefix: false }) &&
    child(step, 'argument').isIdentifier();
  return counts ? [step, compares ? '>' : '!=='] : undefined;
}

function lowerRounds(
  cx: Lowering,
  path: NodePath,
  source: Source,
  end: Label,
  lowerBody: () => Stmt,
): void {
  const optional = (key: string): NodePath | undefined =>
    child(path, key).node ? child(path, key) : undefined;
  const [init, condition, update] = ['init', 'test', 'update'].map(optional);
  if (init?.isVariableDeclaration()) lowerStatement(cx, init);
  else if (init) lowerExpression(cx, init, false);
  const [step, comparison] =
    (condition && !update && !path.isDoWhileStatement() && countdownIn(condition)) || [];
  if (step) lowerExpression(cx, step, false);
  const [effects, test] = cx.capture(() =>
    step
      ? op(comparison!, lowerExpression(cx, child(step, 'argument')), literal(-1))
      : condition
        ? lowerExpression(cx, condition)
        : literal(true),
  );
  const body = [lowerBody()];
  const updates = cx.block(() => (step ?? update) && lowerExpression(cx, (step ?? update)!, false));
  const why =
    !path.isForStatement() && !step
      ? 'it is a while loop, whose rounds cannot be counted'
      : effects.length > 0
        ? 'its test has effects'
        : counted(cx, source, test, body, updates);
  if (!why) return;
  const leave: Stmt = { kind: 'jump', label: end, at: spanOf(path.node) };
  const check: Stmt[] = [
    ...effects,
    { kind: 'if', test: op('!', test), body: [leave], otherwise: [] },
  ];
  const rounds = path.isDoWhileStatement() ? [...body, ...check] : [...check, ...body, ...updates];
  cx.emit({ kind: 'repeat', body: rounds, source, why });
}

export function lowerLoop(cx: Lowering, path: NodePath, labels: string[]): void {
  if (path.isForInStatement() || path.isForOfStatement({ await: true })) unsupported(path);
  const marker = markerOf(path);
  if (marker?.kind === 'never_gpu') refuse('a loop in it is marked @never_gpu', path);
  // A helper's own marker is for its own callers.
  const source = { node: path.node, marker: cx.frame.helper ? undefined : marker };
  const next = newVariable('next');
  const lowerBody = (): Stmt => ({
    kind: 'block',
    label: next,
    body: cx.block(() => lowerStatement(cx, child(path, 'body'))),
  });
  const lower = (end: Label): void =>
    path.isForOfStatement()
      ? lowerForOf(cx, path, source, lowerBody)
      : lowerRounds(cx, path, source, end, lowerBody);
  breakable(cx, labels, true, lower, next);
}
