// The functions that a loop's kernel calls. Each is rewritten as a nest of one iteration is, once for
// each list of kinds of argument.
import { isBigint } from '../../analysis/bigints';
import { Nest } from '../../analysis/dependence/nest';
import { Refusal } from '../../diagnostics/refusal';
import { assign, BLANK, declare, read, when } from '../../ir/build';
import { literal, local } from '../../ir/formulas';
import { keyOf, UNKNOWN, type ResultOf } from '../../ir/host';
import type { Call, Definition, Expr, For, Load, Routine, Stmt, Variable } from '../../ir/nodes';
import { mapExpressions, rewriteStatements } from '../../ir/walk';
import { getOrInsert } from '../../maps';
import { Statements } from './statements';
import type { Values } from './values';

interface Instance {
  /** It reads the caller's arrays in place of its own. */
  body: Stmt[];
  values: Values;
  definition?: Definition;
}

export class Functions {
  /** Callees first. */
  readonly definitions: Definition[] = [];
  private readonly instances = new Map<Routine, Map<string, Instance>>();

  private instanceFor({ routine, args }: Call, caller: Values): Instance {
    const { whole } = routine as ResultOf;
    const given = whole.params.map((param, i) =>
      param.kind === 'array' ? [args[i]] : (caller.families.alternativesOf(args[i]) ?? [UNKNOWN]),
    );
    const instances = getOrInsert(this.instances, whole, () => new Map());
    return getOrInsert(instances, JSON.stringify(given.map((all) => all.map(keyOf))), () => {
      const passed = (part: Expr): Expr => {
        const position = part.kind === 'load' ? whole.params.indexOf(part.array) : -1;
        const inner = 'args' in part ? { ...part, args: part.args.map(passed) } : part;
        if (inner.kind !== 'load') return inner;
        const array = position < 0 ? inner.array : (args[position] as Load).array;
        return { ...inner, array, index: passed(inner.index) };
      };
      const body = rewriteStatements(whole.body, (stmt) => mapExpressions(stmt, passed));
      const once: For = {
        kind: 'for',
        label: whole.exit,
        counter: local('once'),
        from: literal(0),
        test: 'lt',
        to: literal(1),
        step: literal(1),
        schedule: 'serial',
        body: [
          ...whole.params.flatMap((param, i) =>
            param.kind === 'array' ? [] : given[i].map((value) => assign(param, value)),
          ),
          // The host tests the range of no read in here.
          when(UNKNOWN, body),
        ],
        at: caller.nest.root.at,
      };
      return { body, values: caller.forFunction(new Nest(once, [])) };
    });
  }

  private define(
    { name, params: all, results: own }: Routine,
    { body, values }: Instance,
  ): Definition {
    const params = all.filter((param) => param.kind === 'variable');
    const statements = new Statements(values);
    const code = statements.withLocals(body, (one) => !params.includes(one), own);
    const [taken, results] = [params, own].map((list) => list.map((one) => local(one.name)));
    const definition: Definition = {
      kind: 'function',
      label: Object.assign(values.exit, { name }),
      params: taken,
      results,
      body: [
        ...params.map((param, i) => declare(values.variable(param), read(taken[i]))),
        ...code,
        ...results.map((result, i) => assign(result, read(values.variable(own[i])))),
      ],
      at: values.nest.root.at,
    };
    this.definitions.push(definition);
    return definition;
  }

  private invoke(call: Call, caller: Values): Variable[] {
    const { whole } = call.routine as ResultOf;
    const { families, at } = caller;
    const isMixed = (arg: Expr): boolean =>
      isBigint(arg) || families.mayBeBoolean(arg) !== families.isBoolean(arg);
    if (call.args.some(isMixed))
      throw new Refusal(
        [
          `it gives \`${whole.name}\` a value that may or may not be a number`,
          'Turn it into a number, as in `x ? 1 : 0`.',
        ],
        at,
      );
    const instance = this.instanceFor(call, caller);
    const { label, results: own } = (instance.definition ??= this.define(whole, instance));
    const args = whole.params.flatMap((param, i) =>
      param.kind === 'array' ? [] : caller.value(call.args[i]),
    );
    const results = own.map(({ name }) => local(name));
    caller.emit(...results.map((result) => declare(result, BLANK)), {
      kind: 'invoke',
      callee: label,
      args,
      results,
      at,
    });
    return results;
  }

  /** The assignments of one call's results follow each other, and share its `invoke`. */
  resultOf(call: Call, caller: Values): Expr {
    const {
      whole,
      results: [wanted],
    } = call.routine as ResultOf;
    const key = call.args.map(keyOf).join();
    if (caller.lastCall?.whole !== whole || caller.lastCall.key !== key)
      caller.lastCall = {
        whole,
        key,
        results: this.invoke(call, caller),
      };
    return read(caller.lastCall.results[whole.results.indexOf(wanted)]);
  }
}
