// The expressions of a vectorised loop.
import { strideOfOp, type Lanes, type Stride } from '../../analysis/lanes';
import {
  assign,
  bool,
  constant,
  declare,
  int,
  isOp,
  jump,
  load,
  op,
  plain,
  read,
  store,
  variable,
  when,
} from '../../ir/build';
import type { ArrayVariable, Expr, Op, Routine, Stmt, Type, Variable } from '../../ir/nodes';
import { anyLane, blend, broadcast, isVector, lanewise, ramp } from '../../ir/vectors';
import { contains, isLazy, type Slot } from '../../ir/walk';
import { perThread } from '../spill';

export interface VectorUnit {
  /** How many threads run at once. */
  width: number;
  /** Whether every lane may read, running or not, where the lanes' indexes are so far apart. */
  readsFreely(array: ArrayVariable, stride: number): boolean;
  /** The form of a library routine that takes vectors, and then the mask. */
  vectorised(routine: Routine): Routine;
}

/** With a stride, `expr` is a scalar: the first lane's value. */
export interface LaneValue {
  expr: Expr;
  stride: Stride;
}

export const vector = (expr: Expr): LaneValue => ({ expr, stride: NaN });

export function spread({ expr, stride }: LaneValue): Expr {
  if (Number.isNaN(stride)) return expr;
  return stride === 0 ? broadcast(expr) : ramp(expr, stride);
}

export class LaneValues {
  /** Where statements go that must run before the expression at hand. */
  out: Stmt[] = [];
  /** The lanes that are running. At least one is, whenever a statement runs. Absent in scalar code. */
  mask?: Variable;
  /** Whether all are known to be. */
  full = false;
  private readonly renamed = new Map<Slot, Slot>();

  constructor(
    readonly lanes: Lanes,
    readonly unit: VectorUnit,
  ) {}

  /** Gives the statements that `action` emits. */
  aside(action: () => void): Stmt[] {
    const { out } = this;
    const inner: Stmt[] = (this.out = []);
    action();
    this.out = out;
    return inner;
  }

  /** Runs `action` for the lanes of a mask, if there are any. */
  under(mask: Variable, action: () => void): void {
    const outer = [this.mask, this.full] as const;
    [this.mask, this.full] = [mask, false];
    this.out.push(when(anyLane(read(mask)), this.aside(action)));
    [this.mask, this.full] = outer;
  }

  variableFor(source: Variable): Variable {
    if (!Number.isNaN(this.lanes.ofVariable(source))) return source;
    if (!this.renamed.has(source)) this.renamed.set(source, { ...source, lanes: this.unit.width });
    return this.renamed.get(source) as Variable;
  }

  /** The lanes' copies of an element of a private array lie side by side. */
  arrayFor(array: ArrayVariable): ArrayVariable {
    if (!this.lanes.ownArrays.has(array)) return array;
    if (!this.renamed.has(array))
      this.renamed.set(array, {
        ...array,
        length: plain('mul', array.length!, int(this.unit.width)),
      });
    return this.renamed.get(array) as ArrayVariable;
  }

  declare(name: string, value: Expr): Variable {
    const held = {
      ...variable(name, value.type),
      lanes: isVector(value) ? this.unit.width : undefined,
    };
    this.out.push(declare(held, value));
    return held;
  }

  /** Makes it cheap to use twice. */
  keep(value: LaneValue): LaneValue {
    const { kind } = value.expr;
    return kind === 'read' || kind === 'const'
      ? value
      : { ...value, expr: read(this.declare('value', value.expr)) };
  }

  /** The running lanes in which a test holds, or in which it fails. */
  among(test: LaneValue, holds: boolean): Expr {
    return lanewise(
      'and',
      'bool',
      read(this.mask!),
      holds ? spread(test) : lanewise('not', 'bool', spread(test)),
    );
  }

  value(expr: Expr): LaneValue {
    switch (expr.kind) {
      case 'read':
        return {
          expr: read(this.variableFor(expr.variable), expr.at),
          stride: this.lanes.ofVariable(expr.variable),
        };
      case 'load': {
        const index = this.index(expr.array, expr.index, !this.full);
        const array = this.arrayFor(expr.array);
        if (index.stride === 0) return { expr: { ...expr, array, index: index.expr }, stride: 0 };
        return vector({ ...expr, array, index: spread(index) });
      }
      case 'call': {
        const args = expr.args.map((arg) => this.value(arg));
        if (args.every(({ stride }) => stride === 0))
          return { expr: { ...expr, args: args.map((arg) => arg.expr) }, stride: 0 };
        const routine = this.unit.vectorised(expr.routine);
        return vector({ ...expr, routine, args: [...args.map(spread), read(this.mask!)] });
      }
      case 'op':
        return this.operation(expr);
      default:
        return { expr, stride: 0 };
    }
  }

  /** With `safely`, a lane that is not running gets an index that it can read. A constant term stays apart, for the address. */
  index(array: ArrayVariable, given: Expr, safely: boolean): LaneValue {
    const { width } = this.unit;
    const scale = this.lanes.ownArrays.has(array) ? width : 1;
    const [base, added] = isOp(given, 'add') ? given.args : [];
    const offset =
      added?.kind === 'const' && this.unit.readsFreely(array, added.value * scale)
        ? added.value * scale
        : 0;
    let index = this.value(offset ? base : given);
    if (safely && !this.unit.readsFreely(array, index.stride * scale))
      index = vector(blend(read(this.mask!), spread(index), broadcast(int(0))));
    if (scale > 1 && Number.isNaN(index.stride)) {
      const first = lanewise('shl', 'i32', index.expr, broadcast(int(Math.log2(width))));
      index = vector(lanewise('add', 'i32', first, ramp(int(0), 1)));
    } else if (scale > 1) {
      index = { expr: op('mul', [index.expr, int(width)]), stride: index.stride * width + 1 };
    }
    if (!offset) return index;
    return {
      ...index,
      expr: lanewise(
        'add',
        'i32',
        index.expr,
        Number.isNaN(index.stride) ? broadcast(int(offset)) : int(offset),
      ),
    };
  }

  private operation(expr: Op): LaneValue {
    const skips = expr.op === 'select' || expr.op === 'and' || expr.op === 'or';
    if (skips && expr.args.slice(1).some((arm) => contains(arm, isLazy)))
      return this.lanes.of(expr) === 0 ? { expr, stride: 0 } : this.choice(expr);
    const args = expr.args.map((arg) => this.value(arg));
    if (expr.op === 'check') return this.check(args);
    if (expr.op === 'any') return { expr: anyLane(this.among(args[0], true)), stride: 0 };
    const stride = strideOfOp(
      expr,
      args.map((arg) => arg.stride),
    );
    // A lane that is not running may overflow.
    const plain = expr.plain && (stride === 0 || expr.op === 'rem' || expr.op === 'divTrunc');
    return {
      expr: { ...expr, plain, args: args.map(Number.isNaN(stride) ? spread : (arg) => arg.expr) },
      stride,
    };
  }

  private check(given: LaneValue[]): LaneValue {
    const args = [this.keep(given[0]), ...given.slice(1)];
    const test = args.every(({ stride }) => stride === 0)
      ? lanewise('check', 'i32', ...args.map(({ expr }) => expr))
      : lanewise(
          'checkLanes',
          'i32',
          spread(args[0]),
          spread(args[1]),
          args[2].expr,
          read(this.mask!),
        );
    this.out.push({ kind: 'evaluate', args: [test] });
    return args[0];
  }

  /** An arm that is lazy runs only for the lanes that want it. */
  private choice({ op: name, type, args: [first, ...rest] }: Op): LaneValue {
    const test = this.keep(this.value(first));
    const arms =
      name === 'select' ? rest : name === 'and' ? [rest[0], bool(false)] : [bool(true), rest[0]];
    if (test.stride === 0) {
      const result = this.declare('choice', broadcast(constant(0, type)));
      const [then, otherwise] = arms.map((arm) =>
        this.aside(() => this.out.push(assign(result, spread(this.value(arm))))),
      );
      this.out.push(when(test.expr, then, otherwise));
      return vector(read(result));
    }
    const eager = arms.find((arm) => !contains(arm, isLazy));
    const result = this.declare('choice', spread(this.value(eager ?? constant(0, type))));
    arms.forEach((arm, i) => {
      if (arm === eager) return;
      const taking = this.declare('taking', this.among(test, i === 0));
      this.under(taking, () =>
        this.out.push(assign(result, blend(read(taking), spread(this.value(arm)), read(result)))),
      );
    });
    return vector(read(result));
  }

  /** Runs scalar code for each running lane in turn. The values pass through memory, and so does any result. */
  eachLane(
    args: LaneValue[],
    type: Type | undefined,
    action: (args: Expr[]) => Expr | void,
  ): Expr | undefined {
    const room = (element: Type): ArrayVariable => {
      const array = perThread('lanes', element, int(this.unit.width));
      this.out.push({ kind: 'allocate', array, zeroed: false });
      return array;
    };
    const [all, lane] = [ramp(int(0), 1), variable('lane', 'i32')];
    const scalars = args.map((arg) => {
      if (arg.stride === 0) return this.keep(arg).expr;
      const array = room(arg.expr.type);
      this.out.push(store(array, all, spread(arg)));
      return load(array, read(lane));
    });
    const results = type && room(type);
    const left = this.declare('left', lanewise('laneBits', 'i32', read(this.mask!)));
    const label = { name: 'lanes' };
    const body = this.aside(() => {
      const below = op('sub', [read(left), int(1)]);
      this.out.push(
        declare(lane, op('popcount', [op('bitAnd', [op('bitNot', [read(left)]), below])])),
      );
      const result = action(scalars.map((scalar) => this.keep({ expr: scalar, stride: 0 }).expr));
      if (results) this.out.push(store(results, read(lane), result!));
      this.out.push(
        assign(left, op('bitAnd', [read(left), below])),
        when(op('eq', [read(left), int(0)]), [jump(label)]),
      );
    });
    this.out.push({ kind: 'loop', label, body, brief: true });
    return results && load(results, all);
  }
}
