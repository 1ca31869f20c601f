// Runs the rounds of each `lane` loop several at a time, as the lanes of vectors. All control stays scalar:
// lanes that part at a branch run its arms in turn, under masks, and those that jump wait at the label.
//
//   for lane (i = 0; i < n; i += 1) {        lanes: loop {
//     if gt(x[i], 0f) {                        let running: boolx4 = lt(ramp(0, 1), broadcast(sub(n, i)))
//       y[i] = 1f                       =>     let taking: boolx4 = and(running, gt(x[ramp(i, 1)], broadcast(0f)))
//     }                                        if any(taking) { y[ramp(i, 1)] = broadcast(1f) where taking }
//   }                                          i = add(i, 4)
//                                              ...
//
// It takes `if`, `loop` and `block`, and no `for` or `switch`. analysis/lanes.ts says what can stay scalar.
import { isOverLanes, Lanes } from '../../analysis/lanes';
import {
  assign,
  block,
  bool,
  constant,
  declare,
  int,
  isOp,
  isRead,
  jump,
  load,
  not,
  op,
  read,
  variable,
  when,
} from '../../ir/build';
import { asRoutine } from '../../ir/functions';
import type {
  Atomic,
  Block,
  Definition,
  Expr,
  If,
  Label,
  Loop,
  Op,
  Parameter,
  Routine,
  Stmt,
  Store,
  Variable,
} from '../../ir/nodes';
import { anyLane, blend, broadcast, lanewise, ramp } from '../../ir/vectors';
import {
  escapes,
  expressionsOf,
  jumpsTo,
  mapBodies,
  rewriteExpressions,
  rewriteStatements,
  someStatement,
} from '../../ir/walk';
import { LaneValues, spread, vector, type LaneValue, type VectorUnit } from './values';

/** A routine that has this parameter is given the number of lanes in a vector. */
export const WIDTH = variable('width', 'i32');

const NOBODY = broadcast(bool(false));
const either = (a: Expr, b: Expr): Expr => lanewise('or', 'bool', a, b);

/** Calls name a function by its label, so its returns get another. */
function withOwnExit({ label, body }: Definition): Pick<Routine, 'exit' | 'body'> {
  const exit = { ...label };
  return {
    exit,
    body: rewriteStatements(body, (stmt) =>
      stmt.kind === 'jump' && stmt.label === label ? jump(exit, stmt.at) : stmt,
    ),
  };
}

class Vectoriser extends LaneValues {
  /** The lanes that wait at a label, where that must be kept track of. */
  private readonly arrived = new Map<Label, Variable>();
  /** Where to go when no lane is left running. */
  private rejoin?: Label;

  statements(body: Stmt[]): Stmt[] {
    return this.aside(() => this.inOrder(body));
  }

  private inOrder(body: Stmt[]): void {
    for (const stmt of body) {
      if (this.mask) this.inLanes(stmt);
      else this.outside(stmt);
      if (stmt.kind === 'jump') break;
    }
  }

  private outside(stmt: Stmt): unknown {
    if (isOverLanes(stmt)) return this.overLanes(stmt);
    if (stmt.kind !== 'function')
      return this.out.push(mapBodies(stmt, (body) => this.statements(body)));
    const { params, results, body } = vectoriseRoutine(
      { ...asRoutine(stmt), ...withOwnExit(stmt) },
      this.unit,
    );
    return this.out.push({ ...stmt, params: params as Variable[], results, body });
  }

  private inLanes(stmt: Stmt): unknown {
    switch (stmt.kind) {
      case 'declare':
        if (!stmt.value)
          return this.out.push({ ...stmt, variable: this.variableFor(stmt.variable) });
        return this.set(stmt, stmt.variable, this.value(stmt.value));
      case 'assign':
        return this.set(stmt, stmt.variable, this.value(stmt.value));
      case 'allocate':
        return this.out.push({ ...stmt, array: this.arrayFor(stmt.array) });
      case 'store':
        return this.store(stmt);
      case 'atomic':
        return this.atomic(stmt);
      case 'invoke': {
        const args = [...stmt.args.map((arg) => spread(this.value(arg))), read(this.mask!)];
        const results = stmt.results.map(({ name, type }) =>
          this.declare(name, broadcast(constant(0, type))),
        );
        this.out.push({ ...stmt, args, results });
        return results.forEach((result, i) =>
          this.set(stmt, stmt.results[i], vector(read(result))),
        );
      }
      case 'if':
        return this.branch(stmt);
      case 'loop':
      case 'block':
        return this.labelled(stmt);
      case 'jump':
        if (!this.lanes.masked.has(stmt.label)) return this.out.push(stmt);
        this.arrive(stmt.label, read(this.mask!));
        return this.out.push(assign(this.mask!, NOBODY), jump(this.rejoin!));
      default:
        // What is left is there for its checks, which become statements.
        return expressionsOf(stmt).forEach((expr) => this.value(expr));
    }
  }

  private set(stmt: Stmt, source: Variable, value: LaneValue): void {
    const target = this.variableFor(source);
    const put = (given: Expr): void =>
      void this.out.push((stmt.kind === 'declare' ? declare : assign)(target, given, stmt.at));
    if (target.lanes)
      put(
        this.lanes.blended.has(stmt)
          ? blend(read(this.mask!), spread(value), read(target))
          : spread(value),
      );
    else if (value.stride === 0 || value.stride === this.lanes.ofVariable(source)) put(value.expr);
    else this.eachLane([value], undefined, ([one]) => put(one));
  }

  private store(stmt: Store): void {
    const array = this.arrayFor(stmt.array);
    const [index, value] = [this.index(stmt.array, stmt.index, false), this.value(stmt.value)];
    if (index.stride === 0 && value.stride === 0)
      return void this.out.push({ ...stmt, index: index.expr, value: value.expr });
    const mask = this.full ? undefined : read(this.mask!);
    if (!mask || array === stmt.array || index.stride !== 1)
      return void this.out.push({
        ...stmt,
        array,
        index: spread(index),
        value: spread(value),
        mask,
      });
    // No other core has a part in the lanes' own array, so the whole vector can be written.
    const place = spread(this.keep(index));
    return void this.out.push({
      ...stmt,
      array,
      index: place,
      value: blend(mask, spread(value), load(array, place)),
    });
  }

  private atomic(stmt: Atomic): void {
    const { result } = stmt;
    const operands = [stmt.index, ...stmt.args].map((operand) => this.value(operand));
    const olds = this.eachLane(operands, result?.type, ([index, ...args]) => {
      const old = result && this.declare('old', constant(0, result.type));
      this.out.push({ ...stmt, index, args, result: old });
      return old && read(old);
    });
    if (result) this.set(stmt, result, vector(olds!));
  }

  private arrive(label: Label, lanes: Expr): void {
    const arrived = this.arrived.get(label);
    if (arrived) this.out.push(assign(arrived, either(read(arrived), lanes)));
  }

  /** Some lanes may have jumped away. */
  private goOnWith(lanes: Expr): void {
    this.full = false;
    this.out.push(
      assign(this.mask!, lanes),
      when(not(anyLane(read(this.mask!))), [jump(this.rejoin!)]),
    );
  }

  private rejoiningAt(label: Label, body: Stmt[]): Stmt[] {
    const { rejoin } = this;
    this.rejoin = label;
    const inner = this.statements(body);
    this.rejoin = rejoin;
    return inner;
  }

  private branch(stmt: If): void {
    const { then, otherwise } = stmt;
    const leaves = then[0]?.kind === 'jump' && otherwise.length === 0 ? then[0] : undefined;
    // Lanes that stay in a loop are found without negating twice.
    const isNegated = !!leaves && isOp(stmt.test, 'not') && this.lanes.of(stmt.test) !== 0;
    const given = this.value(isNegated ? (stmt.test as Op).args[0] : stmt.test);
    if (given.stride === 0) {
      const [yes, no] = [this.statements(then), this.statements(otherwise)];
      return void this.out.push(when(given.expr, yes, no, stmt.at));
    }
    const test = this.keep(given);
    if (leaves) {
      this.arrive(leaves.label, this.among(test, !isNegated));
      return this.goOnWith(this.among(test, isNegated));
    }
    const escaping = escapes([stmt]).size > 0;
    const arms = [then, otherwise].flatMap((body, i) =>
      body.length > 0 || escaping
        ? [{ body, mask: this.declare('taking', this.among(test, i === 0)) }]
        : [],
    );
    for (const { body, mask } of arms.filter((arm) => arm.body.length > 0)) {
      const end = { name: 'arm' };
      this.under(mask, () => {
        const inner = this.rejoiningAt(end, body);
        for (const one of jumpsTo(inner, end) ? [block(end, inner)] : inner) this.out.push(one);
      });
    }
    if (escaping) this.goOnWith(either(read(arms[0].mask), read(arms[1].mask)));
    return undefined;
  }

  labelled(stmt: Block | Loop): void {
    const { mask, full } = this;
    const { label, body } = stmt;
    const isMasked = this.lanes.masked.has(label);
    const loses = [...escapes([stmt])].some((exit) => this.lanes.masked.has(exit.label));
    if (isMasked && loses) this.arrived.set(label, this.declare('arrived', NOBODY));
    const inner = (this.mask = isMasked ? this.declare('running', read(mask!)) : mask!);
    if (stmt.kind === 'loop' && (isMasked || loses)) this.full = false;
    this.out.push({
      ...stmt,
      body: isMasked ? this.rejoiningAt(label, body) : this.statements(body),
    });
    [this.mask, this.full] = [mask, full && !loses];
    if (isMasked && loses) this.goOnWith(either(read(this.arrived.get(label)!), read(inner)));
  }

  /** The loop over threads takes a vector of them in each round. */
  private overLanes(loop: Loop): void {
    const { width } = this.unit;
    const counter = loop.counter!;
    const bound = ((loop.body[0] as If).test as Op).args[1];
    const left = op('sub', [this.keep({ expr: bound, stride: 0 }).expr, read(counter)]);
    const goesOn = op('gt', [left, int(0)]);
    const body = this.aside(() => {
      this.full = bound.kind === 'const' && bound.value % width === 0;
      this.mask = this.declare(
        'running',
        this.full
          ? broadcast(bool(true))
          : lanewise('lt', 'bool', ramp(int(0), 1), broadcast(left)),
      );
      this.inOrder(loop.body.slice(1, -1));
      this.out.push(
        assign(counter, op('add', [read(counter), int(width)])),
        when(not(goesOn), [jump(loop.label)]),
      );
    });
    [this.mask, this.full] = [undefined, false];
    this.out.push(when(goesOn, [{ ...loop, body }]));
  }
}

const withWidth = <Given extends Routine>(routine: Given, width: number): Given => ({
  ...routine,
  params: routine.params.filter((param) => param !== WIDTH),
  body: rewriteExpressions(routine.body, (expr) => (isRead(expr, WIDTH) ? int(width) : expr)),
});

export function vectorise<Vectorised extends Routine>(
  given: Vectorised,
  unit: VectorUnit,
): Vectorised {
  if (!someStatement(given.body, isOverLanes)) return given;
  const routine = given.params.includes(WIDTH) ? withWidth(given, unit.width) : given;
  return {
    ...routine,
    body: new Vectoriser(new Lanes(routine, false), unit).statements(routine.body),
  };
}

/** A routine that takes a vector for each parameter, and then the mask. */
export function vectoriseRoutine(routine: Routine, unit: VectorUnit): Routine {
  const vectoriser = new Vectoriser(new Lanes(routine, true), unit);
  const mask = (vectoriser.mask = { ...variable('running', 'bool'), lanes: unit.width });
  const own = (source: Parameter): Variable => vectoriser.variableFor(source as Variable);
  return {
    ...routine,
    params: [...routine.params.map(own), mask],
    results: routine.results.map(own),
    exit: { name: 'done' },
    body: vectoriser.aside(() => vectoriser.labelled(block(routine.exit, routine.body))),
  };
}
