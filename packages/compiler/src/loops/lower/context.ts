// The state of lowering one run of adjacent loops.
import type { Binding, NodePath } from '@babel/traverse';
import type { Assumption } from '@superstep/runtime';
import type { Span } from '../../ir/nodes';
import { spanOf } from '../../frontend/parse';
import {
  assign,
  newVariable,
  read,
  Refusal,
  type Expr,
  type Label,
  type Stmt,
  type Variable,
} from '../tree';
import { assignedIn, hasLoad, mentions, storedIn } from '../walk';

const MOST_NODES = 20_000;

/** What `break` and `continue` can reach. */
export interface Target {
  names: string[];
  /** It is reached with no label too. */
  implicit: boolean;
  end: Label;
  next?: Label;
}

/** The loops themselves, or one call of a helper. */
export class Frame {
  readonly values = new Map<Binding, Expr>();
  readonly targets: Target[] = [];

  constructor(
    readonly helper?: NodePath,
    readonly result?: { variable: Variable; end: Label },
    readonly caller?: Frame,
  ) {}
}

export function refuse(what: string, path: NodePath): never {
  throw new Refusal(what, spanOf(path.node));
}

export class Lowering {
  /** By binding, or by `this`. */
  /** A string is `this`, or one of its private fields. */
  readonly outer = new Map<Binding | string, Variable>();
  /** The imported helpers that are compiled in. */
  readonly helpers = new Map<Variable, Assumption>();
  frame = new Frame();
  private body: Stmt[] = [];
  private nodes = 0;

  constructor(readonly statements: NodePath[]) {}

  count(path: NodePath): void {
    if (++this.nodes > MOST_NODES) refuse('it is too long, with its helpers', path);
  }

  emit(...statements: Stmt[]): void {
    this.body.push(...statements);
  }

  /** Gives what `action` emits, and its result. */
  capture<Result>(action: () => Result): [Stmt[], Result] {
    const outer = this.body;
    this.body = [];
    const result = action();
    const captured = this.body;
    this.body = outer;
    return [captured, result];
  }

  block(action: () => unknown): Stmt[] {
    return this.capture(action)[0];
  }

  keep(value: Expr, at: Span, name = 'value'): Expr {
    if (value.kind === 'literal') return value;
    const variable = newVariable(name);
    this.emit(assign(variable, value, at));
    return read(variable);
  }

  /** The value as it is now, safe from statements that run before it is used. */
  protect(value: Expr, later: Stmt[], at: Span): Expr {
    const isAtRisk =
      mentions(value, assignedIn(later)) || (hasLoad(value) && storedIn(later).length > 0);
    return isAtRisk ? this.keep(value, at) : value;
  }

  /** Lowers operands from left to right. */
  inOrder(operands: (() => Expr)[], at: Span): Expr[] {
    const lowered = operands.map((operand) => this.capture(operand));
    return lowered.map(([effects, value], i) => {
      this.emit(...effects);
      return this.protect(
        value,
        lowered.slice(i + 1).flatMap(([later]) => later),
        at,
      );
    });
  }
}
