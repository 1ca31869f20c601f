// Decides whether each `number` parameter is an integer or a float, from how the kernel uses it.
import { problem, type Reporter } from '../../diagnostics/reporter';
import { isConst, isOp, read } from '../../ir/build';
import { functionsByLabel } from '../../ir/functions';
import type { Definition, Expr, FloatType, Invoke, Kernel, Variable } from '../../ir/nodes';
import { isComparison, type OpName } from '../../ir/ops';
import {
  slotRead,
  valuesBySlot,
  visitExpressions,
  visitStatements,
  type Slot,
} from '../../ir/walk';
import { Inference } from './infer';
import { instantiate } from './instances';
import { isIntegral, type Kind } from './kinds';

const COPYING = new Set<OpName>(['toNumber', 'numberOf', 'select']);
const ADDITIVE = new Set<OpName>([...COPYING, 'add', 'sub', 'neg', 'min', 'max', 'abs']);
const EXACT = new Set<OpName>([...ADDITIVE, 'mul', 'rem']);
const BITWISE = new Set<OpName>([
  ...(['bitAnd', 'bitOr', 'bitXor', 'bitNot', 'shl', 'sar', 'ushr', 'imul', 'clz32'] as const),
  'popcount',
]);

const MIXING = new Set<OpName>(['bitXor', 'imul']);

/** Where the values of a kernel come from. */
class Origins {
  readonly values: Map<Slot, Expr[]>;
  private readonly calls = new Map<Slot, { call: Invoke; callee: Definition; result: Variable }>();
  private readonly summaries = new Map<Set<OpName>, Map<Variable, Expr[]>>();

  constructor({ body }: Kernel) {
    this.values = valuesBySlot(body);
    const functions = functionsByLabel(body);
    visitStatements(body, (call) => {
      if (call.kind !== 'invoke') return;
      const callee = functions.get(call.callee)!;
      call.results.forEach((slot, i) =>
        this.calls.set(slot, { call, callee, result: callee.results[i] }),
      );
    });
  }

  /** A call's result comes from its own arguments, and not from those of other calls. */
  private ofCall(slot: Slot, through: Set<OpName>): Expr[] | undefined {
    if (!this.calls.has(slot)) return undefined;
    const { call, callee, result } = this.calls.get(slot)!;
    const known = this.summaries.get(through) ?? new Map<Variable, Expr[]>();
    this.summaries.set(through, known);
    if (!known.has(result))
      known.set(result, this.of(read(result), through, new Set(), callee.params));
    return known
      .get(result)!
      .map((leaf) => call.args[callee.params.indexOf(slotRead(leaf) as Variable)] ?? leaf);
  }

  /** The expressions from which `root` takes its value, through variables and the given operations. */
  of(root: Expr, through: Set<OpName>, seen = new Set<Slot>(), ends: Slot[] = []): Expr[] {
    const leaves = new Set<Expr>();
    for (const pending = [root]; pending.length > 0;) {
      const expr = pending.pop()!;
      const slot = slotRead(expr);
      const open = slot && (slot.kind === 'array' ? slot.literal : isOpen(slot));
      if (expr.kind === 'op' && through.has(expr.op)) {
        pending.push(...expr.args.slice(expr.op === 'select' ? 1 : 0));
      } else if (!open || !this.values.has(slot) || ends.includes(slot)) {
        leaves.add(expr);
      } else if (!seen.has(slot)) {
        seen.add(slot);
        pending.push(...(this.ofCall(slot, through) ?? this.values.get(slot)!));
      }
    }
    return [...leaves];
  }
}

const isOpen = ({ annotation }: Variable): boolean => !annotation || annotation === 'number';

function holdsVariable(expr: Expr): boolean {
  if (expr.kind === 'op') return expr.args.some(holdsVariable);
  return expr.kind === 'read' || expr.kind === 'builtin' || expr.kind === 'length';
}

/** The operands that JavaScript would cut to 32 bits, and an `f32` would cut to 24. */
function integerUses(kernel: Kernel): Expr[] {
  const uses: Expr[] = [];
  visitExpressions(kernel.body, (expr) => {
    if (expr.kind === 'op' && BITWISE.has(expr.op)) uses.push(...expr.args);
  });
  visitStatements(kernel.body, (stmt) => {
    const exact =
      'array' in stmt &&
      /^[iu]32$/.test(stmt.array.element) &&
      !stmt.array.narrow &&
      !stmt.array.owner;
    if (exact && stmt.kind === 'store') uses.push(stmt.value);
    if (exact && stmt.kind === 'atomic') uses.push(...stmt.args);
  });
  return uses;
}

/** A record's `number` is a float too. `x | 0` and `~~x` only round it, which is fine. */
function checkNumberFields(kernel: Kernel, origins: Origins, reporter: Reporter): void {
  if (!kernel.params.some((param) => param.kind === 'array' && param.fields)) return;
  const rounded = new Set<Expr>();
  visitExpressions(kernel.body, (expr) => {
    if (
      expr.kind === 'op' &&
      (expr.op === 'bitNot' || (BITWISE.has(expr.op) && expr.args[1] && isConst(expr.args[1], 0)))
    )
      rounded.add(expr.args[0]);
  });
  const seen = new Set<Slot>();
  for (const use of integerUses(kernel).filter((expr) => !rounded.has(expr))) {
    for (const source of origins.of(use, COPYING, seen)) {
      if (source.kind !== 'load' || source.array.annotation !== 'number') continue;
      reporter.report(
        problem('ambiguous-number', use.at ?? source.at!, source.array.name.replace(/^.*\./, '')),
      );
    }
  }
}

function precisionOf({ options, params }: Kernel): FloatType {
  const slots = params.flatMap(
    (param): Slot[] => (param.kind === 'array' && param.fields) || [param],
  );
  const double = slots.some(
    (slot) => (slot.kind === 'array' ? slot.element : slot.annotation) === 'f64',
  );
  return options.f64 || double ? 'f64' : 'f32';
}

export interface Inferred {
  /** With a copy of each function for each list of kinds. */
  kernel: Kernel;
  kinds: Inference;
  /** The positions of the float parameters that would round integers which an `i32` keeps exact. */
  inexact: number[];
}

/** `integers` holds the positions of parameters that are to be `i32`s whatever their use. */
export function inferKernel(given: Kernel, reporter: Reporter, integers: number[]): Inferred {
  const precision = precisionOf(given);
  for (const field of given.params.flatMap(
    (param) => (param.kind === 'array' && param.fields) || [],
  )) {
    if (field.annotation === 'number') field.element = precision;
  }
  const numbers = given.params.filter(
    (param): param is Variable => param.kind === 'variable' && param.annotation === 'number',
  );
  const asIntegers = new Map<Variable, Kind>(numbers.map((param) => [param, 'i32']));
  const kernel = instantiate(given, precision, asIntegers);
  const origins = new Origins(kernel);
  const { values } = origins;
  const kinds = new Map<Variable, Kind>(numbers.map((param) => [param, precision]));
  if (precision === 'f32') checkNumberFields(kernel, origins, reporter);
  for (const position of integers) kinds.set(kernel.params[position] as Variable, 'i32');
  if (numbers.length === 0)
    return { kernel, kinds: new Inference(values, precision, kinds), inexact: [] };

  const isFloatParameter = (expr: Expr): expr is Expr & { kind: 'read' } =>
    expr.kind === 'read' && kinds.get(expr.variable) === precision;
  const makeIntegers = (leaves: Expr[], kind: Kind = 'i32'): boolean => {
    const found = leaves.filter(isFloatParameter);
    for (const { variable } of found) kinds.set(variable, kind);
    return found.length > 0;
  };

  const seen = new Set<Slot>();
  const comparisons: Expr[][] = [];
  const integerSlots = [...values].filter(([slot]) => slot.kind === 'variable');
  const index = (expr: Expr): boolean => makeIntegers(origins.of(expr, EXACT, seen));
  visitStatements(kernel.body, (stmt) => {
    if ('index' in stmt) index(stmt.index);
    if (stmt.kind === 'for') comparisons.push([read(stmt.counter), stmt.to]);
    if (stmt.kind === 'fail' && !stmt.reason) index(stmt.args[0]);
    if (stmt.kind === 'warp' && stmt.op === 'shuffle') index(stmt.args[1]);
    if (stmt.kind === 'store' && stmt.array.owner) integerSlots.push([stmt.array, [stmt.value]]);
  });
  visitExpressions(kernel.body, (expr) => {
    if (expr.kind === 'load') index(expr.index);
    if (isOp(expr, 'bigOf')) index(expr.args[0]);
    if (expr.kind === 'op' && isComparison(expr.op)) {
      comparisons.push(expr.args, expr.args.toReversed());
    }
  });

  const optimistic = new Inference(values, precision, asIntegers);
  for (const [slot, assigned] of integerSlots) {
    if (slot.annotation !== 'i32' && slot.annotation !== 'u32') continue;
    for (const value of assigned.filter((expr) => isIntegral(optimistic.of(expr)))) {
      makeIntegers(origins.of(value, EXACT), slot.annotation);
    }
  }

  // `(seed + i) ^ k` hashes an integer, while `(x + shift) | 0` only rounds.
  visitExpressions(kernel.body, (expr) => {
    if (expr.kind !== 'op' || !MIXING.has(expr.op) || isConst(expr.args[1], 0)) return;
    for (const operand of expr.args.filter((arg) => isIntegral(optimistic.of(arg)))) {
      const isStraight = origins.of(operand, COPYING).some(isFloatParameter);
      if (!isStraight) makeIntegers(origins.of(operand, ADDITIVE));
    }
  });

  // `width * height` counts things; `fraction * x.length` and `radius * radius` need not.
  const factors = (expr: Expr): Expr[] => (isOp(expr, 'mul') ? expr.args.flatMap(factors) : [expr]);
  const counts = (leaf: Expr): Expr[] => {
    const parts = factors(leaf);
    const distinct = new Set(parts.map((part) => part.kind === 'read' && part.variable));
    const all = parts.every((part) => part.kind === 'read' && kinds.has(part.variable));
    return all && distinct.size === parts.length ? parts : [];
  };
  let inference: Inference;
  let changed: boolean;
  do {
    inference = new Inference(values, precision, kinds);
    changed = false;
    for (const [known, other] of comparisons) {
      if (isIntegral(inference.of(other)) || !isIntegral(optimistic.of(other))) continue;
      if (!isIntegral(inference.of(known)) || !holdsVariable(known)) continue;
      changed = makeIntegers(origins.of(other, ADDITIVE).flatMap(counts)) || changed;
    }
  } while (changed);

  const chosen = instantiate(given, precision, kinds);
  const inferred = {
    kernel: chosen,
    kinds:
      chosen === kernel ? inference : new Inference(valuesBySlot(chosen.body), precision, kinds),
  };
  if (precision === 'f64') return { ...inferred, inexact: [] };
  const wouldBeExact = (use: Expr): boolean =>
    !isIntegral(inference.of(use)) && isIntegral(optimistic.of(use));
  const uses = integerUses(kernel).filter(wouldBeExact);
  for (const use of uses) {
    for (const { variable } of origins.of(use, COPYING).filter(isFloatParameter)) {
      reporter.report(problem('ambiguous-number', use.at ?? variable.at!, variable.name));
    }
  }
  visitExpressions(
    kernel.body,
    (expr) => isOp(expr, 'rem') && wouldBeExact(expr) && uses.push(expr),
  );
  // An f32 would take two large integers for equal.
  for (const [known, other] of comparisons) {
    const isSmall = known.kind === 'const' || (known.kind === 'load' && known.array.narrow);
    if (!isSmall && isIntegral(inference.of(known)) && wouldBeExact(other)) uses.push(other);
  }
  const reached = new Set<Slot>();
  const inexact = uses.flatMap((use) => origins.of(use, EXACT, reached)).filter(isFloatParameter);
  return {
    ...inferred,
    inexact: [...new Set(inexact.map(({ variable }) => kernel.params.indexOf(variable)))],
  };
}
