// Prints one routine's body in any dialect.
import { effectsOf, type Effects } from '../../analysis/effects';
import { constant, isOp, isRead } from '../../ir/build';
import { asRoutine } from '../../ir/functions';
import {
  AXIS_NAMES,
  type ArrayVariable,
  type Assign,
  type Block,
  type Builtin,
  type Declare,
  type Definition,
  type Expr,
  type If,
  type KernelOptions,
  type Label,
  type Loop,
  type Routine,
  type Span,
  type Stmt,
  type Switch,
  type Variable,
} from '../../ir/nodes';
import { assignedIn, someExpression, someStatement } from '../../ir/walk';
import { getOrInsert } from '../../maps';
import { mayContinue } from '../legalise/structure';
import { loopShape } from '../loop-shape';
import type { Names } from '../names';
import { findRule } from '../rules';
import { atom, call, indent, type Code } from './code';
import type { Dialect, Rules } from './dialect';

export interface PrinterSetup {
  dialect: Dialect;
  rules: Rules;
  names: Names;
  options?: KernelOptions;
  nameOfRoutine(routine: Routine): string;
  /** Names a definition outside the routine, which `make` gives the first time. */
  define(key: object, hint: string, make: (name: string) => string): string;
  /** Names a function outside the routine, which `make` gives. */
  defineFunction(hint: string, make: (name: string) => string): string;
  /** What runs before each return. */
  epilogue?: string[];
  /** Text that ties what follows it to a place in the source. */
  mark?(at: Span): string;
}

/** A loop, block or switch being printed. `target` is its label's name, once a jump needs one. */
interface Open {
  label?: Label;
  next?: Label;
  /** A plain `break` inside it leaves it. */
  takesBreak: boolean;
  target?: string;
  nextTarget?: string;
}

export class Printer {
  /** The built-ins that the body reads, by the name that it gives them. */
  readonly builtins = new Map<string, Builtin>();
  private readonly lengths = new Map<ArrayVariable, string>();
  private readonly open: Open[] = [];
  private readonly mutable: Set<Variable>;
  private readonly effects: Map<Label, Effects>;
  private readonly functions = new Map<Label, string>();
  /** The routine, or the function of it that is being printed. */
  private current: Routine;
  private epilogue: string[];

  constructor(
    readonly routine: Routine,
    readonly setup: PrinterSetup,
  ) {
    this.mutable = assignedIn(routine.body);
    this.effects = effectsOf(routine);
    this.current = routine;
    this.epilogue = setup.epilogue ?? [];
    for (const param of routine.params) setup.names.of(param);
  }

  name(slot: Variable | ArrayVariable): string {
    const { names, dialect, define } = this.setup;
    if (slot.kind === 'variable' || !slot.values) return names.of(slot);
    return define(slot, slot.name, (name) =>
      dialect.table(
        name,
        slot,
        slot.values!.map((value) => this.text(value)),
      ),
    );
  }

  lengthName(array: ArrayVariable): string {
    return getOrInsert(this.lengths, array, () =>
      this.setup.names.fresh(`${this.name(array)}_length`),
    );
  }

  private mark(at?: Span): string {
    return (at && this.setup.mark?.(at)) ?? '';
  }

  expression(expr: Expr): Code {
    const { dialect, rules, options } = this.setup;
    switch (expr.kind) {
      case 'const':
        return expr.big === undefined
          ? dialect.literal(expr.value, expr.type, options)
          : dialect.bigLiteral(expr.big, expr.type);
      case 'read':
        return atom(this.name(expr.variable));
      case 'builtin': {
        const name = `${expr.name}_${AXIS_NAMES[expr.axis]}`;
        this.builtins.set(name, expr);
        return atom(name);
      }
      case 'length':
        return atom(this.lengthName(expr.array));
      case 'load': {
        const { text, level } = this.element(expr.array, expr.index, true);
        return { text: this.mark(expr.at) + text, level };
      }
      case 'call': {
        const args = expr.args.map((arg) => this.expression(arg));
        return dialect.call?.(expr, args) ?? call(this.setup.nameOfRoutine(expr.routine), ...args);
      }
      case 'op':
        return findRule(rules, expr)!(
          expr.args.map((arg) => this.expression(arg)),
          expr,
        );
    }
  }

  text(expr: Expr): string {
    return this.expression(expr).text;
  }

  element(array: ArrayVariable, index: Expr, loads: boolean): Code {
    return (
      this.setup.dialect.element?.(this, array, index, loads) ??
      atom(`${this.name(array)}[${this.text(index)}]`)
    );
  }

  /** The whole body, ending as the routine must. */
  body(): string[] {
    const { body } = this.current;
    const [result, ...outputs] = this.current.results;
    const lines = this.statements(body);
    if (!result) return [...lines, ...this.epilogue];
    const returnsAtOnce =
      this.isReturn(body, body.length - 1) || this.isReturn(body, body.length - 2);
    if (!returnsAtOnce) lines.push(...this.returning());
    const kept = lines.some((line) => line.endsWith(`return ${this.name(result)};`));
    const declared = [...(kept ? [result] : []), ...outputs];
    return [
      ...declared.map((one) => `${this.declaration({ kind: 'declare', variable: one })};`),
      ...lines,
    ];
  }

  private returning(): string[] {
    const [result] = this.current.results;
    return [...this.epilogue, result ? `return ${this.name(result)};` : 'return;'];
  }

  /** Whether a statement assigns the result, and the routine then returns. */
  private isReturn(body: Stmt[], position: number): boolean {
    const [stmt, next] = [body[position], body[position + 1]];
    const [[result], exit] = [this.current.results, this.current.exit];
    const returns = next ? next.kind === 'jump' && next.label === exit : body === this.current.body;
    return (
      stmt?.kind === 'assign' && stmt.variable === result && returns && this.epilogue.length === 0
    );
  }

  private definition(stmt: Definition): string[] {
    const { current, epilogue, setup } = this;
    const { head, preamble, output, atTopLevel } = setup.dialect.functions;
    for (const param of stmt.params) this.name(param);
    this.current = asRoutine(stmt);
    this.epilogue = stmt.results
      .slice(1)
      .map((result, i) => `${output(i)} = ${this.name(result)};`);
    const body = indent([...(preamble?.(this.routine, setup.options) ?? []), ...this.body()]);
    [this.current, this.epilogue] = [current, epilogue];
    const lines = (name: string): string[] => [
      `${head(this, name, stmt, this.effects.get(stmt.label)!)} {`,
      ...body,
      '}',
    ];
    const name = atTopLevel
      ? setup.defineFunction(stmt.label.name, (given) => lines(given).join('\n'))
      : setup.names.fresh(stmt.label.name);
    this.functions.set(stmt.label, name);
    return atTopLevel ? [] : lines(name);
  }

  private statements(body: Stmt[]): string[] {
    const lines: string[] = [];
    for (let i = 0; i < body.length; i++) {
      const [stmt, next] = [body[i], body[i + 1]];
      if (stmt.kind === 'assign' && this.isReturn(body, i))
        return [...lines, `return ${this.text(stmt.value)};`];
      const heads =
        stmt.kind === 'declare' &&
        next?.kind === 'loop' &&
        this.isCounter(stmt, next, body.slice(i + 2));
      const printed = heads ? this.loop(body[++i] as Loop, stmt) : this.statement(stmt);
      if (printed.length > 0) printed[0] = this.mark(stmt.at) + printed[0];
      for (const line of printed) lines.push(line);
    }
    return lines;
  }

  private isCounter({ variable, value }: Declare, loop: Loop, later: Stmt[]): boolean {
    if (loop.counter !== variable || !value) return false;
    const read = someExpression(later, (expr) => isRead(expr, variable));
    return (
      !read && !someStatement(later, (stmt) => stmt.kind === 'assign' && stmt.variable === variable)
    );
  }

  private declaration({ variable, value }: Declare): string {
    const mutable = !value || this.mutable.has(variable);
    return this.setup.dialect.variable(
      this.name(variable),
      variable.type,
      // In C, passing on a variable that has no value is undefined.
      this.text(value ?? constant(0, variable.type)),
      mutable,
    );
  }

  private assignment({ variable, value }: Assign): string {
    const name = this.name(variable);
    const text = this.text(value);
    const updates = (isOp(value, 'add') || isOp(value, 'sub')) && value.args[0].kind === 'read';
    const short =
      updates && text.startsWith(`${name} `) && /^([+-]) (.*)$/.exec(text.slice(name.length + 1));
    // Only a true infix sum can be shortened: not `i + 1 | 0`.
    return short && !/\| 0$|>>> 0$/.test(text)
      ? `${name} ${short[1]}= ${short[2]}`
      : `${name} = ${text}`;
  }

  private statement(stmt: Stmt): string[] {
    switch (stmt.kind) {
      case 'declare':
        return [`${this.declaration(stmt)};`];
      case 'assign':
        return [`${this.assignment(stmt)};`];
      case 'store':
        return [
          this.setup.dialect.store?.(this, stmt) ??
            `${this.element(stmt.array, stmt.index, false).text} = ${this.text(stmt.value)};`,
        ];
      case 'if':
        return this.branch(stmt);
      case 'switch':
        return this.cases(stmt);
      case 'function':
        return this.definition(stmt);
      case 'invoke':
        return this.setup.dialect.functions.call(
          this,
          this.functions.get(stmt.callee)!,
          stmt,
          this.effects.get(stmt.callee)!,
        );
      case 'loop':
        return this.loop(stmt);
      case 'block':
        return this.block(stmt);
      case 'jump':
        return this.jump(stmt.label);
      case 'fail':
      case 'evaluate':
        return [
          stmt.args.length === 0
            ? 'debugger;'
            : `${this.setup.dialect.discard ?? ''}${this.text(stmt.args[0])};`,
        ];
      case 'multiply':
        return [this.setup.dialect.multiply!(this, stmt)];
      case 'for':
      case 'print':
      case 'recurse':
      case 'object':
        throw new Error(`a statement of kind ${stmt.kind} reached the printer`);
      default:
        return this.setup.dialect.statement(this, stmt);
    }
  }

  private branch({ test, then, otherwise }: If): string[] {
    const lines = [`if (${this.text(test)}) {`, ...indent(this.statements(then))];
    if (otherwise.length === 0) return [...lines, '}'];
    const rest = this.statements(otherwise);
    if (otherwise.length === 1 && otherwise[0].kind === 'if')
      return [...lines, `} else ${rest[0]}`, ...rest.slice(1)];
    return [...lines, '} else {', ...indent(rest), '}'];
  }

  private cases({ subject, cases, otherwise }: Switch): string[] {
    const fallsThrough = this.setup.dialect.jumps !== 'flag';
    const arm = (head: string, body: Stmt[]): string[] => {
      const end = fallsThrough && body.at(-1)?.kind !== 'jump' ? ['break;'] : [];
      return [`${head}: {`, ...indent([...this.inside({ takesBreak: true }, body), ...end]), '}'];
    };
    const arms = cases.flatMap(({ values, body }) =>
      arm(
        `case ${values.map((value) => this.text(value)).join(fallsThrough ? ': case ' : ', ')}`,
        body,
      ),
    );
    return [
      `switch (${this.text(subject)}) {`,
      ...indent([...arms, ...arm('default', otherwise)]),
      '}',
    ];
  }

  private inside(construct: Open, body: Stmt[]): string[] {
    this.open.push(construct);
    const lines = this.statements(body);
    this.open.pop();
    return lines;
  }

  private labelled({ target }: Open, lines: string[]): string[] {
    if (!target) return lines;
    return this.setup.dialect.jumps === 'goto'
      ? [...lines, `${target}:;`]
      : [`${target}: ${lines[0]}`, ...lines.slice(1)];
  }

  private block({ label, body }: Block): string[] {
    const construct: Open = { label, takesBreak: false };
    const lines = indent(this.inside(construct, body));
    if (this.setup.dialect.jumps === 'flag') return ['switch 0 { default {', ...lines, '} }'];
    return this.labelled(construct, ['{', ...lines, '}']);
  }

  private loop(loop: Loop, counter?: Declare): string[] {
    const { jumps, unrollHint } = this.setup.dialect;
    const { test, step, body, next } = loopShape(loop, jumps !== 'flag' || mayContinue(loop));
    const [start, condition] = [counter && this.declaration(counter), test && this.text(test)];
    const construct: Open = { label: loop.label, next, takesBreak: true };
    let lines = this.inside(construct, body);
    // C++ forbids a goto past a declaration in the label's own scope.
    if (construct.nextTarget) lines = ['{', ...indent(lines), '}', `${construct.nextTarget}:;`];
    const header =
      start || step || !condition
        ? `for (${start ?? ''}; ${condition ?? ''}; ${step ? this.assignment(step) : ''})`.replace(
            '; ; )',
            ';;)',
          )
        : `while (${condition})`;
    const count = typeof loop.unroll === 'number' ? ` ${loop.unroll}` : '';
    const hint = loop.unroll && unrollHint ? [unrollHint + count] : [];
    const whole = [...hint, `${header} {`, ...indent(lines), '}'];
    return this.labelled(construct, whole);
  }

  private jump(label: Label): string[] {
    const { names, dialect } = this.setup;
    const construct = this.open.findLast((open) => open.label === label || open.next === label);
    if (!construct) return this.returning();
    const keyword = construct.next === label ? 'continue' : 'break';
    if (dialect.jumps === 'flag' || construct === this.open.findLast((open) => open.takesBreak))
      return [`${keyword};`];
    if (dialect.jumps === 'label')
      return [`${keyword} ${(construct.target ??= names.fresh(construct.label!.name))};`];
    const key = keyword === 'continue' ? 'nextTarget' : 'target';
    return [
      `goto ${(construct[key] ??= names.fresh(keyword === 'continue' ? label.name : `${label.name}_end`))};`,
    ];
  }
}
