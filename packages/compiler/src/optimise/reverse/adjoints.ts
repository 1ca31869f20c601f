// Which values depend on the float buffers, and the code that takes one statement's gradient back to its operands.
import { isGlobalX, resolver, usageOf } from '../../analysis/usage';
import { problem, type Problem } from '../../diagnostics/reporter';
import {
  assign,
  builtin,
  constant,
  declare,
  lengthOf,
  load,
  op,
  read,
  store,
  variable,
  when,
} from '../../ir/build';
import { functionsByLabel } from '../../ir/functions';
import {
  isFloat,
  type ArrayVariable,
  type Atomic,
  type Definition,
  type Expr,
  type Invoke,
  type Kernel,
  type Label,
  type Span,
  type Stmt,
  type Store,
  type Variable,
} from '../../ir/nodes';
import {
  slotRead,
  valuesBySlot,
  visitExpressions,
  visitStatements,
  type Slot,
} from '../../ir/walk';
import { getOrInsert } from '../../maps';
import { isStepwise, shares } from './derivatives';
import { eachElement } from './state';

export const refusal = (at: Span, what: string, fix: string): Problem =>
  problem('not-differentiable', at, what, fix);

/** The buffers of which each thread touches only the element at `globalIdx.x`. */
function ownBuffers(kernel: Kernel): Set<Slot> {
  const { axes } = usageOf(kernel);
  const own = new Set<Slot>(axes.has(1) || axes.has(2) ? [] : kernel.params);
  const resolve = resolver(kernel.body);
  const note = (node: Stmt | Expr): void => {
    if ('index' in node && !isGlobalX(resolve(node.index))) own.delete(node.array);
  };
  visitStatements(kernel.body, note);
  visitExpressions(kernel.body, note);
  return own;
}

/** A sum of variables, each times a finite constant. */
function isLinear(expr: Expr): boolean {
  if (expr.kind !== 'op') return expr.kind === 'read' || expr.kind === 'const';
  const isScaled =
    expr.op === 'mul' &&
    expr.args.some((arg) => arg.kind === 'const' && Number.isFinite(Math.fround(arg.value)));
  return (isScaled || /^(add|sub|neg)$/.test(expr.op)) && expr.args.every(isLinear);
}

export class Adjoints {
  /** For each slot whose value depends on a float buffer, the slot of its gradient. */
  readonly slots = new Map<Slot, Slot>();
  /** For each function whose results have gradients, the label of its reverse. */
  readonly reverses = new Map<Label, Label>();
  private readonly functions: Map<Label, Definition>;
  private readonly own: Set<Slot>;
  private readonly code = new Map<Stmt, Stmt[]>();
  private at: Span;

  constructor(kernel: Kernel) {
    this.at = kernel.at;
    this.own = ownBuffers(kernel);
    const { read: loaded, written } = usageOf(kernel);
    for (const param of kernel.params)
      if (
        param.kind === 'array' &&
        isFloat(param.element) &&
        (loaded.has(param) || written.has(param))
      )
        this.activate(param);
    const values = [...valuesBySlot(kernel.body)];
    for (let count = -1; count < this.slots.size;) {
      count = this.slots.size;
      for (const [slot, all] of values)
        if (
          !this.slots.has(slot) &&
          all.some((value) => value.type !== 'any' && this.isActive(value))
        )
          this.activate(slot);
    }
    this.functions = functionsByLabel(kernel.body);
    for (const [label, { results }] of this.functions)
      if (this.among(results).length > 0)
        this.reverses.set(label, { name: `${label.name}_reverse` });
  }

  /** The gradients of those variables that have one. */
  among(variables: Variable[]): Variable[] {
    return variables.flatMap((one) => (this.slots.get(one) as Variable) ?? []);
  }

  private activate(slot: Slot): void {
    this.slots.set(slot, { ...slot, name: `d_${slot.name}`, annotation: undefined });
  }

  isActive(expr: Expr): boolean {
    if (!isFloat(expr.type)) return false;
    if (expr.kind !== 'op' && expr.kind !== 'call') return this.slots.has(slotRead(expr)!);
    return (
      (expr.kind === 'call' || !isStepwise(expr)) && expr.args.some((arg) => this.isActive(arg))
    );
  }

  private indexIn(array: ArrayVariable, index: Expr): Expr {
    return this.own.has(array) ? builtin('globalIdx', 0) : index;
  }

  private isContended(array: ArrayVariable): boolean {
    return array.space === 'buffer' && !this.own.has(array);
  }

  private addTo(array: ArrayVariable, given: Expr, gradient: Expr): Stmt {
    const [adjoint, index] = [this.slots.get(array) as ArrayVariable, this.indexIn(array, given)];
    const { at } = this;
    return this.isContended(array)
      ? { kind: 'atomic', op: 'add', array: adjoint, index, args: [gradient], guarded: false, at }
      : { ...store(adjoint, index, op('add', [load(adjoint, index, false, at), gradient])), at };
  }

  private spread(expr: Expr, gradient: Expr): Stmt[] {
    if (!this.isActive(expr)) return [];
    if (expr.kind === 'load') return [this.addTo(expr.array, expr.index, gradient)];
    if (expr.kind === 'read') {
      const adjoint = this.slots.get(expr.variable) as Variable;
      return [assign(adjoint, op('add', [read(adjoint), gradient]))];
    }
    if (expr.kind === 'op' && expr.op === 'select') {
      const [test, a, b] = expr.args;
      return [when(test, this.spread(a, gradient), this.spread(b, gradient))];
    }
    const held = variable('gradient', expr.type);
    const parts = expr.kind === 'op' && shares(expr, read(held));
    if (!parts)
      throw refusal(expr.at ?? this.at, 'an intrinsic', 'Write it in the kernel language.');
    // The arm that lost may have an infinite slope, which must not turn its 0 into NaN.
    const picks = expr.op === 'min' || expr.op === 'max';
    return [
      declare(held, gradient),
      ...expr.args.flatMap((arg, i) =>
        picks ? this.unlessZero(arg, parts[i]) : this.spread(arg, parts[i]),
      ),
    ];
  }

  /** A value that went unused may have an infinite slope too. `between` runs once the gradient has been read. */
  private unlessZero(value: Expr, gradient: Expr, between: Stmt[] = []): Stmt[] {
    const held = variable('gradient', gradient.type);
    const isUsed = op('ne', [read(held), constant(0, held.type)]);
    const code = this.spread(value, read(held));
    return [
      declare(held, gradient),
      ...between,
      ...(isLinear(value) ? code : [when(isUsed, code)]),
    ];
  }

  private ofStore({ array, index: given, value, guarded, at }: Store): Stmt[] {
    const adjoint = this.slots.get(array) as ArrayVariable;
    const [index, zero] = [this.indexIn(array, given), constant(0, array.element)];
    const taken = variable('taken', array.element);
    // Of several threads that store one value, only one may take its gradient.
    const code: Stmt[] = this.isContended(array)
      ? [
          declare(taken, zero),
          {
            kind: 'atomic',
            op: 'exchange',
            array: adjoint,
            index,
            args: [zero],
            result: taken,
            guarded: false,
            at,
          },
          ...this.unlessZero(value, read(taken)),
        ]
      : this.unlessZero(value, load(adjoint, index, false, at), [store(adjoint, index, zero)]);
    return guarded ? [when(op('within', [index, lengthOf(array)]), code)] : code;
  }

  private ofAtomic({ op: name, array, index, args }: Atomic): Stmt[] {
    if (name !== 'add' && name !== 'sub')
      throw refusal(
        this.at,
        `\`atomic.${name}\` on floats`,
        'Only atomic.add and atomic.sub have a gradient.',
      );
    const gradient = load(this.slots.get(array) as ArrayVariable, index, false, this.at);
    return this.unlessZero(args[0], name === 'sub' ? op('neg', [gradient]) : gradient);
  }

  /** A function's reverse takes its arguments and its results' gradients, and gives its arguments' gradients. */
  private ofCall({ callee, args, results, at }: Invoke): Stmt[] {
    if (!this.reverses.has(callee)) return [];
    const { params } = this.functions.get(callee)!;
    const given = this.among(results);
    const active = args.filter((_, i) => this.slots.has(params[i]));
    const taken = active.map(({ type }) => variable('gradient', type));
    return [
      ...taken.map((one) => declare(one)),
      {
        kind: 'invoke',
        callee: this.reverses.get(callee)!,
        args: [...args, ...given.map((one) => read(one))],
        results: taken,
        at,
      },
      ...given.map((one) => assign(one, constant(0, one.type))),
      ...active.flatMap((arg, i) => this.unlessZero(arg, read(taken[i]))),
    ];
  }

  private make(stmt: Stmt): Stmt[] {
    this.at = stmt.at ?? this.at;
    if (stmt.kind === 'invoke') return this.ofCall(stmt);
    const adjoint = this.slots.get(
      'array' in stmt ? stmt.array : (stmt as { variable: Slot }).variable,
    );
    if (!adjoint) return [];
    if (stmt.kind === 'store') return this.ofStore(stmt);
    if (stmt.kind === 'atomic') return this.ofAtomic(stmt);
    if (adjoint.kind === 'array')
      return eachElement(adjoint, (index) => store(adjoint, index, constant(0, adjoint.element)));
    const reset = assign(adjoint, constant(0, adjoint.type));
    return stmt.kind === 'assign' ? this.unlessZero(stmt.value, read(adjoint), [reset]) : [];
  }

  /** For a statement with no body. The variables must be as they were before it. */
  of(stmt: Stmt): Stmt[] {
    return getOrInsert(this.code, stmt, () => this.make(stmt));
  }
}
