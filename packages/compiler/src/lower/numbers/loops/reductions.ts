// A thread's part of a reduction. It ends in a buffer, whose elements the host folds.
import { IDENTITIES, MOST_ROUNDS, type Fold } from '@superstep/runtime';
import { LIMBS, type Reduction, type Update } from '../../../analysis/dependence/updates';
import { Refusal } from '../../../diagnostics/refusal';
import { bigConstant } from '../../../ir/bigints';
import { assign, constant, declare, read, store, when } from '../../../ir/build';
import { abs, add, apply, gt, lt } from '../../../ir/builder';
import { literal, raw } from '../../../ir/formulas';
import {
  I32_MAX,
  type ArrayVariable,
  type Expr,
  type FloatType,
  type Stmt,
  type Type,
  type Variable,
} from '../../../ir/nodes';
import type { OpName } from '../../../ir/ops';
import { statementsIn } from '../../../ir/uses';
import { isLoop } from '../../../ir/walk';
import { partsOfConstant } from './bigints';
import { annotated, toInt32, type Values } from './values';

/** The folds of 32-bit integers. */
const BIT_FOLDS: Partial<Record<Fold, OpName>> = {
  wrap: 'add',
  and: 'bitAnd',
  or: 'bitOr',
  xor: 'bitXor',
};

const bufferFor = (name: string, element: Type): ArrayVariable => ({
  kind: 'array',
  name: `${name}_all`,
  space: 'buffer',
  element,
});

export class PartialResult {
  readonly buffers: ArrayVariable[];
  private readonly type: 'i32' | FloatType;
  /** The value, and for an exact sum that of the magnitudes too. */
  private readonly variables: Variable[];

  /** `body` is one iteration. */
  constructor(
    readonly reduction: Reduction,
    body: Stmt[],
    private readonly values: Values,
  ) {
    const { fold, updates, exact, variable } = reduction;
    const inLoops = statementsIn(statementsIn(body).filter(isLoop));
    const sizes = [...updates].flatMap(([stmt, all]) =>
      all.map(
        ({ value }) =>
          (inLoops.includes(stmt) ? undefined : values.magnitudes.sizeOf(value)?.constant) ??
          Infinity,
      ),
    );
    const fits = fold === 'add' && sizes.reduce((a, b) => a + b) * MOST_ROUNDS <= I32_MAX;
    const type = (this.type = fold in BIT_FOLDS || fits ? 'i32' : values.precision);
    const names = exact ? [variable.name, `${variable.name}_size`] : [variable.name];
    this.variables = names.map((name) => annotated(name, type));
    this.buffers = names.map((name) => bufferFor(name, type));
  }

  start(): Stmt[] {
    const identity = IDENTITIES[this.reduction.fold];
    const first = this.type === 'i32' ? literal(identity | 0) : constant(identity, this.type);
    return this.variables.map((variable) => declare(variable, first));
  }

  update({ fold, value }: Update): void {
    const { values, type } = this;
    const [total, size] = this.variables;
    const onBits = BIT_FOLDS[fold];
    const picks = fold === 'least' || fold === 'greatest';
    if (picks && values.magnitudes.isBoolean(value, false))
      throw new Refusal(`\`${total.name}\` may end as a boolean or as a number`, values.at);
    const given = onBits
      ? values[fold === 'wrap' ? 'termBits' : 'bits'](value)
      : values.keep(type === 'i32' ? values.int(value) : values.exactly(value), 'next', type);
    const { statements } = values;
    if (onBits) statements.push(assign(total, toInt32(apply(onBits, read(total), given))));
    else if (picks)
      statements.push(
        when((fold === 'least' ? lt : gt)(given, read(total)), [assign(total, given)]),
      );
    else
      statements.push(
        assign(total, apply(fold === 'multiply' ? 'mul' : (fold as OpName), read(total), given)),
      );
    if (size) statements.push(assign(size, add(read(size), abs(given))));
  }

  finish(thread: Expr): Stmt[] {
    return this.buffers.map((buffer, i) => store(buffer, thread, read(this.variables[i])));
  }
}

export class PartialBigint {
  readonly buffers: ArrayVariable[];

  constructor(
    readonly reduction: Reduction,
    private readonly values: Values,
  ) {
    this.buffers = LIMBS.map((bit) => bufferFor(`${reduction.variable.name}_${bit}`, 'i32'));
  }

  start(): Stmt[] {
    const { fold, variable } = this.reduction;
    const first = partsOfConstant(bigConstant(BigInt(IDENTITIES[fold])));
    return this.values.bigints.slotsOf(variable).map((part, i) => declare(part, first[i]));
  }

  update({ fold, value }: Update): void {
    const { variable } = this.reduction;
    this.values.bigints.assign(variable, raw(BIT_FOLDS[fold] ?? 'add', read(variable), value));
  }

  finish(thread: Expr): Stmt[] {
    const { values, reduction, buffers } = this;
    const [statements, limbs] = values.aside(() =>
      values.bigints.limbsOf(read(reduction.variable)),
    );
    return [...statements, ...buffers.map((buffer, i) => store(buffer, thread, limbs[i]))];
  }
}
