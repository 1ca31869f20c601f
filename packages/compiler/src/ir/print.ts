// The IR as text, for people and for tests. docs/ir.md explains the notation.
import { getOrInsert } from '../maps';
import {
  AXIS_NAMES,
  type ArrayVariable,
  type Const,
  type Expr,
  type For,
  type Label,
  type Routine,
  type Stmt,
  type Type,
  type Variable,
} from './nodes';
import { assignedIn, declaredIn, expressionsOf, jumpsTo, resultsOf, type Slot } from './walk';

const SUFFIXES: Partial<Record<Type, string>> = {
  u32: 'u',
  wide: 'w',
  f32: 'f',
  f64: 'd',
  i64: 'n',
  u64: 'un',
};
const TESTS = { lt: '<', le: '<=', gt: '>', ge: '>=' };

function literal({ type, value, big, text }: Const): string {
  if (text !== undefined) return JSON.stringify(text);
  if (type === 'bool') return String(value === 1);
  const digits = Object.is(value, -0) ? '-0' : String(big ?? value);
  return digits + (SUFFIXES[type] ?? (big === undefined ? '' : 'n'));
}

export class IrPrinter {
  private readonly names = new Map<object, string>();
  private readonly counts = new Map<string, number>();

  /** `variables` are those that are assigned. */
  constructor(private readonly variables: ReadonlySet<Variable> = new Set()) {}

  /** Two things with one name are told apart by a number. */
  name(named: Slot | Label): string {
    return getOrInsert(this.names, named, () => {
      const hint = named.name || 'values';
      const count = (this.counts.get(hint) ?? 0) + 1;
      this.counts.set(hint, count);
      return count === 1 ? hint : `${hint}#${count}`;
    });
  }

  typed(slot: Slot): string {
    const name = this.name(slot);
    if (slot.kind === 'array') {
      const element = slot.fields ? 'record' : (slot.narrow ?? slot.element);
      return `${name}: ${element}[${slot.length ? this.expression(slot.length) : ''}]`;
    }
    const type = slot.type === 'any' ? slot.annotation : slot.type;
    return type ? `${name}: ${type}${slot.lanes ? `x${slot.lanes}` : ''}` : name;
  }

  list(exprs: Expr[]): string {
    return exprs.map((expr) => this.expression(expr)).join(', ');
  }

  private element({
    array,
    index,
    guarded,
  }: {
    array: ArrayVariable;
    index: Expr;
    guarded?: boolean;
  }): string {
    const name = array.source ? this.expression(array.source) : this.name(array);
    return `${name}[${this.expression(index)}]${guarded ? '?' : ''}`;
  }

  expression(expr: Expr): string {
    switch (expr.kind) {
      case 'const':
        return literal(expr);
      case 'read':
        return this.name(expr.variable);
      case 'builtin':
        return expr.name.startsWith('warp') ? expr.name : `${expr.name}.${AXIS_NAMES[expr.axis]}`;
      case 'length':
        return `${this.name(expr.array)}.length`;
      case 'load':
        return this.element(expr);
      case 'call':
        return `@${expr.routine.name}(${this.list(expr.args)})`;
      case 'op':
        return `${expr.op === 'convert' ? expr.type : expr.op}${expr.plain || expr.unfused ? '!' : ''}(${this.list(expr.args)})`;
    }
  }

  nested(head: string, body: Stmt[]): string[] {
    const lines = body.flatMap((stmt) => this.statement(stmt));
    return [`${head} {`, ...lines.map((line) => `  ${line}`), '}'];
  }

  signature(name: string, params: Slot[], results: Variable[]): string {
    const [taken, given] = [params, results].map((slots) =>
      slots.map((slot) => this.typed(slot)).join(', '),
    );
    return `${name}(${taken})${given && ` -> (${given})`}`;
  }

  private counted(stmt: For): string[] {
    const { label, counter, from, test, to, step, plain, schedule, unroll, body } = stmt;
    const named = jumpsTo(body, label) ? `${this.name(label)}: ` : '';
    const name = this.name(counter);
    const [start, end, by] = [from, to, step].map((expr) => this.expression(expr));
    const own = declaredIn(body);
    const carried = [...assignedIn(body)]
      .filter((one) => !own.has(one))
      .map((one) => this.name(one));
    const notes =
      (unroll ? ` unroll ${unroll}` : '') +
      (carried.length > 0 ? ` carries ${carried.join(', ')}` : '');
    const header = `${name} = ${start}; ${name} ${TESTS[test]} ${end}; ${name} +=${plain ? '!' : ''} ${by}`;
    return this.nested(`${named}for ${schedule} (${header})${notes}`, body);
  }

  statement(stmt: Stmt): string[] {
    const results = resultsOf(stmt).map((result) => this.name(result));
    const gives = results.length > 0 ? `${results.join(', ')} = ` : '';
    switch (stmt.kind) {
      case 'declare':
        return [
          `${this.variables.has(stmt.variable) ? 'var' : 'let'} ${this.typed(stmt.variable)}${stmt.value ? ` = ${this.expression(stmt.value)}` : ''}`,
        ];
      case 'assign':
        return [`${this.name(stmt.variable)} = ${this.expression(stmt.value)}`];
      case 'allocate': {
        const contents = stmt.values
          ? ` = [${this.list(stmt.values)}]`
          : stmt.zeroed
            ? ' zeroed'
            : '';
        return [`${stmt.array.space} ${this.typed(stmt.array)}${contents}`];
      }
      case 'store':
        return [
          `${this.element(stmt)} = ${this.expression(stmt.value)}${stmt.mask ? ` where ${this.expression(stmt.mask)}` : ''}`,
        ];
      case 'if': {
        const then = this.nested(`if ${this.expression(stmt.test)}`, stmt.then);
        return stmt.otherwise.length === 0
          ? then
          : [...then.slice(0, -1), ...this.nested('} else', stmt.otherwise)];
      }
      case 'switch': {
        const head = `switch ${this.expression(stmt.subject)}`;
        const cases = stmt.cases.flatMap(({ values, body }) =>
          this.nested(`case ${this.list(values)}`, body),
        );
        return [head, ...cases, ...this.nested('default', stmt.otherwise)];
      }
      case 'for':
        return this.counted(stmt);
      case 'loop':
        return this.nested(
          `${this.name(stmt.label)}: loop${stmt.unroll ? ` unroll ${stmt.unroll}` : ''}`,
          stmt.body,
        );
      case 'block':
        return this.nested(`${this.name(stmt.label)}: block`, stmt.body);
      case 'function':
        return this.nested(
          `function ${this.signature(this.name(stmt.label), stmt.params, stmt.results)}`,
          stmt.body,
        );
      case 'invoke':
        return [`${gives}call ${this.name(stmt.callee)}(${this.list(stmt.args)})`];
      case 'jump':
        return [`leave ${this.name(stmt.label)}`];
      case 'barrier':
        return [stmt.forCopies ? 'await copies' : 'barrier'];
      case 'agree':
        return [`agree ${this.name(stmt.variable)}`];
      case 'packet': {
        const [lanes, memory] = [
          stmt.source ? this.element(stmt.source) : this.name(stmt.lanes),
          this.element(stmt),
        ];
        return [
          stmt.direction === 'load' ? `packet ${lanes} = ${memory}` : `packet ${memory} = ${lanes}`,
        ];
      }
      case 'atomic':
        return [
          `${gives}atomic.${stmt.op}(${[this.element(stmt), ...stmt.args.map((arg) => this.expression(arg))].join(', ')})`,
        ];
      case 'warp':
        return [`${gives}warp.${stmt.op}(${this.list(stmt.args)})`];
      case 'fail':
        return [`fail ${stmt.reason ?? 'index'}(${this.list(stmt.args)})`];
      default:
        return [`${stmt.kind}(${this.list(expressionsOf(stmt))})`];
    }
  }
}

export function printRoutine(routine: Routine): string {
  const { name, params, results, exit, body } = routine;
  const printer = new IrPrinter(assignedIn(body));
  printer.name(exit);
  const head = printer.signature(name, params, results);
  return printer.nested(`${'boundary' in routine ? 'kernel' : 'routine'} ${head}`, body).join('\n');
}
