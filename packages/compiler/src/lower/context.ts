import type { Binding, NodePath } from '@babel/traverse';
import { problem, type Reporter } from '../diagnostics/reporter';
import type { Boundary } from '../ir/boundary';
import { declare, read, variable, when } from '../ir/build';
import type { Expr, KernelOptions, Label, Span, Stmt, Variable } from '../ir/nodes';
import { contains, declaredIn, someStatement, type Slot } from '../ir/walk';
import { LIMITS } from '../limits';
import type { FunctionPath } from '../frontend/markers';
import { spanOf } from '../frontend/parse';
import { Findings } from './findings';
import type { Recursion } from './recursion';
import { isExpr, type Meaning, type Value } from './values';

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
  /** The call that made it. */
  calledAt?: Span;
  path?: FunctionPath;
  parent?: Frame;
  meanings: Map<Binding, Meaning>;
  targets: JumpTarget[];
  exit: Label;
  /** Takes what a `return` gives. */
  deliver: (value: Value, at: Span) => void;
  /** Names the chain of calls that led here. */
  key: string;
  /** How the kernel reaches the imported helper that this code belongs to. */
  via?: string;
  args?: Value[];
  /** The caller, if all that it has left to do is to return this call's result. */
  tailOf?: Frame;
  recursion?: Recursion;
}

/** What lies outside the kernel. Working out a constant shares it with the kernel. */
export class Outside {
  readonly boundary: Boundary = {
    arguments: [],
    required: 0,
    inputs: new Map(),
    assumptions: new Map(),
  };
  /** By the JavaScript that gives them. */
  readonly captured = new Map<string, Value>();
  /** Null while a constant is being worked out, which ends a cycle, and for what is no constant. */
  readonly constants = new Map<object, Value | null>();
  /** How many options each type has, where it has several. */
  readonly choices = new Map<object, number>();
  nodes = 0;
  nesting = 0;

  constructor(
    /** The kernel, where captures are read. */
    readonly site: NodePath,
    /** The option that this specialisation takes for each of those. The default is the first. */
    readonly chosen: ReadonlyMap<object, number> = new Map(),
  ) {}
}

export interface Setting {
  reporter: Reporter;
  options: KernelOptions;
  outside: Outside;
  findings?: Findings;
  /** It works out a constant, so it may capture nothing and leave nothing to do at run time. */
  constant?: boolean;
  /** Resolves a name that the file does not declare. The support library uses it. */
  extraGlobal?: (name: string) => Value | undefined;
}

/** The state of lowering one kernel from syntax to untyped IR. */
export class Lowering {
  reporter: Reporter;
  readonly options: KernelOptions;
  readonly outside: Outside;
  readonly findings: Findings;
  statements: Stmt[] = [];
  frame: Frame = {
    meanings: new Map(),
    targets: [],
    exit: { name: 'exit' },
    deliver: () => {},
    key: '',
  };
  /** The calls being inlined, outermost first. */
  readonly calls: Frame[] = [];
  /** What each variable that never changes was set to. Parameters map to undefined. */
  readonly fixed = new Map<Variable, Expr | undefined>();
  /** The keys of the variables and array literals that may turn out to need another form. */
  readonly keys = new Map<Slot, string>();
  /** The constant tables that are held as arrays, and the statements that make those. */
  readonly tables = new Map<object, Value>();
  readonly tableStatements: Stmt[] = [];
  /** Counts assignments. `assignedAt` gives each variable's last. */
  tick = 0;
  readonly assignedAt = new Map<Variable, number>();
  wholeBlocks = false;
  loopDepth = 0;

  constructor(readonly setting: Setting) {
    this.reporter = setting.reporter;
    this.options = setting.options;
    this.outside = setting.outside;
    this.findings = setting.findings ?? new Findings();
  }

  /** Names a place in the source as one inlined call meets it. It is the same in every pass. */
  keyOf({ start, end }: Span): string {
    return `${this.frame.key}:${start.index}-${end.index}`;
  }

  emit(...statements: Stmt[]): void {
    for (const statement of statements) {
      if (statement.kind === 'assign') this.assignedAt.set(statement.variable, ++this.tick);
      this.statements.push(statement);
    }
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

  /**
   * Lowers code that cannot run, and drops it with its errors: it may be meant for an argument that
   * this call omits. What it says of the kernel, such as that it works in blocks, still counts.
   */
  unreachable(action: () => unknown): void {
    const { reporter } = this;
    this.reporter = reporter.fork();
    try {
      this.aside(() => this.reporter.recover(action, undefined));
    } finally {
      this.reporter = reporter;
    }
  }

  /** Whether the last statement has left, so that nothing after it can run. */
  get hasLeft(): boolean {
    return this.statements.at(-1)?.kind === 'jump';
  }

  branch(test: Expr, yes: () => void, no: () => void, at: Span): void {
    if (test.kind !== 'const')
      return this.emit(when(test, this.aside(yes)[0], this.aside(no)[0], at));
    this.unreachable(test.value ? no : yes);
    return (test.value ? yes : no)();
  }

  /** Counts a piece of work against the limit on a kernel's size. */
  spend(at: Span): void {
    if (++this.outside.nodes > LIMITS.nodes) {
      throw problem('too-complex', at, `${LIMITS.nodes} syntax nodes, with helpers inlined`);
    }
  }

  /** Lowers one syntax node within the limits on size and depth. */
  enter<Result>(path: NodePath, action: () => Result): Result {
    const at = spanOf(path.node);
    this.spend(at);
    if (this.outside.nesting >= LIMITS.nesting) {
      throw problem('too-complex', at, `${LIMITS.nesting} levels of nesting`);
    }
    this.outside.nesting++;
    try {
      return action();
    } finally {
      this.outside.nesting--;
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
      stmt.kind === 'recurse' ||
      stmt.kind === 'atomic' ||
      (stmt.kind === 'store' && !own.has(stmt.array)) ||
      (stmt.kind === 'assign' && !own.has(stmt.variable)),
  );
}

export const child = (path: NodePath, key: string): NodePath => path.get(key) as NodePath;
export const children = (path: NodePath, key: string): NodePath[] => path.get(key) as NodePath[];
