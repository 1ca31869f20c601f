// The functions that a loop's kernel calls. Each is rewritten as a nest of one iteration is, once for
// each list of kinds of argument.
import { Nest } from '../../../analysis/dependence/nest';
import { Refusal } from '../../../diagnostics/refusal';
import { assign, BLANK, declare, load, read } from '../../../ir/build';
import { literal, local } from '../../../ir/formulas';
import { keyOf, type ResultOf } from '../../../ir/host';
import type {
  ArrayVariable,
  Call,
  Definition,
  Expr,
  For,
  Routine,
  Variable,
} from '../../../ir/nodes';
import { getOrInsert } from '../../../maps';
import { Statements } from './statements';
import type { Values } from './values';

/** They stand for any number, and for any that an element of a Float32Array gave. */
const UNKNOWN: Call = {
  kind: 'call',
  type: 'any',
  routine: { name: 'argument', params: [], results: [], body: [], exit: { name: 'exit' } },
  args: [],
};
const SINGLES: ArrayVariable = { kind: 'array', name: 'singles', space: 'private', element: 'f32' };
const SINGLE: Call = { ...UNKNOWN, args: [load(SINGLES, literal(0))] };

interface Instance {
  definition: Definition;
  values: Values;
}

export class Functions {
  /** Callees first. */
  readonly definitions: Definition[] = [];
  private readonly instances = new Map<Routine, Map<string, Instance>>();

  /** `given` has the values that each parameter may take. */
  private instantiate(callee: Routine, given: Expr[][], caller: Values): Instance {
    const params = callee.params as Variable[];
    const arrival = params.flatMap((param, i) => given[i].map((value) => assign(param, value)));
    const once: For = {
      kind: 'for',
      label: callee.exit,
      counter: local('once'),
      from: literal(0),
      test: 'lt',
      to: literal(1),
      step: literal(1),
      schedule: 'serial',
      body: [...arrival, ...callee.body],
      at: caller.at,
    };
    const values = caller.forFunction(new Nest(once, []));
    const statements = new Statements(values);
    const code = statements.withLocals(callee.body, (one) => !params.includes(one));
    const [taken, results] = [params, callee.results].map((all) =>
      all.map(({ name }) => local(name)),
    );
    const definition: Definition = {
      kind: 'function',
      label: Object.assign(values.exit, { name: callee.name }),
      params: taken,
      results,
      body: [
        ...params.map((param, i) => declare(statements.typed(param), read(taken[i]))),
        ...code,
        ...results.map((result, i) => assign(result, read(values.variable(callee.results[i])))),
      ],
      at: caller.at,
    };
    this.definitions.push(definition);
    return { definition, values };
  }

  private invoke({ routine, args }: Call, caller: Values): void {
    const { whole } = routine as ResultOf;
    const { magnitudes } = caller;
    const given = args.map(
      (arg) => magnitudes.alternativesOf(arg) ?? [magnitudes.isSingle(arg) ? SINGLE : UNKNOWN],
    );
    if (args.some((arg) => magnitudes.isBoolean(arg, false) && !magnitudes.isBoolean(arg)))
      throw new Refusal(`an argument of \`${whole.name}\` may be a boolean or a number`, caller.at);
    const { definition, values } = getOrInsert(
      getOrInsert(this.instances, whole, () => new Map()),
      JSON.stringify(given.map((all) => all.map(keyOf))),
      () => this.instantiate(whole, given, caller),
    );
    // The caller takes every result for a single if an argument is one.
    const isMistaken = (result: Variable): boolean =>
      !values.magnitudes.isSingle(read(result)) && !values.magnitudes.isBoolean(read(result));
    caller.lostDigits ||=
      values.lostDigits || (given.flat().includes(SINGLE) && whole.results.some(isMistaken));
    caller.usesFloats ||= values.usesFloats;
    const passed = args.map((arg) =>
      magnitudes.isBoolean(arg)
        ? caller.condition(arg)
        : magnitudes.isText(arg)
          ? caller.text(arg)
          : caller.float(arg),
    );
    const results = definition.results.map(({ name }) => local(name));
    caller.emit(...results.map((result) => declare(result, BLANK)), {
      kind: 'invoke',
      callee: definition.label,
      args: passed,
      results,
      at: caller.at,
    });
    caller.lastCall = { whole, key: args.map(keyOf).join(), results, callee: values };
  }

  /** The assignments of one call's results follow each other, and share its `invoke`. */
  resultOf(call: Call, caller: Values): Expr {
    const {
      whole,
      results: [wanted],
    } = call.routine as ResultOf;
    const isMade =
      caller.lastCall?.whole === whole && caller.lastCall.key === call.args.map(keyOf).join();
    if (!isMade) this.invoke(call, caller);
    const { results, callee } = caller.lastCall!;
    const { magnitudes } = callee;
    if (
      magnitudes.isText(read(wanted)) ||
      magnitudes.isBoolean(read(wanted), false) !== (call.type === 'bool')
    )
      throw new Refusal(
        `\`${whole.name}\` gives back a boolean or a string that it was given`,
        caller.at,
      );
    return read(results[whole.results.indexOf(wanted)]);
  }
}
