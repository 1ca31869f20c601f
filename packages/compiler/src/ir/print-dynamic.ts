// The dynamic IR as text, for people and for tests.
import type * as js from './dynamic';

const indented = (lines: string[]): string[] => lines.map((line) => `  ${line}`);

class Printer {
  private readonly temporaries = new Map<js.Temp, number>();

  private list(elements: js.Element[]): string {
    return elements
      .map((one) => (one.kind === 'spread' ? `...${this.text(one.list)}` : this.text(one)))
      .join(', ');
  }

  private key(key: js.Key): string {
    return typeof key === 'string' ? key : `[${this.text(key)}]`;
  }

  text(expr: js.Expr): string {
    switch (expr.kind) {
      case 'temp':
        if (!this.temporaries.has(expr)) this.temporaries.set(expr, this.temporaries.size);
        return `%${this.temporaries.get(expr)}`;
      case 'const':
        if (expr.text !== undefined) return JSON.stringify(expr.text);
        if (expr.type === 'bool') return String(expr.value === 1);
        return expr.big === undefined ? String(expr.value) : `${expr.big}n`;
      case 'nothing':
        return expr.isNull ? 'null' : 'undefined';
      case 'name':
        return expr.name.name;
      case 'outer':
        return 'name' in expr.definition ? expr.definition.name : 'exports';
      case 'member':
        return `${this.text(expr.object)}${expr.optional ? '?.' : '.'}${this.key(expr.name)}`;
      case 'index':
        return `${this.text(expr.object)}${expr.optional ? '?.' : ''}[${this.text(expr.index)}]`;
      case 'op':
        return `${expr.op}(${this.list(expr.args)})`;
      case 'truth':
      case 'typeof':
      case 'iterable':
        return `${expr.kind}(${this.text(expr.value)})`;
      case 'instanceof':
      case 'in':
        return `${expr.kind}(${this.text(expr.left)}, ${this.text(expr.right)})`;
      case 'equal': {
        const operator = `${expr.negated ? '!' : '='}${expr.strict ? '==' : '='}`;
        return `(${this.text(expr.left)} ${operator} ${this.text(expr.right)})`;
      }
      case 'join':
        return `join(${this.list(expr.parts)})`;
      case 'array':
        return `[${this.list(expr.elements)}]`;
      case 'closure':
        return `closure ${expr.function.name}`;
      case 'item':
      case 'items':
        return `${expr.kind}(${this.text(expr.list)}, ${expr.position})`;
      case 'members':
        return `members(${[this.text(expr.object), ...expr.except.map((key) => `-${this.key(key)}`)].join(', ')})`;
      case 'refused':
        return `refused(${expr.problem.code})`;
    }
  }

  /** Joins pieces of one line. A piece of several lines stands between braces. */
  private join(...pieces: (string | string[])[]): string[] {
    const lines = [''];
    for (const piece of pieces) {
      lines[lines.length - 1] += typeof piece === 'string' ? piece : '{';
      if (typeof piece !== 'string') lines.push(...indented(piece), '}');
    }
    return lines;
  }

  private arm({ body, value }: js.Arm): string | string[] {
    return body.length === 0 ? this.text(value) : [...this.body(body), this.text(value)];
  }

  private operation(value: js.Define['value']): (string | string[])[] {
    switch (value.kind) {
      case 'call':
        return [`${value.tail ? 'tail ' : ''}${this.text(value.callee)}(${this.list(value.args)})`];
      case 'choose':
        return [
          this.text(value.test),
          ' ? ',
          this.arm(value.then),
          ' : ',
          this.arm(value.otherwise),
        ];
      case 'logical':
        return [`${this.text(value.left)} ${value.operator} `, this.arm(value.right)];
      case 'coalesce':
        return [
          this.text(value.value),
          value.keepsNull ? ' default ' : ' ?? ',
          this.arm(value.fallback),
        ];
      case 'object':
        return ['{}'];
      case 'construct':
        return [`new ${this.text(value.callee)}(${this.list(value.args)})`];
      case 'filled':
        return [`filled(${this.list([value.length, value.value])})`];
      default:
        return [this.text(value)];
    }
  }

  private statement(stmt: js.Stmt): string[] {
    const gives = 'result' in stmt && stmt.result ? `${this.text(stmt.result)} = ` : '';
    switch (stmt.kind) {
      case 'define':
        return this.join(gives, ...this.operation(stmt.value));
      case 'locate':
        return [`${gives}locate ${this.text(stmt.target)}`];
      case 'assign':
        return [`${gives}${this.text(stmt.target)} := ${this.text(stmt.value)}`];
      case 'bind':
        return [`bind ${stmt.name.name}${stmt.value ? ` = ${this.text(stmt.value)}` : ''}`];
      case 'init':
        return [`init ${this.text(stmt.object)}.${this.key(stmt.name)} = ${this.text(stmt.value)}`];
      case 'extend':
        return [`extend ${this.list([stmt.object, stmt.source])}`];
      case 'if': {
        const then = [`if ${this.text(stmt.test)} `, this.body(stmt.then)];
        return this.join(
          ...then,
          ...(stmt.otherwise.length > 0 ? [' else ', this.body(stmt.otherwise)] : []),
        );
      }
      case 'loop':
        return [
          ...this.body(stmt.setup),
          ...this.join(`${stmt.label.name}: loop `, this.body(stmt.body)),
        ];
      case 'block':
        return this.join(`${stmt.label.name}: block `, this.body(stmt.body));
      case 'switch':
        return [
          `${stmt.label.name}: switch ${this.text(stmt.subject)}`,
          ...stmt.cases.flatMap(({ test, body }) =>
            this.join(...(test ? ['case ', this.arm(test)] : ['default']), ' ', this.body(body)),
          ),
        ];
      case 'jump':
        return [`leave ${stmt.label.name}`];
      case 'return':
        return [`return ${this.text(stmt.value)}`];
      default:
        return [stmt.kind];
    }
  }

  body(body: js.Stmt[]): string[] {
    return body.flatMap((stmt) => this.statement(stmt));
  }
}

export function printFunction(source: js.Func): string {
  const { params, body, result } = source.code();
  const printer = new Printer();
  const inputs = params.map(({ input, rest }) => `${rest ? '...' : ''}${printer.text(input)}`);
  const lines = printer.body([
    ...params.flatMap(({ binding }) => binding),
    ...body,
    ...result.body,
  ]);
  if (result.value.kind !== 'nothing' || result.value.isNull)
    lines.push(`return ${printer.text(result.value)}`);
  return [`function ${source.name}(${inputs.join(', ')}) {`, ...indented(lines), '}'].join('\n');
}
