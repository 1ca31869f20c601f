// Turns a routine's statements into instructions. Lanes that part at a branch run its arms in turn, under
// masks. Those that jump wait at the label for the others.
import { isOverLanes, type Lanes } from '../../analysis/lanes';
import type { Step } from '../../analysis/pauses';
import { isConst, isOp, read, variable } from '../../ir/build';
import type {
  ArrayVariable,
  Atomic,
  Block,
  Builtin,
  Expr,
  If,
  Label,
  Length,
  Loop,
  Op,
  Routine,
  Stmt,
  Variable,
} from '../../ir/nodes';
import { escapes, mayComplete } from '../../ir/walk';
import { isCpuAtomic, legaliseAtomic, plainAtomic } from '../legalise/atomics';
import { loopShape } from '../loop-shape';
import { callRoutine } from './calls';
import { assemble, word, type Code } from './code';
import { Expressions, type Surroundings } from './expressions';
import type { Functions } from './functions';
import { Memory, sizeOf } from './memory';
import type { Target } from './module';
import type { Resuming } from './resuming';
import { any, constantOf, isVector, scalar, type Held, type Registers, type Value } from './values';

const NOBODY = constantOf('bool', 0);

export class Translator implements Surroundings {
  readonly memory: Memory;
  readonly variables = new Map<Variable, Held>();
  /** Absent in the library. */
  functions?: Functions;
  private readonly expressions: Expressions;
  /** `arrived` has the lanes that wait there, if that must be kept track of. */
  private readonly labels = new Map<Label, { end: Target; arrived?: Held }>();
  /** Where to go when no lane is left running. */
  private rejoin?: Target;
  /** The atomic operations that come now are single instructions. */
  private legal = false;

  constructor(
    private readonly cx: Registers,
    private readonly lanes: Lanes,
    readonly strict = false,
    readonly leaf: (expr: Builtin | Length) => Value = () => NOBODY,
    private readonly resuming?: Resuming,
  ) {
    this.memory = new Memory(cx, lanes.ownArrays);
    this.expressions = new Expressions(cx, this);
  }

  strideOf(expr: Expr): number {
    return this.lanes.of(expr);
  }

  read(source: Variable): Value {
    return this.variables.get(source)!;
  }

  call(routine: Routine, args: Value[]): Value {
    return callRoutine(this.cx, routine, args);
  }

  /** Rounded up to a cache line. */
  bytesOf(array: ArrayVariable): Value {
    const copies = this.lanes.ownArrays.has(array) ? this.cx.module.lanes : 1;
    const text = `$0 i32.const:${sizeOf(array) * copies} i32.mul i32.const:63 i32.add i32.const:-64 i32.and`;
    return this.cx.scalarRule(text, 'i32', [this.expressions.value(array.length!)]);
  }

  /** Runs a routine on arguments, and gives its results. */
  runWith(routine: Routine, args: Held[], stride: number): Held[] {
    const { cx, variables } = this;
    const { params, result, outputs = [] } = routine;
    const results = (result ? [result, ...outputs] : []).map((own) => {
      variables.set(own, cx.put(cx.fresh(own.type, stride), constantOf(own.type, 0)));
      return variables.get(own)!;
    });
    params.forEach((param, i) => variables.set(param as Variable, args[i]));
    this.run(routine);
    return results;
  }

  run({ exit, body }: Routine): void {
    this.labelled({ kind: 'block', label: exit, body });
  }

  private statements(body: Stmt[]): void {
    const { steps = [], rest = body } = this.resuming?.pauses.stepsOf(body) ?? {};
    this.cx.body.scope(() => this.stepByStep(steps, rest));
  }

  /** What they declare lasts as long as the caller's scope. */
  private inOrder(body: Stmt[]): void {
    const { cx } = this;
    for (const stmt of body) {
      if (stmt.kind === 'declare')
        this.variables.set(
          stmt.variable,
          cx.fresh(stmt.variable.type, this.lanes.ofVariable(stmt.variable)),
        );
      cx.body.scope(() => this.statement(stmt));
      if (stmt.kind === 'jump') break;
    }
  }

  private stepByStep([step, ...later]: Step[], rest: Stmt[]): void {
    if (!step) return this.inOrder(rest);
    const { before, live, stmt } = step;
    const resuming = this.resuming!;
    const prelude = (): Held[] => {
      this.inOrder(before);
      return live.map((one) => this.variables.get(one)!);
    };
    const run = (): void => this.inOrder([stmt]);
    this.enter(before.length > 0 ? [stmt] : [], prelude, () => {
      if (later.length === 0) run();
      else this.cx.body.when(resuming.isAtMost(resuming.pauses.lastSiteIn([stmt])), run);
      this.stepByStep(later, rest);
    });
  }

  private mayPause(body: Stmt[]): boolean {
    return !!this.resuming?.pauses.lastSiteIn(body);
  }

  /** `prelude` gives the values that `then` needs. If `inner` can pause, they are saved with it. */
  private enter(inner: Stmt[], prelude: () => Held[], then: () => void): void {
    if (this.mayPause(inner)) return this.resuming!.after(prelude, then);
    prelude();
    return then();
  }

  private statement(stmt: Stmt): unknown {
    const { cx, expressions, memory } = this;
    switch (stmt.kind) {
      case 'declare':
      case 'assign': {
        const value = stmt.value
          ? expressions.value(stmt.value)
          : constantOf(stmt.variable.type, 0);
        return this.assign(stmt, stmt.variable, value);
      }
      case 'allocate':
        return (
          stmt.zeroed &&
          !isConst(stmt.array.length!, 0) &&
          memory.clear(stmt.array, this.bytesOf(stmt.array))
        );
      case 'store':
        return memory.store(
          stmt.array,
          expressions.value(stmt.index),
          expressions.value(stmt.value),
        );
      case 'atomic':
        return this.atomic(stmt);
      case 'if':
        return this.branch(stmt);
      case 'loop':
        return isOverLanes(stmt) ? this.overLanes(stmt) : this.labelled(stmt);
      case 'block':
        return this.labelled(stmt);
      case 'jump':
        if (!this.lanes.masked.has(stmt.label))
          return cx.body.branch(this.labels.get(stmt.label)!.end);
        this.arrive(stmt.label, cx.mask!);
        cx.put(cx.mask!, NOBODY);
        return cx.body.branch(this.rejoin!);
      case 'function':
        return undefined;
      case 'invoke':
        return this.functions!.call(cx, memory, stmt.callee, expressions.values(stmt.args)).forEach(
          (value, i) => this.assign(stmt, stmt.results[i], value),
        );
      case 'fail':
      case 'evaluate':
        return expressions.value(stmt.args[0]);
      default:
        throw new Error(`a statement of kind ${stmt.kind} reached the Wasm emitter`);
    }
  }

  private assign(stmt: Stmt, target: Variable, value: Value): void {
    const { cx } = this;
    const held = this.variables.get(target)!;
    if (isVector(held)) cx.put(held, this.lanes.blended.has(stmt) ? cx.blend(value, held) : value);
    else if (value.stride === 0 || value.stride === held.stride) cx.put(held, value);
    else cx.eachLane([value], 'i32', ([one]) => void cx.put(held, one));
  }

  private arrive(label: Label, lanes: Value): void {
    const { arrived } = this.labels.get(label)!;
    if (arrived) this.cx.put(arrived, this.either(arrived, lanes));
  }

  private either(a: Value, b: Value): Value {
    return this.cx.vectorRule('$0 $1 v128.or', 'bool', [a, b]);
  }

  /** Some lanes may have jumped away. */
  private goOnWith(lanes: Value): void {
    const { cx } = this;
    cx.put(cx.mask!, lanes);
    cx.full = false;
    cx.body.branch(this.rejoin!, assemble('$0 i32.eqz', any(cx.mask!)));
  }

  private within(end: Target, action: () => void): void {
    const { rejoin } = this;
    this.rejoin = end;
    action();
    this.rejoin = rejoin;
  }

  private branch(stmt: If): void {
    const { cx } = this;
    const { body } = cx;
    const { then, otherwise } = stmt;
    let test: Value;
    let masks: Held[] = [];
    const leaves = then[0]?.kind === 'jump' && otherwise.length === 0 ? then[0] : undefined;
    // Lanes that stay in a loop are found without negating twice.
    const isNegated = !!leaves && isOp(stmt.test, 'not') && this.strideOf(stmt.test) !== 0;
    const prelude = (): Held[] => {
      test = this.expressions.value(isNegated ? (stmt.test as Op).args[0] : stmt.test);
      if (test.stride === 0 && !isNegated)
        return this.mayPause([stmt]) ? [(test = cx.copy(test)) as Held] : [];
      test = cx.keep(test);
      if (!leaves) masks = [true, false].map((holds) => cx.copy(cx.among(test, holds)));
      return masks;
    };
    this.enter([stmt], prelude, () => {
      if (test.stride === 0 && !isNegated) {
        const other = otherwise.length > 0 ? (): void => this.statements(otherwise) : undefined;
        return body.when(test.parts[0], () => this.statements(then), other);
      }
      if (!leaves) return this.bothArms(stmt, masks);
      this.arrive(leaves.label, cx.among(test, !isNegated));
      return this.goOnWith(cx.among(test, isNegated));
    });
  }

  private bothArms(stmt: If, masks: Held[]): void {
    const { cx, resuming } = this;
    const { body, mask, full } = cx;
    for (const [i, arm] of [stmt.then, stmt.otherwise].entries()) {
      [cx.mask, cx.full] = [masks[i], false];
      if (arm.length === 0) continue;
      const run = (): void =>
        body.when(any(masks[i]), (end) => this.within(end, () => this.statements(arm)));
      if (i > 0 || !this.mayPause(stmt.otherwise)) run();
      else body.when(resuming!.isAtMost(resuming!.pauses.lastSiteIn(arm)), run);
    }
    [cx.mask, cx.full] = [mask, full];
    if (escapes([stmt]).size > 0) this.goOnWith(this.either(masks[0], masks[1]));
  }

  private labelled(stmt: Block | Loop): void {
    const { cx } = this;
    const { body, mask, full } = cx;
    const isMasked = this.lanes.masked.has(stmt.label);
    const loses = !!mask && [...escapes([stmt])].some(({ label }) => this.lanes.masked.has(label));
    let [arrived, inner]: (Held | undefined)[] = [undefined, mask];
    const prelude = (): Held[] => {
      if (!isMasked) return [];
      if (loses) arrived = cx.copy(cx.spread(NOBODY));
      inner = cx.copy(mask!);
      return arrived ? [arrived, inner] : [inner];
    };
    const run = (): void =>
      stmt.kind === 'block' ? this.statements(stmt.body) : this.repeat(stmt);
    this.enter(isMasked ? [stmt] : [], prelude, () => {
      cx.mask = inner;
      if (stmt.kind === 'loop' && (isMasked || loses)) cx.full = false;
      body.nest('block', (end) => {
        this.labels.set(stmt.label, { end, arrived });
        if (isMasked) this.within(end, run);
        else run();
      });
    });
    [cx.mask, cx.full] = [mask, full && !loses];
    if (arrived) this.goOnWith(this.either(arrived, inner!));
  }

  private repeat(loop: Loop): void {
    const { resuming } = this;
    const { body } = this.cx;
    const pause = resuming?.pauses.loops.get(loop);
    // V8 moves work into a loop, and out again only if that is tested at its end.
    const test = loop.body.slice(0, loopShape(loop).test ? 1 : 0);
    const first = (): Held[] => (this.statements(test), []);
    if (pause) resuming!.arrive(pause, !this.mayPause(loop.body));
    this.enter(loop.body, first, () =>
      body.nest('loop', (again) => {
        for (let round = 0; round < (pause?.rounds ?? 1); round++) {
          this.statements(loop.body.slice(test.length));
          if (!mayComplete(loop.body)) return;
          this.statements(test);
        }
        body.branch(again, pause && resuming!.burn(pause));
      }),
    );
    if (pause && mayComplete(loop.body)) resuming!.leave(pause);
  }

  /** The loop over threads takes a vector of them in each round. */
  private overLanes(loop: Loop): void {
    const { cx } = this;
    const { body, module } = cx;
    const shape = loopShape(loop, false);
    const bound = (shape.test as Op).args[1];
    const counter = this.variables.get(loop.counter!)!;
    let end: Value;
    const findEnd = (): Held[] => {
      end = this.expressions.value(bound);
      return end.cheap && (bound.kind === 'const' || bound.kind === 'read')
        ? []
        : [(end = cx.copy(end)) as Held];
    };
    const left = (): Code => assemble('$0 $1 i32.sub', end.parts, counter.parts);
    const goesOn = (): Code => assemble('$0 i32.const:0 i32.gt_s', left());
    const findMask = (): Held[] => {
      cx.full = bound.kind === 'const' && bound.value % module.lanes === 0;
      const running = cx.full
        ? cx.spread(constantOf('bool', 1))
        : cx.vectorRule('$0 $1 i32x4.lt_s', 'bool', [
            scalar('i32', word(0), 1),
            scalar('i32', left()),
          ]);
      return [(cx.mask = cx.copy(running))];
    };
    const round = (again: Target): void => {
      this.enter([loop], findMask, () => this.statements(shape.body));
      cx.put(counter, cx.scalarRule(`$0 i32.const:${module.lanes} i32.add`, 'i32', [counter]));
      body.branch(again, goesOn());
    };
    this.enter([loop], findEnd, () => body.when(goesOn(), () => body.nest('loop', round)));
    [cx.mask, cx.full] = [undefined, false];
  }

  /** The lanes take turns. Only in a buffer can another core be at work. */
  private atomic(stmt: Atomic): void {
    const { cx, expressions, memory } = this;
    const { array, result } = stmt;

    const operands = expressions.values([stmt.index, ...stmt.args]);
    const forOne = (values: Value[]): Value => {
      const [index, ...args] = values.map((value) => {
        const operand = variable('operand', value.type);
        this.variables.set(operand, cx.copy(value));
        return read(operand);
      });
      const old = variable('old', array.element);
      this.variables.set(old, cx.fresh(old.type, 0));
      const own = { ...stmt, index, args, result: result && old };
      const steps = array.space === 'buffer' ? legaliseAtomic(own, isCpuAtomic) : plainAtomic(own);
      this.legal = true;
      this.statements(steps);
      this.legal = false;
      return this.read(old);
    };
    const [index, ...args] = operands;
    const type = result?.type ?? args[0]?.type ?? array.element;
    const old = this.legal
      ? memory.atomic(stmt, type, index, args)
      : cx.mask
        ? cx.eachLane(operands, array.element, forOne)
        : forOne(operands);
    if (result) this.assign(stmt, result, old!);
  }
}
