// Makes a `for` of each loop in a run that counts. The counter may be used afterwards, and the bound may
// be read from an array which the loop does not write.
//
//   each: loop {                          each: block {
//     if not(lt(i, n)) { leave each }       start = i
//     ...                             =>    for serial (i#2 = start; i#2 < n; i#2 += 1) { i = i#2; ... }
//     i = add(i, 1)                         i = add(start, the count of rounds)
//   }                                     }
import { holdsBigints } from '../../analysis/bigints';
import { readFirstIn } from '../../analysis/liveness';
import type { LoopMarker } from '../../frontend/marked';
import { assign, block, read } from '../../ir/build';
import { sameExpression } from '../../ir/compare';
import {
  counterAfter,
  isAny,
  literal,
  local,
  negated,
  numberIn,
  raw,
  tripCount,
} from '../../ir/formulas';
import type { Expr, For, Loop, Op, Span, Stmt } from '../../ir/nodes';
import { replaced } from '../../ir/host';
import {
  changedIn,
  inputsOf,
  isOpaque,
  loadedIn,
  mentions,
  partsIn,
  statementsIn,
  storedIn,
} from '../../ir/uses';
import { escapes, operands, rewriteStatements, valuesBySlot, type Slot } from '../../ir/walk';
import { conditionIn, countingOf, MOVING_BOUND, NO_COUNTER } from '../../analysis/counting';
import { gainOf, wholeStep } from './gains';

/** The variables that are terms or factors of an index, or of the start of a counter that is one. */
function wholeVariables(body: Stmt[]): Set<Slot> {
  const termsOf = (expr: Expr): Slot[] =>
    expr.kind === 'read'
      ? [expr.variable]
      : isAny(
            expr,
            'add',
            'sub',
            'mul',
            'neg',
            'toNumber',
            'asInteger',
            'shl',
            'min',
            'max',
            'cellOf',
          )
        ? expr.args.flatMap(termsOf)
        : [];
  const all = statementsIn(body);
  const found = new Set(
    [...all, ...partsIn(body)].flatMap((one) => ('index' in one ? termsOf(one.index) : [])),
  );
  const values = valuesBySlot(body);
  for (const slot of found)
    for (const value of values.get(slot) ?? []) for (const term of termsOf(value)) found.add(term);
  return found;
}

/** What the run as a whole shows of a loop's variables. */
interface Evidence {
  whole: Set<Slot>;
  /** They are given a constant with a fraction. */
  fractional: Set<Slot>;
}

/** The statements that replace a loop, or why it is no `for`. */
function counted(
  loop: Loop,
  test: Expr,
  body: Stmt[],
  updates: Stmt[],
  evidence?: Evidence,
): Stmt[] | string {
  const { at, marker, unroll } = loop;
  const isUnequal = isAny(test, 'not') && isAny(test.args[0], 'looseEq');
  const condition = isUnequal ? raw('ne', ...(test.args[0] as Op).args) : test;
  const counting = countingOf(condition, body, updates);
  if (typeof counting === 'string') return counting;
  if (holdsBigints(counting.update.variable)) return 'its counter is a bigint';
  const { step, subtracts: down } = wholeStep(counting) ?? {};
  if (!step) return NO_COUNTER;
  const { update, to: bound } = counting;
  const { variable } = update;
  const mayBeFraction = step.kind !== 'const' || evidence?.fractional.has(variable);
  // Such steps must be added up one by one, since each sum is rounded.
  if (evidence && !marker && mayBeFraction && !evidence.whole.has(variable))
    return `its counter \`${variable.name}\` is no index, and may move by fractions`;
  const rest = [...body, ...updates.filter((stmt) => stmt !== update)];
  let comparison = counting.test;
  // If it missed its bound it would never end.
  if (comparison === 'ne' && numberIn(step) === 1 && escapes(body).size === 0)
    comparison = down ? 'gt' : 'lt';
  if (comparison[0] !== (down ? 'g' : 'l')) return 'its counter may not move towards its bound';
  const watched = loadedIn([bound, step].map((part) => assign(variable, part)));
  if (storedIn(rest).some((array) => watched.includes(array))) return MOVING_BOUND;

  const before: Stmt[] = [];
  const kept = (value: Expr, name: string): Expr => {
    const holder = local(name);
    before.push(assign(holder, value, at));
    return read(holder);
  };
  const [to, stride] = [bound, step].map((part) => (isOpaque(part) ? kept(part, 'bound') : part));
  const counter = local(variable.name);
  const made: For = {
    kind: 'for',
    label: { name: counter.name },
    counter,
    from: kept(read(variable), 'start'),
    test: comparison as For['test'],
    to,
    step: down ? negated(stride) : stride,
    schedule: 'serial',
    unroll,
    marker,
    watched,
    body: [assign(variable, read(counter), update.at), ...rest],
    at,
  };
  return [...before, made, assign(variable, counterAfter(made, tripCount(made)), update.at)];
}

/** A test of `i--` or `i-- > 0` becomes a step before the loop, a comparison with -1, and a step after each round. */
function countdown(loop: Loop): Stmt[] | string | undefined {
  const [copy, step, leave, body, ...more] = loop.body;
  const test = conditionIn(leave, loop);
  if (copy?.kind !== 'assign' || step?.kind !== 'assign' || !test || body?.kind !== 'block')
    return undefined;
  const before = raw('toNumber', read(step.variable));
  const isStep =
    sameExpression(copy.value, before) &&
    sameExpression(step.value, raw('sub', before, literal(1)));
  const isAbove = sameExpression(test, raw('gt', read(copy.variable), literal(0)));
  if (
    !isStep ||
    more.length > 0 ||
    !(isAbove || sameExpression(test, raw('truthy', read(copy.variable))))
  )
    return undefined;
  const made = counted(
    loop,
    raw(isAbove ? 'gt' : 'ne', read(step.variable), literal(-1)),
    [body],
    [step],
  );
  return typeof made === 'string' ? made : [step, ...made];
}

/** The same for a test of `--i` or `--i >= 0`, which sees the value that the round has. */
function stepsFirst(loop: Loop, { whole }: Evidence): Stmt[] | undefined {
  const [step, leave, body, ...more] = loop.body;
  const test = conditionIn(leave, loop);
  if (step?.kind !== 'assign' || !test || body?.kind !== 'block' || more.length > 0)
    return undefined;
  if (!loop.marker && !whole.has(step.variable)) return undefined;
  const isTruth = sameExpression(test, raw('truthy', read(step.variable)));
  const made = counted(
    loop,
    isTruth ? raw('ne', read(step.variable), literal(0)) : test,
    [body],
    [step],
  );
  return typeof made === 'string' ||
    step.value.kind !== 'op' ||
    step.value.args[1]?.kind !== 'const'
    ? undefined
    : [step, ...made];
}

/** A loop whose body takes the steps, as in `while (i < n) x[i++] = 0`, gets a second counter that takes them at once. */
function steppedInBody(loop: Loop, test: Expr, { whole }: Evidence): Stmt[] | undefined {
  const body = loop.body.slice(1);
  const changing = changedIn(body);
  const side = operands(test).find((one) => one.kind === 'read' && changing.has(one.variable));
  if (side?.kind !== 'read' || !(loop.marker || whole.has(side.variable))) return undefined;
  const { variable } = side;
  const gain = gainOf(body, variable, changing);
  if (!gain) return undefined;
  const counter = local(variable.name);
  const made = counted(
    loop,
    replaced(test, (one) => (one === variable ? read(counter) : undefined)),
    [assign(variable, read(counter), loop.at), ...body],
    [assign(counter, raw('add', read(counter), gain), loop.at)],
  );
  if (typeof made === 'string') return undefined;
  return [
    assign(counter, read(variable), loop.at),
    ...made,
    assign(variable, read(counter), loop.at),
  ];
}

function recognised(loop: Loop, evidence: Evidence): Stmt[] | string {
  const { body, at } = loop;
  // The front end puts the written body in a block, and the updates after it.
  const end = body.findLastIndex((stmt) => stmt.kind === 'block' && stmt.at === at) + 1 || -1;
  const [test, updates] = [conditionIn(body[0], loop), body.slice(end)];
  if (updates.length === 0 || conditionIn(body.at(-1), loop))
    return (
      countdown(loop) ??
      stepsFirst(loop, evidence) ??
      (test && steppedInBody(loop, test, evidence)) ??
      'it is a while loop, whose rounds cannot be counted'
    );
  if (test) {
    const made = counted(loop, test, body.slice(1, end), updates, evidence);
    const isMovedInBody = operands(test).some((side) =>
      mentions(side, changedIn(body.slice(1, end))),
    );
    return (
      (typeof made === 'string' && isMovedInBody && steppedInBody(loop, test, evidence)) || made
    );
  }
  return end === 1
    ? 'it has no test'
    : 'its test changes a variable, or calls a helper that reads an array; work out the bound before the loop';
}

/** The statements before a loop's test, such as a helper's for its bound, if they do the same in every round. */
function fixedStart(loop: Loop): Stmt[] {
  const end = loop.body.findIndex((stmt) => conditionIn(stmt, loop));
  const [start, rest] = [loop.body.slice(0, Math.max(end, 0)), loop.body.slice(end)];
  if (start.length === 0) return start;
  const [own, later] = [changedIn(start), changedIn(rest)];
  const isFixed =
    escapes(start).size === 0 &&
    statementsIn(start).every((stmt) => stmt.kind !== 'store' && !inputsOf(stmt).some(isOpaque)) &&
    ![...own].some((slot) => later.has(slot)) &&
    ![...readFirstIn(start)].some((slot) => own.has(slot) || later.has(slot));
  return isFixed ? start : [];
}

export function countRegionLoops(body: Stmt[], markers: ReadonlyMap<Span, LoopMarker>): Stmt[] {
  const fractional = statementsIn(body).flatMap((stmt) =>
    stmt.kind === 'assign' && numberIn(stmt.value)! % 1 ? stmt.variable : [],
  );
  const evidence = { whole: wholeVariables(body), fractional: new Set<Slot>(fractional) };
  return rewriteStatements(body, (stmt) => {
    if (stmt.kind !== 'loop') return stmt;
    const start = fixedStart(stmt);
    const loop = { ...stmt, body: stmt.body.slice(start.length), marker: markers.get(stmt.at!) };
    const made = recognised(loop, evidence);
    const { label, at } = loop;
    const rounds =
      typeof made === 'string' ? [{ ...loop, label: { name: 'rounds' }, uncounted: made }] : made;
    return block(label, [...start, ...rounds], at);
  });
}
