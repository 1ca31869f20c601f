// Writes out a spec's repeats, and puts its names in an order in which each follows those that it uses.
import { LIMITS } from '../../limits';
import type { Binding, Index, Name, Statement, Value } from './syntax';
import type { Source, Token } from './tokens';

/** Rounds that declare nothing take time too. */
const MOST_ROUNDS = 10 * LIMITS.nodes;

/** The values of the counters around a statement. */
export class Counters {
  constructor(
    private readonly source: Source,
    private readonly values = new Map<string, number>(),
  ) {}

  with({ text, at }: Token, value: number): Counters {
    if (this.values.has(text))
      throw this.source.error(at, `A repeat around this one counts with ${text} already.`);
    return new Counters(this.source, new Map(this.values).set(text, value));
  }

  /** Undefined unless the name is a counter's. */
  valueOf({ text, indexes }: Name): number | undefined {
    return indexes.length === 0 ? this.values.get(text) : undefined;
  }

  private factor(factor: number | Token): number {
    const value = typeof factor === 'number' ? factor : this.values.get(factor.text);
    if (value !== undefined) return value;
    const { at, text } = factor as Token;
    throw this.source.error(
      at,
      `${text} is not the counter of a repeat around this. A size or an index is made of whole numbers and counters.`,
    );
  }

  number(index: Index): number {
    return index.reduce(
      (sum, factors) =>
        sum + factors.reduce<number>((product, one) => product * this.factor(one), 1),
      0,
    );
  }

  name({ text, indexes }: Name): string {
    return indexes.length > 0
      ? `${text}[${indexes.map((index) => this.number(index)).join(', ')}]`
      : text;
  }

  text(text: string): string {
    return text.replace(/{(\w+)}/g, (whole, name) => String(this.values.get(name) ?? whole));
  }
}

export interface Line extends Binding {
  /** With its indexes worked out. */
  key: string;
  counters: Counters;
}

export function expand(source: Source, statements: Statement[]): Line[] {
  const lines: Line[] = [];
  let rounds = 0;
  const counterOf = new Map<string, Token>();
  function visit(body: Statement[], counters: Counters): void {
    for (const statement of body) {
      if (statement.kind === 'import') continue;
      if (statement.kind !== 'repeat') {
        if (
          lines.push({ ...statement, key: counters.name(statement.name), counters }) > LIMITS.nodes
        )
          throw source.error(statement.name.at, `A graph has at most ${LIMITS.nodes} nodes.`);
        continue;
      }
      const { counter } = statement;
      counterOf.set(counter.text, counter);
      const [from, to] = [statement.from, statement.to].map((index) => counters.number(index));
      if (!(to >= from) || !Number.isSafeInteger(to) || !Number.isSafeInteger(from))
        throw source.error(counter.at, `A repeat counts up, but this goes from ${from} to ${to}.`);
      if ((rounds += (to - from) * (statement.body.length + 1)) > MOST_ROUNDS)
        throw source.error(
          counter.at,
          `This repeats too often: a graph has at most ${LIMITS.nodes} nodes.`,
        );
      for (let value = from; value < to; value++)
        visit(statement.body, counters.with(counter, value));
    }
  }
  visit(statements, new Counters(source));
  for (const { key, name } of lines) {
    if (counterOf.has(key))
      throw source.error(
        counterOf.get(key)!.at,
        `${key} is a tensor of line ${source.lineAt(name.at)}, so it cannot count a repeat.`,
      );
  }
  return lines;
}

const namesIn = (value: Value): Name[] =>
  value.kind === 'call' ? value.args.flatMap(namesIn) : value.kind === 'name' ? [value] : [];

const defines = ({ kind, value }: Line): boolean =>
  kind !== 'next' && (kind !== 'output' || !!value);

/** The lines that define names: inputs and states as they were written, and then the rest. */
export function ordered(source: Source, lines: Line[]): Line[] {
  const byName = new Map<string, Line>();
  for (const line of lines.filter(defines)) {
    const earlier = byName.get(line.key);
    if (earlier)
      throw source.error(
        line.name.at,
        `${line.key} is defined twice, first on line ${source.lineAt(earlier.name.at)}.`,
      );
    byName.set(line.key, line);
  }
  const usesOf = ({ kind, value, counters }: Line): Name[] =>
    value && (kind === 'node' || kind === 'output')
      ? namesIn(value).filter((name) => counters.valueOf(name) === undefined)
      : [];

  const done = new Set(
    [...byName.values()].filter(({ kind }) => kind === 'input' || kind === 'state'),
  );
  for (const root of byName.values()) {
    const path = new Map<Line, Name[]>();
    const stack = done.has(root) ? [] : [root];
    while (stack.length > 0) {
      const line = stack.at(-1)!;
      if (!path.has(line)) path.set(line, usesOf(line).reverse());
      const use = path.get(line)!.pop();
      const next = use && byName.get(line.counters.name(use));
      if (!use) path.delete((done.add(line), stack.pop()!));
      else if (next && path.has(next)) {
        const cycle = [...stack.slice(stack.indexOf(next)), next].map(({ key }) => key);
        const shown = cycle.length > 12 ? [...cycle.slice(0, 5), '...', ...cycle.slice(-5)] : cycle;
        throw source.error(
          use.at,
          `This is a cycle: ${shown.join(' needs ')}. To use a value of the last tick, make it a state.`,
        );
      } else if (next && !done.has(next)) stack.push(next);
    }
  }
  return [...done];
}
