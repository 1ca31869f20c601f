// Prints what the host does in place of a run of loops: guards, launches, and the statements between them.
import { holdsBigints } from '../analysis/bigints';
import { guardsFor } from '../analysis/dependence/index';
import { read } from '../ir/build';
import {
  counterAfter,
  isAny,
  literal,
  local,
  numberIn,
  raw,
  strideOf,
  tripCount,
} from '../ir/formulas';
import {
  BUILT,
  PLACED,
  stepOf,
  columnIn,
  distinct,
  isColumn,
  isPath,
  keyOf,
  WIDTH,
} from '../ir/host';
import { isCells, rowsIn } from '../ir/host-rows';
import type { ArrayVariable, Const, Expr, For, Label, Loop, Op, Stmt, Variable } from '../ir/nodes';
import type { OpName } from '../ir/ops';
import { statementsIn } from '../ir/uses';
import type { Crossings } from '../lower/region/index';
import { isMethodGuard } from '../lower/region/method-guards';
import type { MethodTest } from '../lower/region/methods';
import { getOrInsert } from '../maps';
import { isSlots } from '../ir/host-slots';
import { printExpression, type Special } from '../output/expressions';
import { javaScriptOf } from '../output/values';
import type { Checks, ParallelNest } from '../schedule/loops/index';
import { reachOf, type Ends } from './reach';
import type { Region } from './region';
import { printRows, rowTests } from './rows';
import { applyTotal, foldsOf } from './totals';
import { workOf } from './work';

/** The rounds that a loop of unknown length is taken to have. */
const USUAL_ROUNDS = 16;

const quoted = (expr: Expr): string => javaScriptOf(printExpression(expr));

/** They take any value as it is, and so run no `valueOf`. */
const UNCONVERTING: OpName[] = ['eq', 'ne', 'isNothing', 'not', 'truthy', 'and', 'or', 'select'];

/** A column or the cells of rows are new memory, which only another name for its array leads to as well. */
function mayOverlap(pair: ArrayVariable[]): boolean {
  const [a, b] = pair.map(({ source }) =>
    JSON.stringify([columnIn(source!)?.names, rowsIn(source!)?.names]),
  );
  return a === b;
}

/** What a path that ends in a method must lead to. Undefined for any other. */
export const methodText = ({ crossings }: Region, path: Expr): string | undefined =>
  crossings.methods.find(
    ({ step }) => isAny(path, 'member') && step === (path.args[1] as Const).text,
  )?.text;

/** Names that are the same in every build, and clash with nothing. */
class LocalNames {
  private readonly names = new Map<Variable | Label | string, string>();

  of(
    owner: Variable | Label | string,
    hint = typeof owner === 'string' ? owner : owner.name,
  ): string {
    return getOrInsert(
      this.names,
      owner,
      () => `${hint.match(/[a-z][a-z\d]*/gi)?.at(-1) ?? 'v'}_${this.names.size}`,
    );
  }
}

export class HostPrinter {
  readonly text: string;
  /** For the plan. */
  readonly guards = new Set<string>();
  readonly copies = new Map<string, Set<string>>();
  private readonly names = new LocalNames();
  /** The constants that hold what has been found to be a 32-bit integer, by key. */
  private integers = new Map<string, string>();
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
    const { members } = region.crossings;
    const variables = [
      ...new Set([...inputs, ...outputs, ...members.map(({ variable }) => variable), ...own]),
    ];
    const lines = [
      ...variables.map(
        (variable, i) =>
          `let ${this.names.of(variable)}${i < inputs.length ? ` = inputs[${i}]` : ''};`,
      ),
      ...[...helpers].map(
        ([variable, assumption]) =>
          `host.helper(${this.names.of(variable)}, ${javaScriptOf(assumption)});`,
      ),
      ...region.crossings.methods.map((test) => this.methods(test)),
      ...this.forms(),
      ...this.nodes(),
      ...region.crossings.held.map(({ variable, candidates, choice }) =>
        this.require(
          raw('ge', read(choice), literal(0)),
          `${variable} to be ${candidates.map(({ name }) => name).join(' or ')}`,
        ),
      ),
      ...members.map((one) => this.hold(one)),
      ...this.list(schedule.body),
      ...members
        .filter(({ variable }) => outputs.includes(variable))
        .map(
          ({ variable, handle }) => `${this.names.of(handle)}.value = ${this.names.of(variable)};`,
        ),
      `return [${outputs.map((variable) => this.names.of(variable)).join(', ')}];`,
    ];
    this.text = `${awaits ? 'async ' : ''}(host, inputs) => {\n${lines.join('\n')}\n}`;
  }

  private forms(): string[] {
    const { forms } = this.region.crossings;
    const holders = forms.map(({ holder }) => (holder ? this.js(holder) : 'null'));
    const all = javaScriptOf(forms.map(({ form }) => form));
    return forms.length > 0 ? [`host.forms(${all}, [${holders.join(', ')}]);`] : [];
  }

  private nodes(): string[] {
    const { routes } = this.region.crossings;
    const starts = routes.flatMap(({ from, steps }) =>
      from ? `[${this.js(from)}, ${javaScriptOf(steps)}]` : [],
    );
    const links = routes.filter(({ from }) => !from).map(({ steps }) => steps);
    return routes.length > 0 ? [`host.nodes([${starts.join(', ')}], ${javaScriptOf(links)});`] : [];
  }

  private methods({ step, methods, ...test }: MethodTest): string {
    const prints = methods.map(({ holder, ...print }) => ({ ...print, isHeld: holder && true }));
    const holders = methods.map(({ holder }) => (holder ? this.js(holder) : 'null'));
    const known = javaScriptOf({ ...test, text: undefined, methods: prints });
    return `host.methods(${javaScriptOf(step)}, ${known}, [${holders.join(', ')}]);`;
  }

  private hold({ object, name, variable, handle, isCoded }: Crossings['members'][number]): string {
    const [held, own] = [handle, variable].map((one) => this.names.of(one));
    const args = [name, !!isCoded, variable.name].map((arg) => javaScriptOf(arg));
    this.guards.add(`${variable.name} can be assigned, and nothing else leads to it`);
    return `const ${held} = host.hold(${this.js(object)}, ${args.join(', ')}); ${own} = ${held}.value;`;
  }

  private positionOf(array: ArrayVariable): number {
    return this.region.arrays.findIndex((one) => one.array === array);
  }

  private get weight(): string {
    return this.rounds ? `, ${this.rounds}` : '';
  }

  private readonly special: Special = (expr, owner) => {
    const known = this.integers.get(keyOf(expr));
    if (known) return known;
    if (isAny(expr, 'asInteger')) return `host.whole(${this.js(expr.args[0])}, ${quoted(expr)})`;
    if (isAny(expr, 'f16round')) return `host.half(${this.js(raw('toNumber', expr.args[0]))})`;
    if (isAny(expr, 'codeOf')) return `host.code(${this.js(expr.args[0])})`;
    if (isAny(expr, 'scratchFor', 'slotsFor', 'compactionFor')) {
      const [array, count] = expr.args;
      const use = { [BUILT]: 'objects', [PLACED]: 'elements' }[stepOf(array)!];
      if (use)
        return `host.slots(${this.js((array as Op).args[0])}, ${this.js(count)}, ${quoted(array)}, '${use}')`;
      const method = expr.op.replace(/For$/, '');
      return `host.${method}(${expr.args.map((arg) => this.js(arg)).join(', ')}, ${quoted(expr.args[0])})`;
    }
    const ofRows = printRows(expr, (part) => this.js(part));
    if (ofRows) return ofRows;
    const column = columnIn(expr);
    if (column) {
      const { array, names, coded = false } = column;
      return `host.column(${this.js(array)}, ${javaScriptOf(names)}, ${coded}, ${quoted(array)})`;
    }
    if (expr.kind === 'load')
      return `host.get(${this.positionOf(expr.array)}, ${this.js(expr.array.source!)}, ${this.js(expr.index)}${this.weight})`;
    const mayBeObject = expr.kind === 'read' || isAny(expr, 'member', 'select');
    if (owner && mayBeObject && !UNCONVERTING.includes(owner.op)) {
      // The IR has one test for `isNaN` and `Number.isNaN`, which agree only on numbers.
      return this.guarded(owner.op.startsWith('is') ? 'number' : 'scalar', expr);
    }
    if (isAny(expr, 'member'))
      return `host.member(${expr.args.map((arg) => this.js(arg)).join(', ')})`;
    return expr.kind === 'read' ? this.names.of(expr.variable) : undefined;
  };

  private js(expr: Expr): string {
    return printExpression(expr, this.special);
  }

  private guarded(guard: 'scalar' | 'number' | 'bigint', expr: Expr): string {
    return `host.${guard}(${this.js(expr)}, ${quoted(expr)})`;
  }

  private require(test: Expr, text = printExpression(test), inPlan = text): string {
    this.guards.add(inPlan);
    return `host.require(${this.js(test)}, ${javaScriptOf(text)});`;
  }

  private declareIntegers(exprs: Expr[]): string[] {
    const leaves = distinct(exprs).filter((expr) => !this.integers.has(keyOf(expr)));
    return leaves.map((expr) => {
      const name = this.names.of(
        `integer ${keyOf(expr)}`,
        isPath(expr) ? printExpression(expr) : 'integer',
      );
      const line = `const ${name} = host.whole(${this.js(expr)}, ${quoted(expr)});`;
      if (!isAny(expr, 'member') || !['length', WIDTH].includes((expr.args[1] as Const).text!))
        this.guards.add(`${printExpression(expr)} is a 32-bit integer`);
      this.integers.set(keyOf(expr), name);
      return line;
    });
  }

  private checks({ guards, apart, exact }: Checks): string[] {
    const pairs = new Map(
      apart
        .filter(mayOverlap)
        .map((pair) => pair.map(({ source }) => source!))
        .map((pair) => [pair.map(keyOf).sort().join(), pair]),
    );
    return [
      ...[...pairs.values()].map((pair) => {
        const text = pair
          .map((array) => printExpression(array))
          .sort()
          .join(' and ');
        this.guards.add(`${text} do not overlap`);
        return `host.apart(${pair.map((array) => this.js(array)).join(', ')}, ${javaScriptOf(text)});`;
      }),
      ...distinct(guards.map(({ test }) => test)).map((test) =>
        guards.some((guard) => guard.fragile && guard.test === test)
          ? this.require(test, `${printExpression(test)}, for its iterations to be independent`)
          : this.require(test),
      ),
      ...distinct(exact.flatMap(({ numbers }) => numbers)).map((number) =>
        this.require(raw('isInteger', number)),
      ),
    ];
  }

  private noteCopy(array: ArrayVariable, direction: string, ends?: Ends): void {
    const name = printExpression(array.source!);
    const range =
      ends &&
      (printExpression(ends[1]) === 'Infinity'
        ? 'all'
        : isCells(array)
          ? 'from the first element that it uses to the last'
          : `${printExpression(ends[0])} to ${printExpression(ends[1])}`);
    if (range)
      this.copies.set(
        name,
        (this.copies.get(name) ?? new Set<string>()).add(`${direction} ${range}`),
      );
  }

  private launch(kernel: ParallelNest): string[] {
    const { nest, axes, reductions } = kernel;
    const { kernels, awaits } = this.region;
    const number = kernels.findIndex((one) => one.parallel === kernel);
    const { scalars, tests } = kernels[number].demands;
    const reaches = kernel.arrays.map((array) => reachOf(kernel, array));
    const rows = rowTests(nest, (part) => this.js(part));
    for (const guard of rows.guards) this.guards.add(guard);
    const needs = guardsFor(
      nest,
      [...axes, ...reaches, rows].flatMap((one) => one.needs),
    ).map(({ test }) => test);
    const ranges = reaches.flatMap(({ array: whole, tested }) =>
      tested.map(([first, last]) => {
        const array = whole.source!;
        if (!isCells(whole))
          this.guards.add(
            `${printExpression(array)} has the elements ${printExpression(first)} to ${printExpression(last)}`,
          );
        return `host.within(${[array, first, last].map((part) => this.js(part)).join(', ')}, ${quoted(array)});`;
      }),
    );
    const operands = reaches.map(({ array, read: reads, written, fills }) => {
      this.noteCopy(array, 'reads', reads);
      this.noteCopy(array, 'writes', written);
      const ends = [reads, written].flatMap((pair) => pair ?? [literal(0), literal(-1)]);
      return `[${[array.source!, ...ends, fills].map((part) => this.js(part)).join(', ')}]`;
    });
    const values = [...scalars.values()].map(({ kind, value }) =>
      kind === 'float' || kind === 'bigint'
        ? this.guarded(kind === 'float' ? 'number' : kind, value)
        : this.js(kind === 'boolean' ? raw('truthy', value) : value),
    );
    const counts = [...axes.map(({ count }) => this.js(count)), 1, 1].slice(0, 3);
    const work = workOf([nest.root], {
      knows: nest.isInvariant,
      isFree: nest.isInvariant,
      usualRounds: USUAL_ROUNDS,
    });
    const call = `${awaits ? 'await ' : ''}host.launch(${number}, [${counts.join(', ')}], ${this.js(work)}, [${operands.join(', ')}], [${values.join(', ')}]${this.weight})`;
    let position = 0;
    const totals = reductions.flatMap((total) => {
      const { variable, manner, exact } = total;
      if (exact) this.guards.add(`${variable.name} stays a whole number below 2^53`);
      const results = foldsOf([total]).map(() => `totals[${position++}]`);
      return applyTotal(
        total,
        this.names.of(variable),
        results,
        typeof manner === 'object' ? this.js(manner.flag) : '',
      );
    });
    return [
      `if (${axes.map(({ count }) => this.js(raw('gt', count, literal(0)))).join(' && ')}) {`,
      ...new Set([
        ...needs.map((test) => this.require(test)),
        ...rows.lines,
        ...ranges,
        ...[...tests.values()].map(([test, text]) => this.require(test, text)),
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
      ...this.declareIntegers([
        ...checks.integers,
        ...kernels.flatMap(({ nest }) => [...nest.integers.values()]),
      ]),
      ...this.checks(checks),
      ...kernels.flatMap((kernel) => this.launch(kernel)),
      '}',
    ];
    this.integers = new Map();
    return [...lines, ...this.list(finals)];
  }

  private onHost(loop: For | Loop): string[] {
    const outer = this.rounds;
    const name = this.names.of(local('rounds'));
    const head = `for (const ${name} = host.rounds(${loop.kind === 'for' ? this.js(tripCount(loop)) : 'Infinity'}${this.weight}); ${name}.next(); ) {`;
    const checks = loop.kind === 'for' ? this.checks(this.region.schedule.checks.get(loop)!) : [];
    if (loop.kind === 'for' && !(numberIn(strideOf(loop))! > 0))
      checks.push(this.require(raw('gt', strideOf(loop), literal(0))));
    const index = local('index');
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
      if (isMethodGuard(stmt)) {
        const [position] = stmt.test.args;
        const [name, method] = [printExpression(position), methodText(this.region, position)];
        return this.require(
          raw('ge', position, literal(0)),
          `${name} to be ${method}`,
          `${name} is ${method}`,
        );
      }
      switch (stmt.kind) {
        case 'assign':
          return [this.assign(stmt.variable, stmt.value)];
        case 'store': {
          const { array, index, value } = stmt;
          const guard = holdsBigints(array)
            ? 'bigint'
            : isColumn(array) || isSlots(array)
              ? 'number'
              : 'scalar';
          const given = this.guarded(guard, value);
          return [
            `host.set(${this.positionOf(array)}, ${this.js(array.source!)}, ${this.js(index)}, ${given}${this.weight});`,
          ];
        }
        case 'jump':
          return [`break ${this.names.of(stmt.label)};`];
        case 'fail':
          return ["host.require(false, 'not to throw');"];
        case 'block':
          return [`${this.names.of(stmt.label)}: {`, ...this.list(stmt.body), '}'];
        case 'if':
          return [
            `if (${this.js(stmt.test)}) {`,
            ...this.list(stmt.then),
            '} else {',
            ...this.list(stmt.otherwise),
            '}',
          ];
        default:
          return this.region.schedule.offloads.has(stmt as For)
            ? this.offloaded(stmt as For)
            : this.onHost(stmt as For | Loop);
      }
    });
  }
}
