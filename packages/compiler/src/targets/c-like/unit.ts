// One translation unit: the routines that are printed into it, and what they need before them.
import { digest } from '@superstep/runtime';
import type { Routine, Variable } from '../../ir/nodes';
import { PassRunner } from '../../ir/pass';
import { getOrInsert } from '../../maps';
import { Names } from '../names';
import { rulesFor } from '../rules';
import { indent } from './code';
import { finishing, type Dialect } from './dialect';
import { Printer, type PrinterSetup } from './printer';

interface PrintedRoutine {
  text: string;
  calls: Set<Routine>;
}

/** A library routine reads the same in every unit of a dialect, so it is printed once. */
const printedRoutines = new WeakMap<Dialect, WeakMap<Routine, PrintedRoutine>>();

function nameOf({ name, sources, probe, params, results }: Routine): string {
  if (probe) return `ss_probe.${name}`;
  return sources
    ? `ss_intrinsic_${digest(JSON.stringify([sources, params, results[0]])).toString(36)}`
    : `ss_${name}`;
}

/** An intrinsic's source is an expression, or else statements that return. It uses the user's names. */
function printIntrinsic(routine: Routine, dialect: Dialect): string {
  const source = routine.sources![dialect.target];
  const head = dialect.routine(
    nameOf(routine),
    (routine.params as Variable[]).map(({ name, type }) => [name, type]),
    routine.results[0].type,
  );
  return [
    `${head} {`,
    ...indent((/\breturn\b/.test(source) ? source : `return ${source};`).split('\n')),
    '}',
  ].join('\n');
}

export class Unit {
  readonly names = new Names();
  private readonly calls = new Set<Routine>();
  private readonly definitions = new Map<object, { name: string; text: string }>();

  private readonly functions = new Map<string, { name: string; text: string }>();

  /** `prefix` starts the names of its tables and types. */
  constructor(
    readonly dialect: Dialect,
    private readonly prefix = 'ss',
  ) {}

  readonly define: PrinterSetup['define'] = (key, hint, make) => {
    if (!this.definitions.has(key)) {
      const name = `${this.prefix}_${this.definitions.size}_${hint.replace(/[^a-z\d]+/gi, '_')}`;
      this.definitions.set(key, { name, text: make(name) });
    }
    return this.definitions.get(key)!.name;
  };

  /** The routine must have been through the dialect's `finishing` passes. */
  printer(
    routine: Routine,
    extra: Pick<PrinterSetup, 'options' | 'epilogue' | 'mark'> = {},
  ): Printer {
    const { dialect } = this;
    const rules = rulesFor(dialect, extra.options);
    return new Printer(routine, {
      ...extra,
      dialect,
      rules,
      names: new Names(this.names, dialect.isReserved),
      define: this.define,
      defineFunction: (hint, make) => {
        // The variants of a kernel often have a function alike.
        const key = make('');
        if (!this.functions.has(key)) {
          const name = this.names.claim(`ss_fn_${hint.replace(/[^a-z\d]+/gi, '')}`);
          this.functions.set(key, { name, text: make(name) });
        }
        return this.functions.get(key)!.name;
      },
      nameOfRoutine: (callee) => {
        if (!callee.probe) this.calls.add(callee);
        return nameOf(callee);
      },
    });
  }

  private print(routine: Routine): PrintedRoutine {
    if (routine.sources) return { text: printIntrinsic(routine, this.dialect), calls: new Set() };
    const cache = printedRoutines.get(this.dialect) ?? new WeakMap<Routine, PrintedRoutine>();
    printedRoutines.set(this.dialect, cache);
    return getOrInsert(cache, routine, () => {
      const own = new Unit(this.dialect, nameOf(routine));
      const printer = own.printer(
        new PassRunner().run('library', routine, finishing(this.dialect)),
      );
      const params = (routine.params as Variable[]).map((param): [string, Variable['type']] => [
        printer.name(param),
        param.type,
      ]);
      const head = this.dialect.routine(nameOf(routine), params, routine.results[0].type);
      const body = indent(printer.body());
      const tables = [...own.definitions.values()].map(({ text }) => text);
      return { text: [...tables, `${head} {`, ...body, '}'].join('\n'), calls: own.calls };
    });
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
    const definitions = [
      ...[...this.definitions.values()].map(({ text }) => text),
      ...new Set(routines.values() as Iterable<string>),
      ...[...this.functions.values()].map(({ text }) => text),
    ];

    const used = new Set([code, ...definitions].join().match(/\bss_\w+/g));
    for (const [name, text] of Object.entries(this.dialect.prelude).reverse()) {
      if (!used.has(name)) continue;
      definitions.unshift(text);
      for (const other of text.match(/\bss_\w+/g) ?? []) used.add(other);
    }
    return definitions;
  }
}
