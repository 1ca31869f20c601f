// Makes counted loops of those that count by hand, and works out running indexes from the counter.
//
//   var p = starts[r]                          let end = starts[r + 1]
//   loop {                                     for (k = p; k < end; k += 1) {
//     if ge(p, starts[r + 1]) { leave }   =>     s = add(s, x[k])
//     s = add(s, x[p]); p = add(p, 1)          }
//   }
import { Algebra } from '../../analysis/algebra';
import { conditionIn } from '../../analysis/counting';
import {
  assign,
  constant,
  convert,
  countedLoop,
  declare,
  int,
  isConst,
  isOp,
  isRead,
  op,
  read,
  select,
  variable,
} from '../../ir/build';
import { I32_MAX, type Expr, type For, type Loop, type Stmt, type Variable } from '../../ir/nodes';
import { changedIn, mentions, settersOf, statementsIn } from '../../ir/uses';
import {
  assignedIn,
  contains,
  declaredIn,
  escapes,
  hasLoad,
  isLazy,
  isLoop,
  someStatement,
  mapBodies,
  replacing,
  mentionedIn,
  rewriteExpressions,
  rewriteStatements,
  someExpression,
  type Slot,
} from '../../ir/walk';
import { accessesIn } from './accesses';
import { roundsOf } from './rounds';
import { asDouble } from './space';

const testsOverflow = (stmt: Stmt, counter: Slot): boolean =>
  stmt.kind === 'if' &&
  isOp(stmt.test, 'gt') &&
  stmt.test.args[0].kind === 'read' &&
  stmt.test.args[0].variable === counter &&
  isConst(stmt.test.args[1], I32_MAX - 1) &&
  stmt.otherwise.length === 0 &&
  stmt.then.every((inner) => inner.kind === 'fail' && inner.reason === 'wrap');

/** A variable that every round moves by the same step, at one place. */
interface Running {
  variable: Variable;
  step: Expr;
  position: number;
}

function runningIn(round: Stmt[], moved: Variable, inner: ReadonlySet<Slot>): Running | undefined {
  const [update, ...others] = settersOf(statementsIn(round), moved);
  const position = round.indexOf(update);
  if (position < 0 || others.length > 0 || update.kind !== 'assign' || !isOp(update.value, 'add'))
    return undefined;
  const [left, step] = update.value.args;
  const isCopy = (stmt: Stmt): boolean =>
    stmt.kind === 'declare' &&
    isRead(left, stmt.variable) &&
    !!stmt.value &&
    isRead(stmt.value, moved) &&
    !assignedIn(round).has(stmt.variable);
  const isOwn = isRead(left, moved) || round.slice(0, position).some(isCopy);
  const isFixed = !contains(step, isLazy) && !mentions(step, inner);
  return isOwn && isFixed ? { variable: moved, step, position } : undefined;
}

/** A round without the update. `valueAt` gives the variable before it, or with 1 after it. */
const without = (
  round: Stmt[],
  { variable: moved, position }: Running,
  valueAt: (steps: number) => Expr,
): Stmt[] =>
  [round.slice(0, position), round.slice(position + 1)].flatMap((part, steps) =>
    rewriteExpressions(part, (expr) => (isRead(expr, moved) ? valueAt(steps) : expr)),
  );

const isWidened = (expr: Expr): boolean => isOp(expr, 'convert') && expr.args[0].type === 'u32';

/** A counter between two `u32`s. An index from it faults long before the rounds pass an `i32`. */
function countedWide(
  round: Stmt[],
  running: Running,
  start: Expr,
  bound: Expr,
): Stmt[] | undefined {
  const { variable: old } = running;
  const [end, count, counter] = [
    variable('end', 'u32'),
    variable('count', 'i32'),
    variable(old.name, 'i32'),
  ];
  const origin = variable('start', 'u32');
  const first = read(origin);
  const indexAt = (steps: number): Expr =>
    op('add', [convert(first, 'i32'), op('add', [read(counter), int(steps)])]);
  const isIndex = (expr: Expr): boolean => isOp(expr, 'toIndex') && isRead(expr.args[0], old);
  const earlier = round.slice(0, running.position);
  const faults = accessesIn(earlier).some(
    ({ node, always, loops }) =>
      node.kind === 'load' && node.guarded && always && loops.length === 0 && isIndex(node.index),
  );
  if (!faults || !isWidened(start) || !isWidened(bound)) return undefined;
  const indexed = [
    ...replacing(earlier, (expr) => (isIndex(expr) ? indexAt(0) : undefined)),
    ...round.slice(running.position),
  ];
  const body = without(indexed, running, (steps) =>
    convert(convert(indexAt(steps), 'u32'), 'wide'),
  );
  const span = op('min', [op('sub', [read(end), first]), constant(I32_MAX, 'u32')]);
  return [
    declare(origin, convert(read(old), 'u32')),
    declare(end, convert(bound, 'u32')),
    declare(count, select(op('lt', [first, read(end)]), convert(span, 'i32'), int(0))),
    ...countedLoop(counter, [int(0), read(count), int(1)], body),
  ];
}

/** `before` and `after` are the statements around it. */
function counted(loop: Loop, before: Stmt[], after: Stmt[], algebra: Algebra): Stmt[] | undefined {
  const condition = conditionIn(loop.body[0], loop);
  if (!condition || !isOp(condition, 'lt') || condition.args[0].kind !== 'read') return undefined;
  const [{ variable: old }, bound] = [condition.args[0], condition.args[1]];
  // A counter that stays below an `i32` cannot overflow by a step of one.
  const round = loop.body.slice(1).filter((stmt) => !testsOverflow(stmt, old));
  const changed = changedIn([loop]);
  const running = runningIn(round, old, changed);
  const declared = before.find((stmt) => stmt.kind === 'declare' && stmt.variable === old);
  const counts =
    running &&
    isConst(running.step, 1) &&
    (algebra.isStable(bound) || !(hasLoad(bound) || mentions(bound, changed))) &&
    declared?.kind === 'declare' &&
    !mentionedIn(after).has(old);
  if (!counts) return undefined;
  const [counter, end] = [{ ...old }, variable('end', 'i32')];
  const own =
    old.type === 'i32'
      ? [
          declare(end, bound),
          ...countedLoop(
            counter,
            [read(old), read(end), int(1)],
            without(round, running, (steps) => op('add', [read(counter), int(steps)])),
          ),
        ]
      : old.type === 'wide' && declared.value && !assignedIn(before).has(old)
        ? countedWide(round, running, declared.value, bound)
        : undefined;
  return own?.map((stmt) =>
    stmt.kind === 'for' ? { ...stmt, label: loop.label, at: loop.at } : stmt,
  );
}

function withoutRunningIndexes(given: For, before: Stmt[], after: Stmt[]): Stmt[] {
  const rounds = roundsOf(given);
  const inner = new Set([...changedIn([given]), ...declaredIn([given])]);
  const isFixed = !contains(given.from, isLazy) && !mentions(given.from, inner);
  if (rounds?.step !== 1 || !isFixed || escapes(given.body).size > 0) return [given];
  let { body } = given;
  const finals: Stmt[] = [];
  for (const moved of assignedIn(body)) {
    const running =
      moved.type === 'i32' && !declaredIn(body).has(moved) && runningIn(body, moved, inner);
    if (!running || body.some((stmt) => testsOverflow(stmt, moved))) continue;
    const gone = (count: Expr): Expr => op('add', [read(moved), op('mul', [count, running.step])]);
    const round = op('sub', [read(given.counter), given.from]);
    const rest = without(body, running, (steps) => gone(op('add', [round, int(steps)])));
    // One that only counts is a sum like any other.
    if (!someExpression(rest, (expr) => isRead(expr, moved))) continue;
    body = rest;
    if (!declaredIn(before).has(moved) || mentionedIn(after).has(moved))
      finals.push(assign(moved, gone(convert(rounds.count, 'i32'))));
  }
  return [{ ...given, body }, ...finals];
}

export function withCounters(body: Stmt[], algebra: Algebra): Stmt[] {
  return body.flatMap((given, i) => {
    const stmt = mapBodies(given, (inner) => withCounters(inner, algebra));
    // A function may use the variables around it.
    if (!isLoop(stmt) || someStatement(stmt.body, ({ kind }) => kind === 'invoke')) return stmt;
    const [before, after] = [body.slice(0, i), body.slice(i + 1)];
    return ((stmt.kind === 'loop' && counted(stmt, before, after, algebra)) || [stmt]).flatMap(
      (one) => (one.kind === 'for' ? withoutRunningIndexes(one, before, after) : one),
    );
  });
}

/** What a launch can vouch for, by `needs`: that a step is positive, and that a count stays an `i32`. */
export function withLaunchFacts(given: Stmt[], params: Slot[], needs: Expr[]): Stmt[] {
  const algebra = new Algebra(given, params);
  const known = (expr: Expr): Expr | undefined =>
    algebra.isUniform(expr) ? algebra.expand(expr) : undefined;
  const stepped = rewriteStatements(given, (loop) => {
    const step = loop.kind === 'for' && loop.plain && loop.test === 'lt' && known(loop.step);
    if (
      !step ||
      step.kind === 'const' ||
      !algebra.isStable(loop.from) ||
      algebra.readsMemory(loop.from)
    )
      return loop;
    needs.push(op('gt', [step, int(1)]));
    const { counter, from, to } = loop;
    const last = op('sub', [convert(op('sub', [to, from]), 'u32'), constant(1, 'u32')]);
    const steps = convert(op('divTrunc', [last, convert(step, 'u32')]), 'i32');
    const [round, count] = [variable('round', 'i32'), variable('count', 'i32')];
    const position = declare(counter, op('add', [from, op('mul', [read(round), step])]));
    const bounds = { from: int(0), test: 'le' as const, to: read(count), step: int(1) };
    return [
      declare(count, select(op('lt', [from, to]), steps, int(-1))),
      { ...loop, ...bounds, counter: round, body: [position, ...loop.body] },
    ];
  });

  /** The most that a count can gain in a body, if only steps of one in loops of known lengths move it. */
  const gain = (body: Stmt[], count: Variable): Expr | undefined =>
    body.reduce<Expr | undefined>(
      (total, stmt) => {
        if (!total || !assignedIn([stmt]).has(count)) return total;
        let own: Expr | undefined;
        if (stmt.kind === 'assign') {
          const running = runningIn([stmt], count, new Set());
          own = running && isConst(running.step, 1) ? constant(1, 'f64') : undefined;
        } else if (stmt.kind === 'if') own = gain([...stmt.then, ...stmt.otherwise], count);
        else if (stmt.kind === 'block') own = gain(stmt.body, count);
        else if (stmt.kind === 'for') {
          const [rounds, each] = [
            roundsOf(stmt) && known(roundsOf(stmt)!.count),
            gain(stmt.body, count),
          ];
          own = rounds && each && op('mul', [asDouble(rounds), each]);
        }
        return own && op('add', [total, own]);
      },
      constant(0, 'f64'),
    );
  return stepped.reduce((body, stmt) => {
    if (
      stmt.kind !== 'declare' ||
      stmt.variable.type !== 'i32' ||
      !stmt.value ||
      !isConst(stmt.value, 0)
    )
      return body;
    const tests = statementsIn(body).filter((one) => testsOverflow(one, stmt.variable));
    const most = tests.length > 0 && gain(stepped, stmt.variable);
    if (!most) return body;
    needs.push(op('lt', [most, constant(I32_MAX, 'f64')]));
    return rewriteStatements(body, (one) => (testsOverflow(one, stmt.variable) ? [] : one));
  }, stepped);
}
