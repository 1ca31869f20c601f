// Parses a spec into statements.
import { LIMITS } from '../../limits';
import type { Source, Token } from './tokens';

/** A sum of products of whole numbers and the counters of repeats. */
export type Index = (number | Token)[][];

export interface Name {
  kind: 'name';
  at: number;
  text: string;
  indexes: Index[];
}

export interface Call {
  kind: 'call';
  at: number;
  text: string;
  args: Value[];
  options: [Token, Value][];
}

export type Value =
  | Name
  | Call
  | { kind: 'literal'; at: number; value: number | boolean | string }
  | { kind: 'list'; at: number; items: Value[] };

export interface Binding {
  kind: 'input' | 'param' | 'state' | 'next' | 'output' | 'node';
  name: Name;
  shape?: Index[];
  value?: Value;
}

export type Statement =
  | Binding
  | { kind: 'import'; names: Token[]; from: Token }
  | { kind: 'repeat'; counter: Token; from: Index; to: Index; body: Statement[] };

const KEYWORDS = ['input', 'param', 'state', 'next', 'output'];
const WORDS = new Map<string, number | boolean>([
  ['true', true],
  ['false', false],
  ['Infinity', Infinity],
  ['NaN', NaN],
]);
const OPERATORS: Record<string, string> = {
  '+': 'add',
  '-': 'sub',
  '*': 'mul',
  '/': 'div',
  '@': 'matmul',
};

function hintAt(source: string, at: number): string {
  const sign = source[at];
  if (/^\/[/*]/.test(source.slice(at, at + 2))) return ' A comment starts with #.';
  if (Object.hasOwn(OPERATORS, sign))
    return ` A spec has no operators: write ${OPERATORS[sign]}(a, b).`;
  if (/^("[^"\r\n]*|'[^'\r\n]*)(\r|\n|$)/.test(source.slice(at)))
    return ' That text is not closed.';
  if (sign === '[' && source[at - 1] === ']') return ' Write two indexes as h[i, j].';
  return sign === '\uFFFD' || sign === '\0' ? ' Save the file as UTF-8.' : '';
}

class Parser {
  private token: Token;
  /** Inside brackets, a statement goes on over the ends of lines. */
  private brackets = 0;

  constructor(private readonly source: Source) {
    this.token = source.tokenAt(0);
  }

  private after({ at, text }: Token): Token {
    let next = this.source.tokenAt(at + text.length);
    while (this.brackets > 0 && next.kind === 'break' && next.text !== ';')
      next = this.source.tokenAt(next.at + 1);
    return next;
  }

  private take(): Token {
    const { token } = this;
    this.token = this.after(token);
    return token;
  }

  private takes(text: string): boolean {
    return this.token.text === text && !!this.take();
  }

  private fail(wanted: string): never {
    const { kind, text, at } = this.token;
    const found =
      kind === 'end'
        ? 'the end of the file'
        : kind === 'break' && text !== ';'
          ? 'the end of the line'
          : JSON.stringify(text.slice(0, 40));
    throw this.source.error(
      at,
      `Expected ${wanted}, but found ${found}.${hintAt(this.source.text, at)}`,
    );
  }

  private expect(text: string): void {
    if (!this.takes(text)) this.fail(`"${text}"`);
  }

  private one(kind: Token['kind'], what: string): Token {
    return this.token.kind === kind ? this.take() : this.fail(what);
  }

  private list<Item>([open, close]: string, item: () => Item): Item[] {
    if (++this.brackets > LIMITS.nesting)
      throw this.source.error(this.token.at, `Brackets nest at most ${LIMITS.nesting} deep.`);
    this.expect(open);
    const items: Item[] = [];
    while (this.token.text !== close) {
      items.push(item());
      if (this.token.text !== close && !this.takes(',')) this.fail(`"," or "${close}"`);
    }
    this.brackets--;
    this.take();
    return items;
  }

  private index(): Index {
    const terms: Index = [];
    for (
      let sign = this.takes('-') ? -1 : 1;
      sign;
      sign = this.takes('+') ? 1 : this.takes('-') ? -1 : 0
    ) {
      const factors: Index[number] = [sign];
      do {
        if (this.token.kind !== 'word' && !/^\d+$/.test(this.token.text))
          this.fail('a whole number');
        const token = this.take();
        factors.push(token.kind === 'word' ? token : Number(token.text));
      } while (this.takes('*'));
      terms.push(factors);
    }
    return terms;
  }

  private name({ at, text } = this.one('word', 'a name')): Name {
    return {
      kind: 'name',
      at,
      text,
      indexes: this.token.text === '[' ? this.list('[]', () => this.index()) : [],
    };
  }

  private call({ at, text }: Token): Call {
    const call: Call = { kind: 'call', at, text, args: [], options: [] };
    this.list('()', () => {
      if (this.token.kind !== 'word' || this.after(this.token).text !== '=')
        return void call.args.push(this.value());
      const key = this.take();
      this.take();
      call.options.push([key, this.value()]);
    });
    return call;
  }

  private value(): Value {
    const { kind, text, at } = this.token;
    if (text === '[') return { kind: 'list', at, items: this.list('[]', () => this.value()) };
    if (kind === 'text') return { kind: 'literal', at, value: this.take().text.slice(1, -1) };
    if (WORDS.has(text)) return { kind: 'literal', at, value: WORDS.get(this.take().text)! };
    if (kind === 'word') {
      const word = this.take();
      return this.token.text === '(' ? this.call(word) : this.name(word);
    }
    const sign = this.takes('-') ? -1 : (this.takes('+'), 1);
    if (this.token.kind !== 'number' && this.token.text !== 'Infinity')
      this.fail(this.token.at === at ? 'a value' : 'a number');
    const number = this.take();
    if (number.kind === 'number' && Math.fround(Number(number.text)) === Infinity)
      throw this.source.error(at, 'This number is too large for an f32.');
    return { kind: 'literal', at, value: sign * Number(number.text) };
  }

  private binding(kind: Binding['kind']): Binding {
    const name = this.name();
    if (WORDS.has(name.text)) throw this.source.error(name.at, `${name.text} cannot be a name.`);
    if (kind === 'node' && this.token.kind === 'word')
      throw this.source.error(
        name.at,
        `"${name.text}" starts no statement. One starts with ${KEYWORDS.join(', ')}, repeat, import, or a name and "=".`,
      );
    const binding: Binding = { kind, name };
    if (/^(input|param|state)$/.test(kind) && this.token.text !== ':')
      this.fail('":" and a type, as in ": f32[2, 3]"');
    if (this.takes(':')) {
      if (!this.takes('f32')) this.fail('f32, which is the one type of a tensor');
      binding.shape = this.token.text === '[' ? this.list('[]', () => this.index()) : [];
    }
    if (kind === 'input' || (kind === 'output' && this.token.text !== '=')) return binding;
    this.expect('=');
    return { ...binding, value: this.value() };
  }

  private statement(depth: number): Statement {
    const { text, at } = this.token;
    // A node may be named as a keyword is.
    const next = this.after(this.token);
    if (text === 'import' && next.text === '{') {
      this.take();
      const names = this.list('{}', () => this.one('word', "a kernel's name"));
      this.expect('from');
      return { kind: 'import', names, from: this.one('text', 'a path in quotes') };
    }
    if (KEYWORDS.includes(text) && next.kind === 'word')
      return this.binding(this.take().text as Binding['kind']);
    if (text !== 'repeat' || next.kind === 'sign')
      return this.token.kind === 'word' ? this.binding('node') : this.fail('a statement');
    if (depth >= LIMITS.nesting)
      throw this.source.error(at, `Repeats nest at most ${LIMITS.nesting} deep.`);
    this.take();
    const counter = this.one('word', 'a counter, as in "repeat i in 0..3 {"');
    this.expect('in');
    const from = this.index();
    this.expect('..');
    const to = this.index();
    while (this.token.kind === 'break') this.take();
    this.expect('{');
    const body = this.statements(depth + 1);
    this.expect('}');
    return { kind: 'repeat', counter, from, to, body };
  }

  statements(depth: number): Statement[] {
    const statements: Statement[] = [];
    const isOver = (): boolean =>
      this.token.kind === 'end' || (depth > 0 && this.token.text === '}');
    for (;;) {
      while (this.token.kind === 'break') this.take();
      if (isOver()) return statements;
      statements.push(this.statement(depth));
      if (!isOver()) this.one('break', 'the end of the line');
    }
  }
}

export const parse = (source: Source): Statement[] => new Parser(source).statements(0);
