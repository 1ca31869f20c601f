// Prints what the host does in place of a run of loops: guards, launches, and the statements between them.
import { javaScriptOf } from '../../output/values';
import { guardsFor } from '../analyse/dependence';
import type { Region } from '../region';
import type { Checks, Kernel } from '../schedule';
import {
  counterAfter,
  countOf,
  isOp,
  literal,
  newVariable,
  op,
  read,
  type Expr,
  type For,
  type Stmt,
  type Variable,
} from '../tree';
import { distinct, isSame, keyOf, statementsIn } from '../walk';
import { workOf } from '../work';
import { axesOf } from './grid';
import { LocalNames, print, type Special } from './javascript';
import { arraysIn } from './kernel';
import { reachOf, type Ends } from './reach';
import { applyTotal, totalsOf } from './totals';

/** The rounds that a loop of unknown length is taken to have. */
const USUAL_ROUNDS = 16;

const quoted = (expr: Expr): string => javaScriptOf(print(expr));

export class Program {
  readonly text: string;
  /** For the plan. */
  readonly guards = new Set<string>();
  readonly copies = new Map<string, Set<string>>();
  private readonly names = new LocalNames();
  /** The constants that hold what has been found to be whole, by key. */
  private wholes = new Map<string, string>();
  private rounds?: string;

  constructor(private readonly region: Region) {
    const { inputs, outputs, helpers, schedule, awaits } = region;
    const onHost = schedule.onTheHost().flatMap((stmt) => {
      const offload = schedule.offloads.get(stmt as For);
      return offload ? statementsIn(offload.finals) : [stmt];
    });
    const own = onHost.flatMap((stmt) =>
      stmt.kind === 'assign' ? [stmt.variable] : stmt.kind === 'for' ? [stmt.counter] : [],
    );
    const variables = [...new Set([...inputs, ...outputs, ...own])];
    const lines = [
      ...variables.map(
        (variable, i) =>
          `let ${this.names.of(variable)}${i < inputs.length ? ` = inputs[${i}]` : ''};`,
      ),
      ...[...helpers].map(
        ([variable, assumption]) =>
          `host.helper(${this.names.of(variable)}, ${javaScriptOf(assumption)});`,
      ),
      ...this.list(schedule.body),
      `return [${outputs.map((variable) => this.names.of(variable)).join(', ')}];`,
    ];
    this.text = `${awaits ? 'async ' : ''}(host, inputs) => {\n${lines.join('\n')}\n}`;
  }

  private positionOf(array: Expr): number {
    return this.region.arrays.findIndex(({ expr }) => isSame(expr, array));
  }

  private get weight(): string {
    return this.rounds ? `, ${this.rounds}` : '';
  }

  private readonly special: Special = (expr, owner) => {
    const known = this.wholes.get(keyOf(expr));
    if (known) return known;
    if (isOp(expr, 'whole')) return `host.whole(${this.js(expr.args[0])}, ${quoted(expr)})`;
    if (expr.kind === 'load')
      return `host.get(${this.positionOf(expr.array)}, ${this.js(expr.array)}, ${this.js(expr.index)}${this.weight})`;
    const isLoose =
      owner &&
      isOp(owner, '==', '!=') &&
      !owner.args.some((arg) => arg.kind === 'literal' && (arg.value ?? undefined) === undefined);
    const isConverted =
      isLoose ||
      (owner?.kind === 'op' && !isOp(owner, '===', '!==', '==', '!=', '!', '&&', '||', '??', '?:'));
    const mayBeObject =
      expr.kind === 'variable' || expr.kind === 'member' || isOp(expr, '&&', '||', '??', '?:');
    if (isConverted && mayBeObject) return `host.scalar(${this.js(expr)}, ${quoted(expr)})`;
    if (expr.kind === 'member')
      return `host.member(${this.js(expr.object)}, ${javaScriptOf(expr.name)})`;
    return expr.kind === 'variable' ? this.names.of(expr.variable) : undefined;
  };

  private js(expr: Expr): string {
    return print(expr, this.special);
  }

  private require(test: Expr, text = print(test)): string {
    this.guards.add(text);
    return `host.require(${this.js(test)}, ${javaScriptOf(text)});`;
  }

  private declareWholes(exprs: Expr[]): string[] {
    const leaves = distinct(exprs).filter((expr) => !this.wholes.has(keyOf(expr)));
    return leaves.map((expr) => {
      const name = this.names.of(
        `whole ${keyOf(expr)}`,
        expr.kind === 'op' ? 'whole' : print(expr),
      );
      const line = `const ${name} = host.whole(${this.js(expr)}, ${quoted(expr)});`;
      if (expr.kind !== 'member' || expr.name !== 'length')
        this.guards.add(`${print(expr)} is a 32-bit integer`);
      this.wholes.set(keyOf(expr), name);
      return line;
    });
  }

  private checks({ guards, apart, integers }: Checks): string[] {
    const pairs = new Map(apart.map((pair) => [pair.map(keyOf).sort().join(), pair]));
    return [
      ...[...pairs.values()].map((pair) => {
        const text = pair
          .map((array) => print(array))
          .sort()
          .join(' and ');
        this.guards.add(`${text} do not overlap`);
        return `host.apart(${pair.map((array) => this.js(array)).join(', ')}, ${javaScriptOf(text)});`;
      }),
      ...distinct(guards.map(({ test }) => test)).map((test) =>
        guards.some((guard) => guard.fragile && guard.test === test)
          ? this.require(test, `${print(test)}, for its iterations to be independent`)
          : this.require(test),
      ),
      ...distinct(integers.flatMap(({ numbers }) => numbers)).map((number) =>
        this.require(op('Number.isInteger', number)),
      ),
    ];
  }

  private noteCopy(array: Expr, direction: string, ends?: Ends): void {
    const name = print(array);
    const range =
      ends && (print(ends[1]) === 'Infinity' ? 'all' : `${print(ends[0])} to ${print(ends[1])}`);
    if (range)
      this.copies.set(
        name,
        (this.copies.get(name) ?? new Set<string>()).add(`${direction} ${range}`),
      );
  }

  private launch(kernel: Kernel): string[] {
    const { nest } = kernel;
    const { kernels, awaits } = this.region;
    const number = kernels.findIndex((one) => one.kernel === kernel);
    const { scalars, tests } = kernels[number].signature;
    const axes = axesOf(kernel);
    const reaches = arraysIn(kernel).map((array) => reachOf(kernel, axes, array));
    const needs = guardsFor(
      nest,
      [...axes, ...reaches].flatMap((one) => one.needs),
    ).map(({ test }) => test);
    const ranges = reaches.flatMap(({ array, tested }) =>
      tested.map(([first, last]) => {
        this.guards.add(`${print(array)} has the elements ${print(first)} to ${print(last)}`);
        return `host.within(${[array, first, last].map((part) => this.js(part)).join(', ')}, ${quoted(array)});`;
      }),
    );
    const operands = reaches.map(({ array, read: reads, written, fills }) => {
      this.noteCopy(array, 'reads', reads);
      this.noteCopy(array, 'writes', written);
      const ends = [reads, written].flatMap((pair) => pair ?? [literal(0), literal(-1)]);
      return `[${[array, ...ends, fills].map((part) => this.js(part)).join(', ')}]`;
    });
    const values = [...scalars.values()].map(({ kind, value }) =>
      kind === 'float'
        ? `host.number(${this.js(value)}, ${quoted(value)})`
        : this.js(kind === 'boolean' ? op('!', op('!', value)) : value),
    );
    const counts = [...axes.map(({ count }) => this.js(count)), 1, 1].slice(0, 3);
    const work = workOf([nest.root], {
      knows: nest.isInvariant,
      isFree: nest.isInvariant,
      usualRounds: USUAL_ROUNDS,
    });
    const call = `${awaits ? 'await ' : ''}host.launch(${number}, [${counts.join(', ')}], ${this.js(work)}, [${operands.join(', ')}], [${values.join(', ')}]${this.weight})`;
    let position = 0;
    const totals = totalsOf(kernel).flatMap((total) => {
      const { variable, manner, exact } = total;
      if (exact) this.guards.add(`${variable.name} stays a whole number below 2^53`);
      const results = (exact ? [0, 1] : [0]).map(() => `totals[${position++}]`);
      return applyTotal(
        total,
        this.names.of(variable),
        results,
        typeof manner === 'object' ? this.js(manner.flag) : '',
      );
    });
    return [
      `if (${axes.map(({ count }) => this.js(op('>', count, literal(0)))).join(' && ')}) {`,
      ...new Set([
        ...needs.map((test) => this.require(test)),
        ...ranges,
        ...[...tests.values()].map(({ test, sized }) =>
          this.require(test, sized ? 'its integers to fit 32 bits' : undefined),
        ),
      ]),
      ...(totals.length > 0
        ? [`const totals = ${call};`, 'if (totals) {', ...totals, '}']
        : [`${call};`]),
      '}',
    ];
  }

  private offloaded(loop: For): string[] {
    const { schedule } = this.region;
    const { kernels, finals } = schedule.offloads.get(loop)!;
    const checks = schedule.checks.get(loop)!;
    const lines = [
      '{',
      ...this.declareWholes([
        ...checks.wholes,
        ...kernels.flatMap(({ nest }) => [...nest.wholes.values()]),
      ]),
      ...this.checks(checks),
      ...kernels.flatMap((kernel) => this.launch(kernel)),
      '}',
    ];
    this.wholes = new Map();
    return [...lines, ...this.list(finals)];
  }

  private onHost(loop: Stmt & { kind: 'for' | 'repeat' }): string[] {
    const outer = this.rounds;
    const rounds = newVariable('rounds');
    const name = this.names.of(rounds);
    const head = `for (const ${name} = host.rounds(${loop.kind === 'for' ? this.js(countOf(loop)) : 'Infinity'}${this.weight}); ${name}.next(); ) {`;
    const checks = loop.kind === 'for' ? this.checks(this.region.schedule.checks.get(loop)!) : [];
    if (loop.kind === 'for' && loop.step.kind !== 'literal')
      checks.push(this.require(op('>', loop.step, literal(0))));
    const index = newVariable('index');
    const first =
      loop.kind === 'for'
        ? [
            `const ${this.names.of(index)} = ${name}.index;`,
            this.assign(loop.counter, counterAfter(loop, read(index))),
          ]
        : [];
    this.rounds = name;
    const body = this.list(loop.body);
    this.rounds = outer;
    return [...checks, head, ...first, ...body, '}'];
  }

  private assign(variable: Variable, value: Expr): string {
    return `${this.names.of(variable)} = ${this.js(value)};`;
  }

  private list(body: Stmt[]): string[] {
    return body.flatMap((stmt) => {
      switch (stmt.kind) {
        case 'assign':
          return [this.assign(stmt.variable, stmt.value)];
        case 'store': {
          const parts = [stmt.array, stmt.index, op('number', stmt.value)].map((part) =>
            this.js(part),
          );
          return [`host.set(${this.positionOf(stmt.array)}, ${parts.join(', ')}${this.weight});`];
        }
        case 'jump':
          return [`break ${this.names.of(stmt.label)};`];
        case 'block':
          return [`${this.names.of(stmt.label)}: {`, ...this.list(stmt.body), '}'];
        case 'if':
          return [
            `if (${this.js(stmt.test)}) {`,
            ...this.list(stmt.body),
            '} else {',
            ...this.list(stmt.otherwise),
            '}',
          ];
        default:
          return this.region.schedule.offloads.has(stmt as For)
            ? this.offloaded(stmt as For)
            : this.onHost(stmt);
      }
    });
  }
}
