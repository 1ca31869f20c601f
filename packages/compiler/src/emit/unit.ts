// One translation unit: the routines that are printed into it, and what they need before them.
import { convert } from '../ir/build';
import type { Expr, KernelOptions, Op, Routine, Variable } from '../ir/nodes';
import { rewriteExpressions } from '../ir/walk';
import { libraryRoutine } from '../library/load';
import { indent } from './code';
import { findRule, type Dialect, type Rules } from './dialect';
import { Names } from './names';
import { Printer, type PrinterSetup } from './printer';

function libraryCall(expr: Op): Expr {
  const from = expr.args[0].type;
  const to = expr.type === 'u32' ? 'i32' : expr.type;
  const name = expr.op === 'convert' ? `convert_${from}_${to}` : `${expr.op}_${from}`;
  const routine = libraryRoutine(name);
  if (!routine) throw new Error(`no target rule and no library routine for ${name}`);
  return convert({ kind: 'call', type: routine.result!.type, routine, args: expr.args }, expr.type);
}

interface PrintedRoutine {
  text: string;
  calls: Set<Routine>;
}

/** A library routine reads the same in every unit of a dialect, so it is printed once. */
const printedRoutines = new WeakMap<Dialect, Map<Routine, PrintedRoutine>>();

const nameOf = (routine: Routine): string => `ss_${routine.name}`;

export class Unit {
  readonly names = new Names();
  private readonly calls = new Set<Routine>();

  constructor(readonly dialect: Dialect) {}

  /** Readies a routine for this dialect. The printer's routine is the one that it will print. */
  printer(
    routine: Routine,
    extra: Pick<PrinterSetup, 'options' | 'epilogue' | 'mark'> = {},
  ): Printer {
    const { dialect } = this;
    const chosen = Object.entries(dialect.optionRules ?? {}).filter(
      ([option]) => extra.options?.[option as keyof KernelOptions],
    );
    const rules: Rules = Object.assign(
      {},
      dialect.rules,
      ...chosen.map(([, overrides]) => overrides),
    );
    const body = rewriteExpressions(routine.body, (expr) =>
      expr.kind === 'op' && !findRule(rules, expr) ? libraryCall(expr) : expr,
    );
    const linked = { ...routine, body };
    return new Printer(dialect.legalise?.(linked) ?? linked, {
      ...extra,
      dialect,
      rules,
      names: new Names(this.names),
      nameOfRoutine: (callee) => {
        this.calls.add(callee);
        return nameOf(callee);
      },
    });
  }

  private print(routine: Routine): PrintedRoutine {
    const cache = printedRoutines.get(this.dialect) ?? new Map<Routine, PrintedRoutine>();
    printedRoutines.set(this.dialect, cache);
    if (!cache.has(routine)) {
      const own = new Unit(this.dialect);
      const printer = own.printer(routine);
      const params = (routine.params as Variable[]).map((param): [string, Variable['type']] => [
        printer.name(param),
        param.type,
      ]);
      const head = this.dialect.routine(nameOf(routine), params, routine.result!.type);
      cache.set(routine, {
        text: [`${head} {`, ...indent(printer.body()), '}'].join('\n'),
        calls: own.calls,
      });
    }
    return cache.get(routine)!;
  }

  /** The definitions that `code` needs, each after those that it uses. */
  support(code: string): string[] {
    const routines = new Map<Routine, string | undefined>();
    const include = (routine: Routine): void => {
      if (routines.has(routine) && !routines.get(routine))
        throw new Error(`${routine.name} calls itself`);
      if (routines.has(routine)) return;
      const { text, calls } = this.print(routine);
      routines.set(routine, undefined);
      calls.forEach(include);
      routines.delete(routine);
      routines.set(routine, text);
    };
    this.calls.forEach(include);
    const definitions = [...routines.values()] as string[];

    const used = new Set([code, ...definitions].join().match(/\bss_\w+/g));
    for (const [name, text] of Object.entries(this.dialect.prelude).reverse()) {
      if (!used.has(name)) continue;
      definitions.unshift(text);
      for (const other of text.match(/\bss_\w+/g) ?? []) used.add(other);
    }
    return definitions;
  }
}
