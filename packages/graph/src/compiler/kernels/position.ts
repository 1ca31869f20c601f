// The indexes of a generated kernel.
import { countOf, type Shape } from '../../tensors';

function part(name: string, divisor: number, size: number, total: number): string {
  if (size === 1) return '0';
  const quotient = divisor > 1 ? `Math.floor(${name} / ${divisor})` : name;
  return divisor * size < total ? `(${quotient} % ${size})` : quotient;
}

/** Which of `count` elements a thread is at. Knowing its row and column spares divisions, and lets lanes load vectors. */
export class Position {
  constructor(
    readonly flat: string,
    private readonly count: number,
    private readonly grid?: [row: string, column: string, width: number],
  ) {}

  /** Along an axis of this size, after which come `divisor` elements. */
  coordinate(divisor: number, size: number): string {
    const [row, column, width] = this.grid ?? [this.flat, '0', 1];
    if (divisor % width === 0) return part(row, divisor / width, size, this.count / width);
    return width % (divisor * size) === 0
      ? part(column, divisor, size, width)
      : part(this.flat, divisor, size, this.count);
  }

  /** The index into a tensor that is broadcast to `whole`. */
  within(shape: Shape, whole: Shape): string {
    if (countOf(shape) === countOf(whole)) return this.flat;
    const terms = runsOf(shape, whole).map(
      ({ divisor, size, stride }) =>
        `${this.coordinate(divisor, size)}${stride > 1 ? ` * ${stride}` : ''}`,
    );
    return terms.join(' + ') || '0';
  }
}

/** The stretches of axes that a broadcast leaves as they are, from the last. */
export function runsOf(
  shape: Shape,
  whole: Shape,
): { divisor: number; size: number; stride: number }[] {
  const runs: ReturnType<typeof runsOf> = [];
  for (let back = 1, divisor = 1, stride = 1; back <= shape.length; back++) {
    const [size, last] = [shape.at(-back)!, runs.at(-1)];
    if (last && last.divisor * last.size === divisor) last.size *= size;
    else if (size > 1) runs.push({ divisor, size, stride });
    divisor *= whole.at(-back)!;
    stride *= size;
  }
  return runs;
}
