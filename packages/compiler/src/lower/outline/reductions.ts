// A thread's part of a reduction. It ends in a buffer, whose elements are folded afterwards (folder.ts).
import { IDENTITIES, type Fold } from '@superstep/runtime';
import { LIMBS, type Reduction, type Update } from '../../analysis/dependence/updates';
import { Refusal } from '../../diagnostics/refusal';
import { bigConstant } from '../../ir/bigints';
import { assign, declare, read, store, when } from '../../ir/build';
import { abs, add, apply, lt, select } from '../../ir/builder';
import { literal, local } from '../../ir/formulas';
import type { ArrayVariable, Expr, Stmt, Variable } from '../../ir/nodes';
import type { OpName } from '../../ir/ops';
import { toInt32, type Values } from './values';

/** The folds of 32-bit integers. */
export const BIT_FOLDS: Partial<Record<Fold, OpName>> = {
  wrap: 'add',
  and: 'bitAnd',
  or: 'bitOr',
  xor: 'bitXor',
};

const bufferFor = (name: string): ArrayVariable => ({
  kind: 'array',
  name: `${name}_all`,
  space: 'buffer',
  element: 'f64',
  anyType: true,
});

export class PartialResult {
  readonly buffers: ArrayVariable[];
  /** The value, and for an exact sum that of the magnitudes too. */
  private readonly variables: Variable[];

  constructor(
    readonly reduction: Reduction,
    private readonly values: Values,
  ) {
    const { exact, variable } = reduction;
    const names = exact ? [variable.name, `${variable.name}_size`] : [variable.name];
    this.variables = names.map(local);
    this.buffers = names.map(bufferFor);
  }

  /** The host refuses a sum that starts as -0, so no thread need keep the sign of a zero. */
  start(): Stmt[] {
    const first = literal(IDENTITIES[this.reduction.fold] || 0);
    return this.variables.map((variable) => declare(variable, first));
  }

  update({ fold, value }: Update): void {
    const { values } = this;
    const [total, size] = this.variables;
    const onBits = BIT_FOLDS[fold];
    if (onBits) {
      const given = values[fold === 'wrap' ? 'term' : 'bits'](value);
      return values.emit(assign(total, toInt32(apply(onBits, read(total), given))));
    }
    const picks = fold === 'least' || fold === 'greatest';
    if (picks && values.families.mayBeBoolean(value))
      throw new Refusal(
        [
          `\`${total.name}\` may end as a boolean or as a number`,
          'Turn it into a number, as in `x ? 1 : 0`.',
        ],
        values.at,
      );
    const given = values.keep(values.number(value), 'next');
    values.emit(
      picks
        ? when(apply(fold === 'least' ? 'le' : 'gt', given, read(total)), [
            assign(total, fold === 'least' ? apply('min', read(total), given) : given),
          ])
        : assign(total, apply(fold === 'multiply' ? 'mul' : (fold as OpName), read(total), given)),
    );
    if (size) values.emit(assign(size, add(read(size), abs(given))));
  }

  finish(thread: Expr): Stmt[] {
    return this.buffers.map((buffer, i) => store(buffer, thread, read(this.variables[i])));
  }
}

export class PartialBigint {
  readonly buffers: ArrayVariable[];
  private readonly total: Variable;

  constructor(
    readonly reduction: Reduction,
    private readonly values: Values,
  ) {
    const { name } = reduction.variable;
    this.total = local(name);
    this.buffers = LIMBS.map((bit) => bufferFor(`${name}_${bit}`));
  }

  start(): Stmt[] {
    return [declare(this.total, bigConstant(BigInt(IDENTITIES[this.reduction.fold])))];
  }

  update({ fold, value }: Update): void {
    const { values, total } = this;
    const given = values.bigints.value(value);
    values.emit(assign(total, apply(BIT_FOLDS[fold] ?? 'add', read(total), given)));
  }

  finish(thread: Expr): Stmt[] {
    const total = read(this.total);
    const limbAt = (bit: number): Expr => {
      if (bit === 64) return select(lt(total, bigConstant(0n)), -1, 0);
      const shifted = apply('sar', total, bigConstant(BigInt(bit)));
      return apply('numberOf', apply('bitAnd', shifted, bigConstant(0xffffn)));
    };
    return this.buffers.map((buffer, i) => store(buffer, thread, limbAt(LIMBS[i])));
  }
}
