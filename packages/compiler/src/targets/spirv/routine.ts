// Turns one routine's statements and expressions into a SPIR-V function.
import { expandLoops } from '../../ir/expand';
import {
  type Agree,
  type Barrier,
  type Builtin,
  type Definition,
  type Expr,
  type KernelOptions,
  type Label,
  type Length,
  type Loop,
  type Op,
  type Routine,
  type Stmt,
  type Type,
  type Variable,
  type WarpOp,
} from '../../ir/nodes';
import { isComparison } from '../../ir/ops';
import { pass, PassRunner, type Pass } from '../../ir/pass';
import { assignedIn, contains, isLazy, jumpsTo } from '../../ir/walk';
import { getOrInsert } from '../../maps';
import { unroll } from '../../optimise/unroll';
import { groupExits } from '../legalise/flatten';
import { exactness } from '../legalise/strict';
import { flagFarJumps, mayContinue } from '../legalise/structure';
import { loopShape } from '../loop-shape';
import { fuse } from '../precision/fusing';
import { findRule, link, type RulesOf } from '../rules';
import { Builder } from './builder';
import { Memory, type Surroundings } from './memory';
import type { Id, Module } from './module';
import { LOOP } from './numbers';
import { OPERATIONS, type Rule } from './operations';

/** What an entry point adds to a routine. */
export interface Launch extends Surroundings {
  /** Undefined in a function of the kernel, which has parameters of its own. */
  argument(param: Variable): Id | undefined;
  define(callee: Definition): void;
  /** `args` end with a pointer for each output. */
  call(callee: Label, result: Type | undefined, args: Id[]): Id;
  leaf(expr: Builtin | Length): Id;
  collective(stmt: Barrier | Agree | WarpOp, args: Id[]): Id | void;
  /** The same integer or double, of which a driver's optimiser knows nothing. */
  hide(value: Id, type: Type): Id;
  /** True, which every driver but lavapipe can tell. */
  hiddenTrue(): Id;
  check(args: Id[]): Id;
  hasFaulted(): Id;
  /** Runs before each return. */
  report(): void;
}

export type LaunchRule = (...given: [...Parameters<Rule>, launch: Launch]) => Id;

/** The passes after which a routine can be translated. */
export const finishingSpirv = <Legal extends Routine>(
  rules: RulesOf<unknown>,
  inSoftware: boolean,
  options?: KernelOptions,
): Pass<Legal>[] => [
  ...exactness<Legal>(inSoftware, options),
  ...(options?.strict ? [] : [pass<Legal>('fuse', fuse)]),
  link(rules),
  pass('unroll', unroll),
  pass('expand-loops', expandLoops),
  pass('group-exits', groupExits),
  pass('flag-far-jumps', flagFarJumps),
];

const legalised = {
  hardware: new WeakMap<Routine, Routine>(),
  software: new WeakMap<Routine, Routine>(),
};

function libraryFunction(module: Module, given: Routine): Id {
  return module.once(given, () => {
    const inSoftware = !!module.holder || given.name.startsWith('soft_');
    const routine = getOrInsert(legalised[inSoftware ? 'software' : 'hardware'], given, () =>
      new PassRunner().run('library', given, finishingSpirv(OPERATIONS.rules, inSoftware)),
    );
    const types = (routine.params as Variable[]).map(({ type }) => type);
    const code = new Builder(module, routine.results[0].type, types);
    return new Translator(code, routine, OPERATIONS.rules).translate();
  });
}

export class Translator {
  readonly memory: Memory;
  private readonly mutable: Set<Variable>;
  /** The value of a variable that never changes, or a pointer to one that does. */
  private readonly variables = new Map<Variable, Id>();
  private readonly targets = new Map<Label, Id>();
  /** In a loop that must stay rolled. NVIDIA's driver ignores the hint, so it must not see the bounds. */
  private rolled = false;

  constructor(
    private readonly code: Builder,
    private readonly routine: Routine,
    private readonly rules: RulesOf<LaunchRule>,
    private readonly launch?: Launch,
  ) {
    this.memory = new Memory(code, launch);
    this.mutable = assignedIn(routine.body);
  }

  translate(): Id {
    const { code, routine, launch } = this;
    routine.params.forEach((param, i) => {
      if (param.kind === 'variable') this.declare(param, launch?.argument(param) ?? code.params[i]);
    });
    const [result, ...outputs] = routine.results;
    if (result) this.declare(result);
    outputs.forEach((output, i) => {
      this.mutable.add(output);
      this.variables.set(output, code.params[routine.params.length + i]);
    });
    this.statements(routine.body);
    if (code.block) this.leave();
    return code.finish();
  }

  private declare(variable: Variable, value?: Id): void {
    if (!value) this.mutable.add(variable);
    if (!this.mutable.has(variable)) return void this.variables.set(variable, value!);
    this.variables.set(variable, this.code.local(variable.type));
    if (value) this.assign(variable, value);
  }

  private assign(variable: Variable | undefined, value: Id | void): void {
    if (variable) this.code.run('Store', this.variables.get(variable)!, value!);
  }

  private read(variable: Variable): Id {
    const id = this.variables.get(variable)!;
    return this.mutable.has(variable) ? this.code.value('Load', variable.type, id) : id;
  }

  private leave(): void {
    const [result] = this.routine.results;
    this.launch?.report();
    if (result) this.code.end('ReturnValue', this.read(result));
    else this.code.end('Return');
  }

  private values(exprs: Expr[]): Id[] {
    return exprs.map((expr) => this.value(expr));
  }

  private value(expr: Expr): Id {
    const { code } = this;
    switch (expr.kind) {
      case 'const':
        return code.module.constant(expr.big ?? expr.value, expr.type);
      case 'read':
        return this.read(expr.variable);
      case 'builtin':
      case 'length':
        return this.launch!.leaf(expr);
      case 'load':
        return this.memory.load(expr.array, this.value(expr.index));
      case 'call': {
        const callee = libraryFunction(code.module, expr.routine);
        return code.value('FunctionCall', expr.type, callee, ...this.values(expr.args));
      }
      case 'op':
        return this.operation(expr);
    }
  }

  private operation(expr: Op): Id {
    const { code, launch } = this;
    const [first, ...rest] = expr.args;
    if (this.rolled && isComparison(expr.op) && /^[iu]/.test(first.type)) {
      const hidden = this.values(expr.args).map((value) => launch!.hide(value, first.type));
      return findRule(this.rules, expr)!(code, hidden, expr, launch!);
    }
    const skips = expr.op === 'select' || expr.op === 'and' || expr.op === 'or';
    if (!skips || !rest.some((arm) => contains(arm, isLazy)))
      return findRule(this.rules, expr)!(code, this.values(expr.args), expr, launch!);
    const test = this.value(first);
    const arms = rest.map((arm) => (): Id => this.value(arm));
    if (expr.op === 'and') arms.push(() => test);
    if (expr.op === 'or') arms.unshift(() => test);
    return code.choose(expr.type, test, arms[0], arms[1]);
  }

  private statements(body: Stmt[]): void {
    for (const stmt of body) if (this.code.block) this.statement(stmt);
  }

  private statement(stmt: Stmt): unknown {
    const { code, memory, launch } = this;
    switch (stmt.kind) {
      case 'declare':
        return this.declare(stmt.variable, stmt.value && this.value(stmt.value));
      case 'assign':
        return this.assign(stmt.variable, this.value(stmt.value));
      case 'allocate':
        return memory.allocate(stmt.array, stmt.zeroed);
      case 'store':
        return memory.store(stmt.array, this.value(stmt.index), this.value(stmt.value));
      case 'packet':
        return memory.packet(stmt, this.value(stmt.index));
      case 'atomic':
        return this.assign(
          stmt.result,
          memory.atomic(stmt, this.value(stmt.index), this.values(stmt.args)),
        );
      case 'if':
        return code.branch(
          this.value(stmt.test),
          () => this.statements(stmt.then),
          stmt.otherwise.length > 0 ? (): void => this.statements(stmt.otherwise) : undefined,
        );
      case 'switch':
        return code.cases(
          this.value(stmt.subject),
          [...stmt.cases, { values: [], body: stmt.otherwise }].map(({ values, body }) => ({
            values: values.map(({ value }) => value),
            body: () => this.statements(body),
          })),
        );
      case 'function':
        return launch!.define(stmt);
      case 'invoke': {
        const [first, ...outputs] = stmt.results;
        const args = [
          ...this.values(stmt.args),
          ...outputs.map((output) => this.variables.get(output)!),
        ];
        return this.assign(first, launch!.call(stmt.callee, first?.type, args));
      }
      case 'loop':
        return this.loop(stmt);
      case 'block':
        if (!jumpsTo(stmt.body, stmt.label)) return this.statements(stmt.body);
        return code.breakable((exit) => this.within(stmt.label, exit, stmt.body));
      case 'jump': {
        const target = this.targets.get(stmt.label);
        return target ? code.end('Branch', target) : this.leave();
      }
      case 'barrier':
        return launch!.collective(stmt, []);
      case 'agree':
        return this.assign(stmt.variable, launch!.collective(stmt, [this.read(stmt.variable)]));
      case 'warp':
        return this.assign(stmt.result, launch!.collective(stmt, this.values(stmt.args)));
      case 'fail':
      case 'evaluate':
        return this.value(stmt.args[0]);
      default:
        throw new Error(`a statement of kind ${stmt.kind} reached the SPIR-V emitter`);
    }
  }

  private within(label: Label, target: Id, body: Stmt[]): void {
    this.targets.set(label, target);
    this.statements(body);
    this.targets.delete(label);
  }

  private loop(loop: Loop): void {
    const { test, step, body, next } = loopShape(loop, mayContinue(loop));
    const { rolled } = this;
    this.rolled ||= loop.unroll === 1;
    this.code.loop(
      // Unrolling the library's long divisions can take a driver minutes.
      !this.launch || loop.unroll === 1 ? LOOP.DontUnroll : loop.unroll === 'all' ? LOOP.Unroll : 0,
      (exit, onward) => {
        // Lavapipe 22 loads 0 for a thread that has left a loop, and code after the loop may see that.
        // An exit before any load has it keep each thread's own values.
        if (this.launch && (!test || contains(test, isLazy)))
          this.code.continueIf(this.launch.hiddenTrue(), exit);
        if (test) this.code.continueIf(this.value(test), exit);
        if (next) this.targets.set(next, onward);
        this.within(loop.label, exit, body);
        if (next) this.targets.delete(next);
      },
      step && ((): unknown => this.statement(step)),
    );
    this.rolled = rolled;
  }
}
