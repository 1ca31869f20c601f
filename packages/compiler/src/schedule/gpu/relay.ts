// Hands the parts of folds from one layer of blocks to the next, through the launch's scratch buffer.
import { convert, load, op, read, store } from '../../ir/build';
import { bytesOf } from '../../ir/layout';
import type { ArrayVariable, Expr, Stmt, Type, Variable } from '../../ir/nodes';
import { variablesOf, type Fold } from '../threads/folds';
import { movable, type Part } from './combine';
import { scratchOf, sum, times } from './form';

export interface Table {
  /** A value of `movable`'s type. */
  load(own: Variable, at: Expr): Expr;
  store(at: Expr): Stmt[];
}

export class Relay {
  readonly scratch: ArrayVariable;
  private columns = 0;

  private constructor(element: Type) {
    this.scratch = scratchOf(element);
  }

  /** Its elements are of a type that holds every part, and that the kernel has anyway. */
  static of(folds: Fold[]): Relay {
    const types = folds.flatMap(variablesOf).map(({ type }) => type);
    return new Relay(types.includes('f64') ? 'f64' : types.includes('wide') ? 'i64' : 'u32');
  }

  /** What one part of one result takes. */
  get bytes(): number {
    return this.columns * bytesOf(this.scratch.element);
  }

  private encode(value: Expr): Expr {
    const { element } = this.scratch;
    const isBits = value.type === 'f32' && element !== 'f64';
    return convert(isBits ? op('floatBits', [value], 'u32') : value, element);
  }

  private decode(value: Expr, type: Type): Expr {
    return type === 'f32' && value.type !== 'f64'
      ? op('bitsFloat', [convert(value, 'u32')], type)
      : convert(value, type);
  }

  /** Room for so many values of each variable. */
  table(parts: Part[], length: Expr): Table {
    const variables = parts.flatMap((part) => part.variables);
    const first = this.columns;
    this.columns += variables.length;
    const place = (own: Variable, at: Expr): Expr =>
      sum(times(length, first + variables.indexOf(own)), at);
    return {
      load: (own, at) => this.decode(load(this.scratch, place(own, at)), movable(read(own)).type),
      store: (at) =>
        variables.map((own) =>
          store(this.scratch, place(own, at), this.encode(movable(read(own)))),
        ),
    };
  }
}
