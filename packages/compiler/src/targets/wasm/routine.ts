// Turns a routine's statements into instructions.
import { block, constant, isConst, not } from '../../ir/build';
import type {
  ArrayVariable,
  Builtin,
  Label,
  Length,
  Routine,
  Stmt,
  Variable,
} from '../../ir/nodes';
import { expressionsOf, mayComplete, rewrite } from '../../ir/walk';
import { callRoutine, type Functions } from './calls';
import { Expressions, type Surroundings } from './expressions';
import { Memory, sizeOf } from './memory';
import type { Target } from './module';
import { linkOperation } from './passes';
import { constantOf, type Held, type Registers, type Value } from './values';

export const strideOf = ({ lanes }: Variable): number => (lanes ? NaN : 0);

export class Translator implements Surroundings {
  readonly memory: Memory;
  readonly variables = new Map<Variable, Held>();
  private readonly expressions: Expressions;
  private readonly ends = new Map<Label, Target>();

  /** A routine of the library has no `functions`, and only an entry point has a `leaf`. */
  constructor(
    private readonly cx: Registers,
    private readonly functions?: Functions,
    readonly leaf?: (expr: Builtin | Length) => Value,
  ) {
    this.memory = new Memory(cx);
    this.expressions = new Expressions(cx, this);
  }

  read(source: Variable): Value {
    return this.variables.get(source)!;
  }

  call(routine: Routine, args: Value[]): Value {
    return callRoutine(this.cx, routine, args);
  }

  /** Rounded up to a cache line. */
  bytesOf(array: ArrayVariable): Value {
    const text = `$0 i32.const:${sizeOf(array)} i32.mul i32.const:63 i32.add i32.const:-64 i32.and`;
    return this.cx.scalarRule(text, 'i32', [
      this.expressions.value(rewrite(array.length!, linkOperation)),
    ]);
  }

  /** Runs a routine on its first arguments, and gives its results. */
  run({ params, results, exit, body }: Routine, args: Held[] = []): Held[] {
    const { cx, variables } = this;
    const held = results.map((own) => {
      variables.set(own, cx.put(cx.fresh(own.type, strideOf(own)), constantOf(own.type, 0)));
      return variables.get(own)!;
    });
    args.forEach((arg, i) => variables.set(params[i] as Variable, arg));
    this.statement(block(exit, body));
    return held;
  }

  /** `last` runs while what they declare is still in scope. */
  private statements(body: Stmt[], last?: () => void): void {
    const { cx } = this;
    cx.body.scope(() => {
      for (const stmt of body) {
        if (stmt.kind === 'declare')
          this.variables.set(stmt.variable, cx.fresh(stmt.variable.type, strideOf(stmt.variable)));
        cx.body.scope(() => this.statement(stmt));
        if (stmt.kind === 'jump') return;
      }
      last?.();
    });
  }

  private statement(stmt: Stmt): unknown {
    const { cx, expressions, memory } = this;
    const { body } = cx;
    switch (stmt.kind) {
      case 'declare':
      case 'assign':
        return cx.put(
          this.variables.get(stmt.variable)!,
          expressions.value(stmt.value ?? constant(0, stmt.variable.type)),
        );
      case 'allocate':
        return (
          stmt.zeroed &&
          !isConst(stmt.array.length!, 0) &&
          memory.clear(stmt.array, this.bytesOf(stmt.array))
        );
      case 'store': {
        const [index, value, mask] = expressions.values(expressionsOf(stmt));
        return memory.store(stmt.array, index, value, mask);
      }
      case 'atomic': {
        const [index, ...args] = expressions.values(expressionsOf(stmt));
        const old = memory.atomic(
          stmt,
          stmt.result?.type ?? args[0]?.type ?? stmt.array.element,
          index,
          args,
        );
        return stmt.result && cx.put(this.variables.get(stmt.result)!, old!);
      }
      case 'if': {
        const [test, [first]] = [expressions.value(stmt.test).parts[0], stmt.then];
        if (first?.kind === 'jump' && stmt.otherwise.length === 0)
          return body.branch(this.ends.get(first.label)!, test);
        const other =
          stmt.otherwise.length > 0 ? (): void => this.statements(stmt.otherwise) : undefined;
        return body.when(test, () => this.statements(stmt.then), other);
      }
      case 'loop':
      case 'block':
        return body.nest('block', (end) => {
          this.ends.set(stmt.label, end);
          if (stmt.kind === 'block') this.statements(stmt.body);
          else body.nest('loop', (again) => this.round(stmt.body, again));
        });
      case 'jump':
        return body.branch(this.ends.get(stmt.label)!);
      case 'function':
        return undefined;
      case 'invoke':
        return this.functions!.call(cx, memory, stmt.callee, expressions.values(stmt.args)).forEach(
          (value, i) => cx.put(this.variables.get(stmt.results[i])!, value),
        );
      case 'fail':
      case 'evaluate':
        return expressions.value(stmt.args[0]);
      default:
        throw new Error(`a statement of kind ${stmt.kind} reached the Wasm emitter`);
    }
  }

  /** A round that ends with a way out goes back with the same test. */
  private round(statements: Stmt[], again: Target): void {
    const { body } = this.cx;
    const last = statements.at(-1);
    if (last?.kind !== 'if' || last.otherwise.length > 0 || mayComplete(last.then))
      return this.statements(statements, () => body.branch(again));
    return this.statements(statements.slice(0, -1), () => {
      body.branch(again, this.expressions.value(not(last.test)).parts[0]);
      this.statements(last.then);
    });
  }
}
