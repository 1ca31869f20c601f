// The totals of a kernel: what each thread keeps, and how the host applies the result.
import { IDENTITIES, MOST_ROUNDS, type Fold } from '@superstep/runtime';
import { javaScriptOf } from '../../output/values';
import { reductionOf, type Update } from '../analyse/updates';
import type { Kernel } from '../schedule';
import type { Stmt, Variable } from '../tree';
import { isLoop, statementsIn } from '../walk';
import { MOST_INT } from './integers';
import type { Values } from './values';

export interface Total {
  variable: Variable;
  fold: Fold;
  manner: Update['manner'];
  updates: Map<Stmt, Update[]>;
  /** It must be exact, so a second total adds up the magnitudes. */
  exact: boolean;
}

export function totalsOf({ nest, proof, marked }: Kernel): Total[] {
  return [...proof.totals].flatMap((variable) => {
    const updates = nest.assigned.has(variable) && reductionOf(nest, variable);
    if (!updates) return [];
    const [[{ fold, manner }]] = updates.values();
    return [{ variable, fold, manner, updates, exact: fold === 'add' && !marked }];
  });
}

export const foldsOf = (totals: Total[]): Fold[] =>
  totals.flatMap(({ fold, exact }) => (exact ? [fold, fold] : [fold]));

const BIT_FOLDS: Partial<Record<Fold, string>> = { wrap: '+', and: '&', or: '|', xor: '^' };

/** A thread's share of a total. */
export class Share {
  readonly type: string;
  readonly names: string[];

  constructor(
    private readonly total: Total,
    kernel: Kernel,
    private readonly values: Values,
  ) {
    const { fold, updates, exact, variable } = total;
    const name = values.signature.names.of(variable);
    const inLoops = statementsIn(statementsIn(kernel.grid.at(-1)!.body).filter(isLoop));
    const sizes = [...updates].flatMap(([stmt, all]) =>
      all.map(
        ({ value }) =>
          (inLoops.includes(stmt) ? undefined : values.integers.sizeOf(value)?.constant) ??
          Infinity,
      ),
    );
    const fits = fold === 'add' && sizes.reduce((a, b) => a + b) * MOST_ROUNDS <= MOST_INT;
    this.type = fold in BIT_FOLDS || fits ? 'i32' : values.precision.float;
    this.names = exact ? [name, `${name}_size`] : [name];
  }

  get declarations(): string[] {
    const identity = IDENTITIES[this.total.fold];
    return this.names.map(
      (name) =>
        `let ${name}: ${this.type} = ${this.type}(${this.type === 'i32' ? identity | 0 : javaScriptOf(identity)});`,
    );
  }

  apply({ fold, value }: Update): string {
    const {
      values,
      names: [name, size],
    } = this;
    if (fold in BIT_FOLDS)
      return `${name} = (${name} ${BIT_FOLDS[fold]} ${fold === 'wrap' ? values.wholeBits(value) : values.bits(value)}) | 0;`;
    const steps: Partial<Record<Fold, string>> = {
      add: `${name} += next;${size ? ` ${size} += Math.abs(next);` : ''}`,
      multiply: `${name} *= next;`,
      least: `if (next < ${name}) ${name} = next;`,
      greatest: `if (next > ${name}) ${name} = next;`,
    };
    const next = this.type === 'i32' ? values.int(value) : values.exactly(value);
    return `{ const next: ${this.type} = ${next}; ${steps[fold] ?? `${name} = Math.${fold}(${name}, next);`} }`;
  }
}

/** The host's statements. `totals` are the results, `name` is the variable, and `flag` is what a flag assigns. */
export function applyTotal(
  { fold, manner, exact, variable }: Total,
  name: string,
  [total, size]: string[],
  flag: string,
): string[] {
  const require = (test: string, text: string): string =>
    `host.require(${test}, ${javaScriptOf(text)});`;
  if (typeof manner === 'object') return [`if (${total}) ${name} = ${flag};`];
  const isNumber = `host.number(${name}, ${javaScriptOf(variable.name)});`;
  if (fold in BIT_FOLDS) {
    const cut = manner === 'uint' ? '>>> 0' : '| 0';
    return [
      isNumber,
      require(`Object.is(${name} ${cut}, ${name})`, `${variable.name} to start as a 32-bit integer`),
      `${name} = (${name} ${BIT_FOLDS[fold]} ${total}) ${cut};`,
    ];
  }
  if (fold === 'least' || fold === 'greatest') {
    // Of 0 and -0, the order picks.
    const beats = `${total} ${fold === 'least' ? '<' : '>'}${manner === 'ties' ? '=' : ''} ${name}`;
    return [
      isNumber,
      `if (${beats}) {`,
      require(`${total} !== 0`, `${variable.name} not to end as a zero, whose sign the order decides`),
      `${name} = ${total};`,
      '}',
    ];
  }
  if (fold === 'min' || fold === 'max')
    return [isNumber, `${name} = Math.${fold}(${name}, ${total});`];
  const isExact = `Number.isInteger(${name}) && Math.abs(${name}) + ${size} < 2 ** 53`;
  return [
    isNumber,
    require(`!Object.is(${name}, -0)`, `${variable.name} not to start as -0`),
    ...(exact ? [require(isExact, `${variable.name} to be a whole number below 2^53`)] : []),
    `${name} ${fold === 'add' ? '+' : '*'}= ${total};`,
  ];
}
