// Collects the statements of one function as its syntax is translated.
import type { Binding, NodePath } from '@babel/traverse';
import { Problem, problem } from '../../diagnostics/reporter';
import type * as js from '../../ir/dynamic';
import type { Label, Span } from '../../ir/nodes';
import { LIMITS } from '../../limits';
import type { ClassPath } from '../classes';
import type { FunctionPath } from '../markers';
import { nameFor } from '../names';
import { spanOf, unwrap } from '../parse';

export interface JumpTarget {
  names: string[];
  exit: Label;
  /** Where `continue` goes, in a loop. */
  next?: Label;
  /** Whether a `break` without a label means this one. */
  implicit: boolean;
}

/** How each kind of node is translated: see index.ts. A rule throws a `Problem` to refuse its node. */
export interface Rules {
  value(b: Builder, path: NodePath): js.Expr;
  /** For an expression whose value is not used. */
  effect(b: Builder, path: NodePath): void;
  /** For an expression of which only the truth matters. */
  condition(b: Builder, path: NodePath): js.Expr;
  statement(b: Builder, path: NodePath): void;
  functionOf(path: FunctionPath | ClassPath): js.Func;
}

export const temp = (at: Span): js.Temp => ({ kind: 'temp', at });
export const undefinedAt = (at: Span): js.Nothing => ({ kind: 'nothing', isNull: false, at });
export const negation = (test: js.Expr): js.Expr => ({
  kind: 'op',
  op: 'not',
  args: [test],
  at: test.at,
});

/** Whether no statement can change what an expression gives. */
const isStable = (expr: js.Expr): boolean =>
  expr.kind === 'name' ? !expr.name.reassigned : /^(const|nothing|outer|closure)$/.test(expr.kind);

export class Builder {
  readonly targets: JumpTarget[] = [];
  readonly mentions = new Set<js.Name | js.Func>();
  private statements: js.Stmt[] = [];
  private nesting = 0;

  constructor(private readonly rules: Rules) {}

  emit(statement: js.Stmt): void {
    this.statements.push(statement);
  }

  /** Runs `action`, and returns the statements that it emits instead of keeping them. */
  aside<Result>(action: () => Result): [js.Stmt[], Result] {
    const outer = this.statements;
    const inner: js.Stmt[] = (this.statements = []);
    try {
      return [inner, action()];
    } finally {
      this.statements = outer;
    }
  }

  body(action: () => unknown, target?: JumpTarget): js.Stmt[] {
    if (target) this.targets.push(target);
    const [body] = this.aside(action);
    if (target) this.targets.pop();
    return body;
  }

  arm(action: () => js.Expr): js.Arm {
    const [body, value] = this.aside(action);
    return { body, value };
  }

  define(value: js.Define['value'], more?: Pick<js.Define, 'type' | 'variable'>): js.Temp {
    const result = temp(value.at);
    this.emit({ kind: 'define', result, value, ...more, at: value.at });
    return result;
  }

  /** Evaluates an expression now, so that later statements cannot change its value. */
  pin(expr: js.Expr): js.Expr {
    if (expr.kind === 'join') return { ...expr, parts: expr.parts.map((part) => this.pin(part)) };
    return expr.kind === 'temp' || isStable(expr) ? expr : this.define(expr);
  }

  private pinElement(element: js.Element): js.Element {
    if (element.kind !== 'spread') return this.pin(element);
    const { at } = element;
    return { ...element, list: this.define({ kind: 'array', elements: [element], at }) };
  }

  /** Translates operands from left to right. Each has the value that it had at its turn. */
  inOrder<Operand extends js.Element>(operands: (() => Operand)[]): Operand[] {
    const done: js.Element[] = [];
    let pinned = 0;
    for (const operand of operands) {
      const [statements, next] = this.aside(operand);
      while (statements.length > 0 && pinned < done.length)
        done[pinned] = this.pinElement(done[pinned++]);
      for (const statement of statements) this.emit(statement);
      done.push(next);
    }
    return done as Operand[];
  }

  values(paths: NodePath[]): js.Expr[] {
    return this.inOrder(paths.map((path) => () => this.value(path)));
  }

  element(path: NodePath): js.Element {
    return path.isSpreadElement()
      ? { kind: 'spread', list: this.value(path.get('argument')), at: spanOf(path.node) }
      : this.value(path);
  }

  name(binding: Binding): js.Name {
    const name = nameFor(binding, this.rules.functionOf);
    this.mentions.add(name);
    return name;
  }

  closure(path: FunctionPath | ClassPath): js.Expr {
    const made = this.rules.functionOf(path);
    this.mentions.add(made);
    return { kind: 'closure', function: made, at: made.at };
  }

  /** Gives what a rule gives, or a node that stands for its refusal. */
  attempt<Result>(path: NodePath, rule: () => Result): Result | js.Expr {
    const at = spanOf(path.node);
    try {
      if (++this.nesting > LIMITS.nesting)
        throw problem('too-complex', at, `${LIMITS.nesting} levels of nesting`);
      return rule();
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      return { kind: 'refused', problem: error, at };
    } finally {
      this.nesting--;
    }
  }

  /** Evaluates an expression only for what it may report. */
  discard(value: js.Define['value'] | void): void {
    if (value && value.kind !== 'temp') this.emit({ kind: 'define', value, at: value.at });
  }

  /** Emits an expression's effects as statements, and gives the rest of it. */
  value(path: NodePath): js.Expr {
    return this.attempt(path, () => this.rules.value(this, unwrap(path)));
  }

  condition(path: NodePath): js.Expr {
    const test = this.attempt(path, () => this.rules.condition(this, unwrap(path)));
    return test.kind === 'refused' ? { kind: 'truth', value: test, at: test.at } : test;
  }

  effect(path: NodePath): void {
    if (path.node) this.discard(this.attempt(path, () => this.rules.effect(this, unwrap(path))));
  }

  statement(path: NodePath): void {
    if (path.node) this.discard(this.attempt(path, () => this.rules.statement(this, path)));
  }
}
