// What the usual version of a kernel takes for granted: that the arguments which it uses as integers are
// `i32`s, and that it does not divide integers by zero. A launch tests that, and else runs the other version.
import { CHOOSING, fractionsIn, MODULAR, openSlots, partsOfValue } from '../analysis/numbers';
import { constant, convert, isOp, op, read } from '../ir/build';
import { I32_MIN, isWord, type Expr, type Kernel, type Op, type Variable } from '../ir/nodes';
import { isComparison, isDivision, isRounding, MIRRORED, type Comparison } from '../ir/ops';
import {
  replacing,
  rewrite,
  rewriteExpressions,
  slotRead,
  visitExpressions,
  type Slot,
} from '../ir/walk';
import { Bounds } from './bounds';
import type { LaunchValues } from './launch';

/** Above this, `-n` and `n - 1` are `i32`s too. */
const LEAST_USUAL = I32_MIN + 2 ** 16;

/** A parameter, or a quotient that the launch knows, such as `table.length / columns`. */
type Given = Variable | Op;
/** Those that must be whole for a value to be. Undefined if that is not enough. */
type Wanted = Set<Given> | undefined;

class Integers {
  readonly params = new Set<Given>();
  private readonly known = [new Map<Slot, Wanted>(), new Map<Slot, Wanted>()];

  constructor(
    private readonly values: Map<Slot, Expr[]>,
    private readonly isGiven: (quotient: Op) => boolean = () => false,
  ) {}

  /** A factor is more often a fraction than a term is, so `factors` says whether to count on one. */
  private wantedBy(expr: Expr, factors: boolean): Wanted {
    const slot = slotRead(expr);
    if (slot && this.values.has(slot)) {
      const known = this.known[Number(factors)];
      if (!known.has(slot)) {
        known.set(slot, new Set());
        known.set(slot, this.wantedByAll(this.values.get(slot)!, factors));
      }
      return known.get(slot);
    }
    if (expr.type !== 'f64') return expr.type === 'f32' ? undefined : new Set();
    if (expr.kind === 'const') return Number.isInteger(expr.value) ? new Set() : undefined;
    if (expr.kind === 'read')
      return expr.variable.annotation === 'number' ? new Set([expr.variable]) : undefined;
    if (expr.kind !== 'op') return undefined;
    const { op: name } = expr;
    if (isRounding(name) || name === 'sign') return new Set();
    if (name === 'div' && this.isGiven(expr)) return new Set([expr]);
    if (isDivision(name)) return this.wantedByAll(expr.args, false) ?? new Set();
    if (!MODULAR.has(name) && !CHOOSING.has(name) && name !== 'rem' && name !== 'convert')
      return undefined;
    const wanted = this.wantedByAll(partsOfValue(expr), factors);
    const isUnsure =
      name === 'mul' && !factors && [...(wanted ?? [])].some((one) => !this.params.has(one));
    return isUnsure ? undefined : wanted;
  }

  private wantedByAll(exprs: Expr[], factors: boolean): Wanted {
    const all = new Set<Given>();
    for (const expr of exprs) {
      const wanted = this.wantedBy(expr, factors);
      if (!wanted) return undefined;
      for (const param of wanted) all.add(param);
    }
    return all;
  }

  readonly isWhole = (expr: Expr): boolean =>
    expr.kind !== 'const' &&
    [...(this.wantedBy(expr, true) ?? [undefined])].every((one) => this.params.has(one!));

  /** Whether it is like `row * width + column`, in which a factor is surely meant to be whole. */
  addsInteger(expr: Expr): boolean {
    return isOp(expr, 'add') && expr.args.some(this.isWhole);
  }

  want(exprs: Expr[], factors: boolean): void {
    for (const param of this.wantedByAll(exprs, factors) ?? []) this.params.add(param);
  }
}

const isOrder = (expr: Expr): expr is Op & { op: Comparison } =>
  expr.kind === 'op' && isComparison(expr.op) && expr.op !== 'eq' && expr.op !== 'ne';

const onDoubles = (expr: Expr): expr is Op => expr.kind === 'op' && expr.args[0]?.type === 'f64';
const divides = (expr: Op): boolean => expr.op === 'rem' || isDivision(expr.op);

/** The library cuts a position, such as the start of a `subarray`, only to be safe. */
const isPosition = ({ op: name, at }: Op): boolean =>
  name === 'toIndex' || (name === 'trunc' && !!at?.library);

function integerParameters(kernel: Kernel, launch: LaunchValues): Set<Variable> {
  const integers = new Integers(openSlots(kernel));
  visitExpressions(kernel.body, (expr) => {
    if (!onDoubles(expr)) return;
    if (isPosition(expr) || ['wrap', 'fit', 'isWord'].includes(expr.op))
      integers.want(expr.args, true);
    if (expr.op === 'convert' && expr.type.endsWith('64')) integers.want(expr.args, true);
    if (expr.op === 'rem') integers.want(expr.args, true);
    if (expr.op === 'min' || expr.op === 'max')
      if (expr.args.some(integers.isWhole)) integers.want(expr.args, false);
  });
  visitExpressions(kernel.body, (expr) => {
    if (!onDoubles(expr) || launch.knows(expr)) return;
    if (isOrder(expr) && expr.args.some((side) => side.kind !== 'const' && launch.knows(side))) {
      integers.want(
        expr.args.filter((side) => !launch.knows(side)),
        false,
      );
    } else if (
      isComparison(expr.op) ||
      divides(expr) ||
      (expr.op === 'convert' && isWord(expr.type))
    ) {
      integers.want(expr.args, expr.op === 'convert' && integers.addsInteger(expr.args[0]));
    }
  });
  return integers.params as Set<Variable>;
}

/** The quotients of the launch's values that indexes are made of, each as `asWord` gives it. */
function withWholeQuotients(
  kernel: Kernel,
  launch: LaunchValues,
  asWord: (value: Expr) => Expr,
): Kernel {
  const integers = new Integers(openSlots(kernel), (quotient) => launch.spares(quotient));
  visitExpressions(kernel.body, (expr) => {
    if (onDoubles(expr) && isPosition(expr)) integers.want(expr.args, true);
  });
  const isWanted = (expr: Expr): boolean => integers.params.has(expr as Op);
  return {
    ...kernel,
    body: replacing(kernel.body, (expr) => (isWanted(expr) ? asWord(expr) : undefined)),
  };
}

export interface Assuming {
  kernel: Kernel;
  /** What the range analysis may rely on. */
  assumed: Expr[];
  /** The variables that it must keep to 32 bits. */
  counters?: ReadonlySet<Variable>;
}

export function assumeIntegers(given: Kernel, launch: LaunchValues): Assuming {
  const asWord = (value: Expr): Expr => {
    launch.assumeWord(value);
    return convert(launch.pass(value, 'i32'), 'f64');
  };
  const kernel = launch.assumes ? withWholeQuotients(given, launch, asWord) : given;
  const integers = launch.assumes ? integerParameters(kernel, launch) : new Set<Variable>();
  const fractions = fractionsIn(openSlots(kernel), (param) => integers.has(param));
  // If there is a second version anyway, to assume that a bound fits spares counters their tests.
  const bounds = integers.size === 0 ? new Bounds(kernel, launch) : undefined;

  /** `i < 2.5` is `i < 3`. */
  function withWholeBound(
    name: Comparison,
    whole: Expr,
    bound: Expr,
    at: Op['at'],
  ): Expr | undefined {
    if (fractions.has(whole) || launch.knows(whole) || !fractions.has(bound)) return undefined;
    if (bound.kind !== 'const') {
      if (!launch.knows(bound)) return undefined;
      const forAnyBound = bounds?.compare(name, whole, bound, at);
      if (forAnyBound || !launch.assumes) return forAnyBound;
    }
    // Adding zero turns -0 into 0.
    const rounding = op(name === 'lt' || name === 'ge' ? 'ceil' : 'floor', [bound]);
    const rounded = op('add', [rounding, constant(0, 'f64')]);
    return op(name, [whole, rounded.kind === 'const' ? rounded : asWord(rounded)], 'bool', at);
  }

  const asInteger = (expr: Expr): Expr =>
    expr.kind === 'read' && integers.has(expr.variable) ? asWord(expr) : expr;
  const divisors: Expr[] = [];
  const body = rewriteExpressions(kernel.body, (expr) => {
    if (!onDoubles(expr)) return asInteger(expr);
    const [a, b] = expr.args;
    if (isOrder(expr))
      return (
        withWholeBound(expr.op, a, b, expr.at) ??
        withWholeBound(MIRRORED[expr.op], b, a, expr.at) ??
        expr
      );
    const isUniform = divides(expr) && b.kind !== 'const' && launch.knows(b) && !launch.knows(a);
    if (isUniform && launch.assumes && !kernel.options.wraps && !expr.args.some(fractions.has))
      divisors.push(b);
    return expr;
  });
  const isPositive = (value: Expr): Expr => op('ge', [value, constant(1, 'f64')]);
  for (const divisor of divisors) launch.assume(divisor, isPositive);
  const assumed = divisors.map((divisor) =>
    isPositive(rewrite(launch.valueOf(divisor), asInteger)),
  );
  const hasRoom = (value: Expr): Expr => op('ge', [value, constant(LEAST_USUAL, 'f64')]);
  for (const param of integers) {
    launch.assume(read(param), hasRoom);
    assumed.push(hasRoom(asWord(read(param))));
  }
  return {
    kernel: { ...kernel, body, params: launch.params },
    assumed,
    counters: bounds?.counters,
  };
}
