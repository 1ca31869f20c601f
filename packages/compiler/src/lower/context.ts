// The state of specialising, and the tools that emit first-order IR.
import { problem, Problem, type Reporter } from '../diagnostics/reporter';
import type { Site } from '../frontend/outer';
import type { Boundary } from '../ir/boundary';
import { declare, read, variable } from '../ir/build';
import type * as js from '../ir/dynamic';
import type { Expr, KernelOptions, Label, Span, Stmt, Variable } from '../ir/nodes';
import { LIMITS } from '../limits';
import type { Functions } from './calls/functions';
import { Decisions, type Attempt } from './decisions';
import type { Inlining } from './inlining';
import { USUAL_CAPACITY } from './lists/bounds';
import type { Marking } from './objects/marks';
import { MadeArrays } from './made';
import { Literals } from './objects/literals';
import type { OuterNames } from './region/outer-names';
import type { Scratch } from './scratch';
import type { TypeQuestion } from './specialise/reflection';
import type { Brand, Broken, FunctionValue, Meaning, Place, RecordValue, Value } from './values';

/** What a temporary stands for, and the point in the output at which it had that value. */
export interface Held {
  value: Value | Place | Broken;
  statements: Stmt[];
  after?: Stmt;
}

/** One instance of a function: its code, specialised for one call. */
export interface Frame {
  function?: js.Func;
  /** The frame that the function closes over. */
  parent?: Frame;
  meanings: Map<js.Name, Meaning>;
  temporaries: Map<js.Temp, Held>;
  /** Each instance has labels of its own. */
  labels: Map<Label, Label>;
  exit: Label;
  /** Takes what a `return` gives. */
  deliver: (value: Value, at: Span) => void;
  /** Names the chain of calls that led here. */
  key: string;
  /** Which copy of some code is being specialised, where there is one for each brand or key. */
  copy?: string;
  /** How the kernel reaches the imported helper that this code belongs to. */
  via?: string;
  /** Absent for a kernel. */
  call?: Invocation;
  /** The caller, if all that it has left to do is to return this call's result. */
  tailOf?: Frame;
  recursion?: Recursion;
  /** The error of a statement that may have returned a value. */
  failure?: Problem;
  /** A `throw` needs no jump, since a fault ends a loop's thread. So what follows is sure to be set. */
  throwsInPlace?: boolean;
}

export const newFrame = (given?: Partial<Frame>): Frame => ({
  meanings: new Map(),
  temporaries: new Map(),
  labels: new Map(),
  exit: { name: 'exit' },
  deliver: () => {},
  key: '',
  ...given,
});

export interface Invocation {
  callee: FunctionValue;
  args: Value[];
  at: Span;
  /** The caller returns its result at once. */
  tail?: boolean;
  /** The object whose method is called. */
  receiver?: Value;
  /** The most elements of an array that it makes, if the source says. */
  capacity?: number;
}

export interface Recursion {
  loop: Label;
  again: Label;
  /** What the parameters are set to for each round, or the argument if that is always the same. */
  storage: (Variable | Value)[];
  /** Which of those can be set. */
  varying: boolean[];
  result: Variable | RecordValue;
  /** Nothing has shown yet whether it gives numbers or objects, so an inner call gives no value. */
  isUndecided: boolean;
  /** Set once a call needs a stack. */
  depth?: number;
}

/** Among what is wanted, it asks that the keys of copies are followed, which few kernels need: see objects/order.ts. */
export const ORDER = 'the order of keys';

/** What the kernel shares with its functions, and with the working out of its constants. */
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
  /** What each variable that never changes was set to. Parameters map to undefined. */
  readonly fixed = new Map<Variable, Expr | undefined>();
  /** The constant tables that are held as arrays, and the statements that make those. */
  readonly tables = new Map<object, Value>();
  readonly tableStatements: Stmt[] = [];
  /** Those that every function can use, by their class or their array. */
  readonly brands = new Map<object | string, Brand>();
  /** The lengths of private arrays that only a launch can work out. */
  readonly launchBounds: [bound: Expr, capacity: number][] = [];
  /** The places whose arrays have a capacity that the source does not ask for. */
  readonly flexible = new Map<string, [Span, capacity: number]>();
  /** The variable that each value from outside is in, by its holder, its array or its name. */
  readonly origins = new Map<object | string, js.Name>();
  /** The functions that have been specialised. */
  readonly reached = new Set<js.Func>();
  /** Some array has the usual room, for lack of a bound. */
  guessesRoom = false;
  readonly followsKeys: boolean;
  nodes = 0;
  nesting = 0;

  constructor(
    readonly site: Site,
    /** The option that this specialisation takes for each of those. The default is the first. */
    readonly chosen: ReadonlyMap<object, number> = new Map(),
    /** What earlier tries found the kernel to need: the members that are costly to pass, real arrays for literals, and the variables that are scratch space. */
    readonly wanted = new Set<string | js.Name>(),
    /** The room that it gives such arrays. */
    readonly capacity = USUAL_CAPACITY,
    /** Set for the version with marks. */
    readonly marking?: Marking,
  ) {
    this.followsKeys = wanted.has(ORDER);
  }
}

export interface Setting {
  reporter: Reporter;
  options: KernelOptions;
  outside: Outside;
  /** The default is `all`. */
  inlining?: Inlining;
  /** Absent if every call is inlined. */
  functions?: Functions;
  /** Set for a function that stays a call: where that call was first met. */
  caller?: Lowering;
  /** It works out a constant, so it may capture nothing and leave nothing to do at run time. */
  constant?: boolean;
  /** It does so by running the code: see specialise/interpret.ts. */
  interprets?: boolean;
  /** Set for a run of loops, whose names from outside are not captures. See region/. */
  region?: OuterNames;
  /** Resolves a name that the file does not declare. The support library uses it. */
  extraGlobal?: (name: string) => Value | undefined;
}

/** Objects and built-ins are written against this class. specialise/index.ts completes it. */
export abstract class Lowering {
  reporter: Reporter;
  readonly options: KernelOptions;
  readonly outside: Outside;
  readonly decisions = new Decisions();
  /** The lists of statements that are being filled, outermost first. */
  readonly open: Stmt[][] = [[]];
  frame = newFrame();
  /** The instances under way, outermost first. */
  readonly calls: Frame[] = [];
  readonly fixed: Outside['fixed'];
  /** In a function that stays a call: the numbers that it is passed and never changes. */
  readonly parameters = new Set<Variable>();
  /** The keys of the variables that may turn out to need another form. */
  readonly keys = new Map<Variable, string>();
  /** What each variable is set to first. */
  readonly firstValues = new Map<Variable, Expr>();
  /** Absent but for a kernel's own body. */
  scratch?: Scratch;
  readonly typeQuestions: TypeQuestion[] = [];
  /** The variables that were declared with no value. */
  readonly unset = new Set<Variable>();
  /** The variable of each assignment so far. */
  readonly assigned: Variable[] = [];
  /** The private and shared arrays. */
  readonly made = new MadeArrays(this);
  readonly literals: Literals;
  /** The bodies of calls that will become part of the list around them. */
  readonly straight = new WeakSet<Stmt[]>();
  /** What takes back each change to an object's members, for an attempt that is thrown away. */
  readonly undo: (() => void)[] = [];
  /** For each loop under way, the position of its body in `open`. */
  readonly loops: number[] = [];
  /** How many nodes have been specialised into this body. */
  size = 0;
  wholeBlocks = false;

  constructor(readonly setting: Setting) {
    this.reporter = setting.reporter;
    this.options = setting.options;
    this.outside = setting.outside;
    this.fixed = setting.outside.fixed;
    this.literals = new Literals(setting.outside.wanted);
  }

  /** Specialises statements of the current frame's function. */
  abstract run(body: js.Stmt[]): void;
  abstract evaluate(arm: js.Arm): Value;
  abstract call(invocation: Invocation): Value;
  abstract inline(invocation: Invocation): Value;
  abstract fork(setting: Setting): Lowering;

  get statements(): Stmt[] {
    return this.open[this.open.length - 1];
  }

  get loopDepth(): number {
    return this.loops.length;
  }

  /** Names a place in the source as one instance meets it. It is the same in every attempt. */
  keyOf({ start, end, library }: Span): string {
    return `${this.frame.copy ?? this.frame.key}:${library ?? `${start.index}-${end.index}`}`;
  }

  emit(...statements: Stmt[]): void {
    for (const statement of statements) {
      if (statement.kind === 'assign') this.assigned.push(statement.variable);
      this.statements.push(statement);
    }
  }

  /** Runs `action`, and returns the statements that it emits instead of keeping them. */
  aside<Result>(action: () => Result): [Stmt[], Result] {
    const inner: Stmt[] = [];
    this.open.push(inner);
    try {
      return [inner, action()];
    } finally {
      this.open.pop();
    }
  }

  /** As `aside`, for the body of a loop. */
  rounds<Result>(action: () => Result): [Stmt[], Result] {
    this.loops.push(this.open.length);
    try {
      return this.aside(action);
    } finally {
      this.loops.pop();
    }
  }

  inFrame<Result>(frame: Frame, action: () => Result): Result {
    const caller = this.frame;
    this.frame = frame;
    try {
      return action();
    } finally {
      this.frame = caller;
    }
  }

  /** Gives one of several copies of the same code keys of its own. */
  apart<Result>(copy: number | undefined, action: () => Result): Result {
    const { frame } = this;
    const before = frame.copy;
    if (copy !== undefined) frame.copy = this.decisions.shorten(`${before ?? frame.key}#${copy}`);
    try {
      return action();
    } finally {
      frame.copy = before;
    }
  }

  /** Specialises one function instance, and again if it revises a decision that it has relied on. */
  settle<Result>(at: Span, action: (attempt: Attempt) => Result): Result {
    const { reporter, statements, assigned, outside } = this;
    const before = [statements.length, assigned.length, outside.nodes, this.size];
    const changes = this.undo.length;
    for (let round = 0; round < LIMITS.attempts; round++) {
      const attempt = this.decisions.begin();
      this.reporter = reporter.fork();
      try {
        const result = action(attempt);
        if (!attempt.stale) return result;
      } catch (error) {
        if (!attempt.stale || !isRecoverable(error)) throw error;
      } finally {
        this.decisions.end();
        if (!attempt.stale) reporter.absorb(this.reporter);
        this.reporter = reporter;
      }
      [statements.length, assigned.length, outside.nodes, this.size] = before;
      while (this.undo.length > changes) this.undo.pop()!();
    }
    if (this.decisions.areNestedInThemselves)
      throw problem(
        'unsupported-syntax',
        at,
        'A list or a tree that is built of new objects, each of which holds the last,',
        'Keep the nodes in an array, and link them by index.',
      );
    const limit = `${LIMITS.attempts} steps in working out the shapes of its objects`;
    throw problem('too-complex', at, limit);
  }

  /**
   * Specialises code that cannot run, and drops it with its errors: it may be meant for an argument
   * that this call omits. What it says of the kernel, such as that it works in blocks, still counts.
   */
  unreachable(action: () => unknown): void {
    if (this.setting.interprets) return;
    const { reporter } = this;
    this.reporter = reporter.fork();
    try {
      this.decisions.fenced(() => this.aside(() => this.reporter.recover(action, undefined)));
    } finally {
      this.reporter = reporter;
    }
  }

  /** Whether what is emitted now runs whenever the rest of an open list does, and stays in scope there. */
  isStraightFrom(list: Stmt[] | undefined): boolean {
    const depth = list ? this.open.lastIndexOf(list) : -1;
    return depth >= 0 && this.open.slice(depth + 1).every((inner) => this.straight.has(inner));
  }

  /** Whether the last statement has left, so that nothing after it can run. */
  get hasLeft(): boolean {
    return this.statements.at(-1)?.kind === 'jump';
  }

  /** Counts a piece of work against the limit on a kernel's size. */
  spend(at: Span): void {
    if (++this.outside.nodes > LIMITS.nodes) {
      throw problem('too-complex', at, `${LIMITS.nodes} syntax nodes, with helpers inlined`);
    }
  }

  /** Specialises one node within the limits on size and depth. */
  enter<Node extends { at: Span }, Result>(
    node: Node,
    rule: (cx: Lowering, node: Node) => Result,
  ): Result {
    this.spend(node.at);
    this.size++;
    if (this.outside.nesting >= LIMITS.nesting) {
      throw problem('too-complex', node.at, `${LIMITS.nesting} levels of nesting`);
    }
    this.outside.nesting++;
    try {
      return rule(this, node);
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
}

/** Whether compiling can go on after an error, to find others. */
export const isRecoverable = (error: unknown): error is Problem =>
  error instanceof Problem && error.code !== 'too-complex';
