import type { Binding, NodePath } from '@babel/traverse';
import { problem, type Problem, type Reporter } from '../diagnostics/reporter';
import { declare, read, variable } from '../ir/build';
import type {
  ArrayVariable,
  Expr,
  KernelOptions,
  Label,
  Parameter,
  Span,
  Stmt,
  Variable,
} from '../ir/nodes';
import { contains, declaredIn, someStatement } from '../ir/walk';
import type { FunctionPath } from '../parse/markers';
import { spanOf } from '../parse/parse';

export interface FunctionValue {
  kind: 'function';
  name: string;
  path: FunctionPath;
  /** The frame that it closes over. */
  frame?: Frame;
}

/** Something that the language provides, by its dotted name: `Math.sin`, `superstep.globalIdx`. */
export interface Intrinsic {
  kind: 'intrinsic';
  name: string;
  /** Absent for those that `intrinsics.ts` knows by name. */
  signature?: Signature;
}

export interface Signature {
  /** Absent if it takes any number of arguments. */
  arity?: number;
  lower(cx: Lowering, args: Value[], at: Span): Value;
}

/** A captured variable whose type only its use can tell. */
export interface Undeclared {
  kind: 'undeclared';
  binding: Binding;
}

/** What an expression gives. Only an `Expr` exists at run time; the rest is known at build time. */
export type Value =
  Expr | ArrayVariable | FunctionValue | Intrinsic | Undeclared | { kind: 'void' };

export const VOID: Value = { kind: 'void' };

/** What a name stands for. A name whose declaration failed repeats that problem, not a new one. */
export type Meaning = Value | Variable | { kind: 'broken'; problem: Problem };

export interface JumpTarget {
  names: string[];
  exit: Label;
  /** Where `continue` goes, in a loop. */
  next?: Label;
  /** Whether a `break` without a label means this one. */
  implicit: boolean;
}

/** One inlined call of a function. */
export interface Frame {
  path?: FunctionPath;
  parent?: Frame;
  meanings: Map<Binding, Meaning>;
  targets: JumpTarget[];
  exit: Label;
  /** Takes what a `return` gives. */
  deliver: (value: Value, at: Span) => void;
}

const LIMITS = { nodes: 200_000, nesting: 400 };

export const isExpr = (value: Meaning): value is Expr =>
  'type' in value && value.kind !== 'variable';

/** The state of lowering one kernel from syntax to untyped IR. */
export class Lowering {
  statements: Stmt[] = [];
  frame: Frame = {
    meanings: new Map(),
    targets: [],
    exit: { name: 'exit' },
    deliver: () => {},
  };
  /** The functions being inlined, outermost first. */
  readonly calls: FunctionPath[] = [];
  readonly captures = new Map<Binding, Parameter>();
  /** What each variable that never changes was set to. Parameters map to undefined. */
  readonly fixed = new Map<Variable, Expr | undefined>();
  wholeBlocks = false;
  loopDepth = 0;
  private nodes = 0;
  private nesting = 0;

  constructor(
    readonly reporter: Reporter,
    readonly options: KernelOptions,
    /** Where captures are read. Absent when lowering a constant, which may capture nothing. */
    readonly site?: NodePath,
    /** Resolves a name that the file does not declare. The support library uses it. */
    readonly extraGlobal?: (name: string) => Value | undefined,
  ) {}

  emit(...statements: Stmt[]): void {
    for (const statement of statements) this.statements.push(statement);
  }

  /** Runs `action`, and returns the statements that it emits instead of keeping them. */
  aside<Result>(action: () => Result): [Stmt[], Result] {
    const outer = this.statements;
    const inner: Stmt[] = (this.statements = []);
    try {
      return [inner, action()];
    } finally {
      this.statements = outer;
    }
  }

  /** Lowers one syntax node within the limits on size and depth. */
  enter<Result>(path: NodePath, action: () => Result): Result {
    const at = spanOf(path.node);
    if (++this.nodes > LIMITS.nodes) {
      throw problem('too-complex', at, `${LIMITS.nodes} syntax nodes, with helpers inlined`);
    }
    if (this.nesting >= LIMITS.nesting) {
      throw problem('too-complex', at, `${LIMITS.nesting} levels of nesting`);
    }
    this.nesting++;
    try {
      return action();
    } finally {
      this.nesting--;
    }
  }

  /** Evaluates an expression now, so that later statements cannot change its value. */
  keep(value: Expr, name = 'value'): Expr {
    if (this.isAtom(value)) return value;
    const kept = { ...variable(name, 'any'), at: value.at };
    this.emit(declare(kept, value, value.at));
    this.fixed.set(kept, value);
    return read(kept, value.at);
  }

  /** Makes an expression cheap to use twice, with no statement in between. */
  reusable(value: Expr, name?: string): Expr {
    return value.kind === 'read' ? value : this.keep(value, name);
  }

  /** Whether an expression is trivial and has the same value everywhere in its scope. */
  isAtom(value: Expr): boolean {
    if (value.kind === 'read') return this.fixed.has(value.variable);
    return value.kind === 'const' || value.kind === 'builtin' || value.kind === 'length';
  }

  /** Emits statements that JavaScript runs after `earlier` were evaluated, and keeps that order. */
  emitAfter<Earlier extends Value[]>(earlier: [...Earlier], statements: Stmt[]): Earlier {
    const atRisk = (value: Value): value is Expr =>
      isExpr(value) &&
      contains(value, (e) => e.kind === 'load' || (e.kind === 'read' && !this.isAtom(e)));
    const safe = hasEffects(statements)
      ? earlier.map((value) => (atRisk(value) ? this.keep(value) : value))
      : earlier;
    this.emit(...statements);
    return safe as Earlier;
  }
}

function hasEffects(statements: Stmt[]): boolean {
  if (statements.length === 0) return false;
  const own = declaredIn(statements);
  return someStatement(
    statements,
    (stmt) =>
      stmt.kind === 'barrier' ||
      (stmt.kind === 'store' && !own.has(stmt.array)) ||
      (stmt.kind === 'assign' && !own.has(stmt.variable)),
  );
}

export const child = (path: NodePath, key: string): NodePath => path.get(key) as NodePath;
export const children = (path: NodePath, key: string): NodePath[] => path.get(key) as NodePath[];

export function describe(value: Value): string {
  if (isExpr(value) || value.kind === 'undeclared') return 'a number';
  if (value.kind === 'intrinsic') return `\`${value.name.replace('superstep.', '')}\``;
  return { array: 'an array', function: 'a function', void: 'undefined' }[value.kind];
}
