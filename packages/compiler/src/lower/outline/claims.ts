// Tests on the device that iterations are independent, where the build cannot prove it. Each element has a
// word, which an iteration claims before it uses the element. Whichever of two comes second sees the other,
// and faults, so that the loop runs as it is written.
//
//   0: unused      k: only iteration k has read it      MANY: several have      -k: iteration k has written it
import { assign, declare, read, when } from '../../ir/build';
import { and, gt, lt, ne, sub } from '../../ir/builder';
import { literal, local } from '../../ir/formulas';
import { I32_MAX, type ArrayVariable, type Expr, type Variable } from '../../ir/nodes';
import type { Values } from './values';

const MANY = I32_MAX;

export class Claims {
  /** By the array that they are for. */
  readonly buffers: Map<ArrayVariable, ArrayVariable>;
  /** Counts from 1. */
  readonly iteration: Variable = local('iteration');

  constructor(
    arrays: ArrayVariable[],
    private readonly values: Values,
  ) {
    this.buffers = new Map(
      arrays.map((array) => [
        array,
        { kind: 'array', name: `${array.name}_claims`, space: 'buffer', element: 'i32' },
      ]),
    );
  }

  /** Claims an element that is in range, and gives whether another iteration is in the way. */
  take(array: ArrayVariable, index: Expr, writes: boolean): Expr {
    const claims = this.buffers.get(array)!;
    const reader = read(this.iteration);
    const writer = sub(0, reader);
    if (writes) {
      const old = this.values.exchange('exchange', claims, index, writer);
      return and(ne(old, 0), ne(old, reader), ne(old, writer));
    }
    const first = this.values.exchange('compareExchange', claims, index, literal(0), reader);
    const last = local('claim');
    const [share, old] = this.values.aside(() =>
      this.values.exchange('exchange', claims, index, literal(MANY)),
    );
    this.values.emit(
      declare(last, first),
      when(and(gt(first, 0), ne(first, reader), ne(first, MANY)), [...share, assign(last, old)]),
    );
    return and(lt(read(last), 0), ne(read(last), writer));
  }
}
