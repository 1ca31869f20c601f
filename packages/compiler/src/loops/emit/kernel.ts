// Prints one version of a loop's kernel as source for the kernel compiler.
import { ELEMENTS, STORE_MODES, type ElementType } from '@superstep/runtime';

import { histogramOf, type Update } from '../analyse/updates';
import type { Version } from '../arrays';
import type { Kernel } from '../schedule';
import {
  isDownward,
  literal,
  op,
  read,
  type Assign,
  type Expr,
  type For,
  type Stmt,
  type Store,
  type Variable,
} from '../tree';
import { distinct, isSame, statementsIn, storedIn } from '../walk';
import { axesOf, type Axis } from './grid';
import { MOST_INT } from './integers';
import { Share, totalsOf } from './totals';
import { Values, type Precision, type Signature } from './values';

/** What a store into an array of the type that `mode` names would keep. */
const AS_STORED = `
  if (mode === ${STORE_MODES.f64}) return x;
  if (mode === ${STORE_MODES.f32}) return f64(Math.fround(x));
  if (mode === ${STORE_MODES.u8c}) { const cell = new Uint8ClampedArray(1); cell[0] = x; return f64(cell[0]); }
  const bits = x | 0;
  if (mode === ${STORE_MODES.u32}) return f64(bits >>> 0);
  return mode < 64 ? f64((bits << mode) >> mode) : f64((bits << mode) >>> mode);`;

export const arraysIn = ({ nest }: Kernel): Expr[] =>
  distinct(nest.accesses.map(({ node }) => node.array));

class Body {
  readonly values: Values;
  readonly shares: Share[];
  readonly lines: string[];
  private readonly updates = new Map<Stmt, string>();
  private readonly atomics: Map<Store, Update>;

  constructor(
    private readonly kernel: Kernel,
    private readonly signature: Signature,
    private readonly typesOf: (array: Expr) => Version[number],
    precision: Precision,
  ) {
    const { nest, proof } = kernel;
    const values = (this.values = new Values(
      nest,
      signature,
      (array) => typesOf(array)[0],
      precision,
    ));
    this.atomics = new Map(
      proof.histograms.flatMap((array) => [...(histogramOf(nest, array) ?? [])]),
    );
    const totals = totalsOf(kernel);
    this.shares = totals.map((total) => new Share(total, kernel, values));
    totals.forEach(({ updates }, i) => {
      for (const [stmt, all] of updates)
        this.updates.set(stmt, all.map((update) => this.shares[i].apply(update)).join(' '));
    });
    this.lines = this.threads(axesOf(kernel));
  }

  private nameOf(variable: Variable): string {
    return this.signature.names.of(variable);
  }

  private index(expr: Expr): string {
    return this.values.integers.within(true, () => this.values.int(expr));
  }

  private typeOfLocal(variable: Variable): string {
    const { integers, precision } = this.values;
    if (integers.isBoolean(read(variable))) return 'boolean';
    return integers.sizeOfLocal(variable) ? 'i32' : precision.float;
  }

  private valueFor(variable: Variable, value: Expr): string {
    const { values } = this;
    const type = this.typeOfLocal(variable);
    return values.integers.forLocal(variable, () =>
      type === 'boolean'
        ? values.condition(value)
        : type === 'i32'
          ? values.int(value)
          : values.float(value),
    );
  }

  private threads(axes: Axis[]): string[] {
    const { values, shares, kernel } = this;
    const body = kernel.grid.at(-1)!.body;
    const positions =
      shares.length > 0
        ? ['position', 'globalIdx.z']
        : ['globalIdx.x', 'globalIdx.y', 'globalIdx.z'];
    const counters = axes.map(({ loop: { counter }, first, step }, i) => {
      this.index(read(counter));
      const moved =
        this.index(step) === '(1)'
          ? positions[i]
          : `Math.imul(${positions[i]}, ${this.index(step)})`;
      return `const ${this.nameOf(counter)}: i32 = ${this.index(first)} + ${moved};`;
    });
    const locals = new Set(
      statementsIn(body)
        .filter((stmt): stmt is Assign => stmt.kind === 'assign')
        .map(({ variable }) => variable),
    );
    const declarations = [...locals]
      .filter((variable) => !kernel.proof.totals.has(variable))
      .map(
        (variable) =>
          `let ${this.nameOf(variable)}: ${this.typeOfLocal(variable)} = ${this.typeOfLocal(variable) === 'boolean' ? 'false' : 0};`,
      );
    const inside = axes.flatMap(({ loop, within = [] }) =>
      within.map(
        (end, i) => `${this.nameOf(loop.counter)} ${i ? '<=' : '>='} (${this.index(end)} | 0)`,
      ),
    );
    const round = [
      ...counters,
      `if (${inside.join(' && ') || 'true'}) {`,
      ...declarations,
      ...this.list(body),
      '}',
    ];
    if (shares.length === 0) return round;

    const { count } = axes[0];
    this.signature.require(op('<', count, literal(MOST_INT - 2 ** 20)), true);
    return [
      ...shares.flatMap(({ declarations: own }) => own),
      'for (let round = 0; round < rounds; round++) {',
      'const position: i32 = Math.imul(Math.imul(globalIdx.y, rounds) + round, globalDim.x) + globalIdx.x;',
      `if (position < ${values.signature.pass(count, 'whole')}) {`,
      ...round,
      '} }',
      ...shares
        .flatMap(({ names }) => names)
        .map(
          (name) =>
            `${name}_all[(globalIdx.z * globalDim.y + globalIdx.y) * globalDim.x + globalIdx.x] = ${name};`,
        ),
    ];
  }

  private stored({ array, value }: Store): string {
    const { values } = this;
    const [held, accepted] = this.typesOf(array);
    const mode = `${values.arrayName(array)}_mode`;
    const isSmall = values.integers.isSmall(value);
    if (held === 'f64' && accepted.some((type) => type !== held))
      return `${values.helper('asStored', 'x: f64, mode: i32', AS_STORED)}(${values.float(value)}, ${mode})`;
    if (held === 'u8' && accepted.includes('u8c')) {
      const clamp = isSmall
        ? 'return Math.min(Math.max(x, 0), 255);'
        : 'const cell = new Uint8ClampedArray(1); cell[0] = x; return cell[0] | 0;';
      const name = values.helper(
        isSmall ? 'intAsByte' : 'asByte',
        'x, mode: i32',
        `if (mode !== ${STORE_MODES.u8c}) return x | 0; ${clamp}`,
      );
      return `${name}(${isSmall ? values.int(value) : values.exactly(value)}, ${mode})`;
    }
    if (held === 'u8c') return isSmall ? values.int(value) : values.exactly(value);
    return held[0] === 'f' ? values.float(value) : values.bits(value);
  }

  private store(stmt: Store): string {
    const { values } = this;
    const [array, index] = [values.arrayName(stmt.array), values.index(stmt)];
    const update = this.atomics.get(stmt);
    if (update) {
      const { fold, value } = update;
      const operand =
        values.typeOf(stmt.array)[0] === 'f'
          ? values.float(value)
          : fold === 'add'
            ? values.wholeBits(value)
            : values.bits(value);
      return `${values.guarded(`${fold}At`, `atomic.${fold}(array, i, x)`)}(${array}, ${index}, ${operand});`;
    }
    const value = this.stored(stmt);
    return values.isTested(stmt)
      ? `${array}[${index}] = ${value};`
      : `${values.guarded('store', 'array[i] = x')}(${array}, ${index}, ${value});`;
  }

  private head(loop: For): string {
    const {
      values,
      kernel: { nest },
    } = this;
    const name = this.nameOf(loop.counter);
    const range = nest.ranges.get(loop.counter);
    const move = isDownward(loop) ? '-=' : '+=';
    if (!range) {
      const [start, bound, step] = [loop.start, loop.bound, loop.step].map((part) =>
        this.valueFor(loop.counter, part),
      );
      const size = values.integers.sizeOfLocal(loop.counter);
      if (size) values.limit(size, MOST_INT);
      else values.lostDigits ||= !values.precision.lenient;
      return `let ${name}: ${this.typeOfLocal(loop.counter)} = ${start}; ${name} ${loop.test} ${size ? `(${bound} | 0)` : bound}; ${name} ${move} ${step}`;
    }
    const ends = isDownward(loop)
      ? [range.high, range.low.minus(1)]
      : [range.low, range.high.plus(1)];
    const [start, end, step] = [...ends, range.step].map((poly) =>
      this.index(nest.symbols.exprOf(poly)),
    );
    this.index(op('+', read(loop.counter), nest.symbols.exprOf(range.step)));
    return `let ${name}: i32 = ${start}; ${name} ${loop.test[0]} (${end} | 0); ${name} ${move} ${step}`;
  }

  private list(body: Stmt[]): string[] {
    return body.flatMap((stmt) => {
      if ('at' in stmt) this.values.at = stmt.at;
      if (this.updates.has(stmt)) return [this.updates.get(stmt)!];
      switch (stmt.kind) {
        case 'assign':
          return [`${this.nameOf(stmt.variable)} = ${this.valueFor(stmt.variable, stmt.value)};`];
        case 'store':
          return [this.store(stmt)];
        case 'jump':
          return [`break ${this.nameOf(stmt.label)};`];
        case 'if':
          return [
            `if (${this.values.condition(stmt.test)}) {`,
            ...this.list(stmt.body),
            '} else {',
            ...this.list(stmt.otherwise),
            '}',
          ];
        default: {
          const head =
            stmt.kind === 'for'
              ? `for (${this.head(stmt)})`
              : stmt.kind === 'block'
                ? `${this.nameOf(stmt.label)}:`
                : 'while (true)';
          return [`${head} {`, ...this.list(stmt.body), '}'];
        }
      }
    });
  }
}

/** Gives a function, to be called once every version has added to the signature. */
export function printKernel(
  kernel: Kernel,
  name: string,
  signature: Signature,
  typesOf: (array: Expr) => Version[number],
  awaits: boolean,
): () => string {
  const arrays = arraysIn(kernel);
  const held = arrays.map((array) => typesOf(array)[0]);
  const make = (float: Precision['float']): Body =>
    new Body(kernel, signature, typesOf, { float, lenient: awaits });
  const single =
    kernel.marked && held.includes('f32') && !held.includes('f64') ? make('f32') : undefined;
  const { values, shares, lines } = single && !single.values.lostDigits ? single : make('f64');
  const { float } = values.precision;
  const written = storedIn([kernel.nest.root]);
  return () => {
    // A version of integers alone has no use for the floats that another takes.
    const types = { whole: 'i32', boolean: 'boolean', float: values.usesFloats ? float : 'f32' };
    const parameters = [
      ...arrays.map((array, i) => `${values.arrayName(array)}: ${ELEMENTS[held[i]][0]}`),
      ...shares.flatMap(({ names, type }) =>
        names.map((own) => `${own}_all: ${ELEMENTS[type as ElementType][0]}`),
      ),
      ...arrays
        .filter((array) => written.some((other) => isSame(array, other)))
        .map((array) => `${values.arrayName(array)}_mode: i32`),
      ...(shares.length > 0 ? ['rounds: i32'] : []),
      ...[...signature.scalars.values()].map((scalar) => `${scalar.name}: ${types[scalar.kind]}`),
    ];
    return [
      "import { atomic, f32, f64, globalDim, globalIdx, i32 } from 'superstep';",
      ...values.helpers.values(),
      `/* @kernel unchecked${values.usesFloats && float === 'f64' ? ' f64 strict' : ''} */`,
      `export function ${name}(${parameters.join(', ')}) {`,
      ...lines,
      '}',
    ].join('\n');
  };
}
