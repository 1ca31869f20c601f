// Gives a function one copy for each list of kinds that it is called with, so that an index and a
// fraction may go through one helper and each keep its kind.
import { duplicate, functionsIn } from '../../ir/functions';
import type { Definition, Invoke, Kernel, Label, Stmt, Variable } from '../../ir/nodes';
import { rewriteStatements, valuesBySlot, visitStatements, type Slot } from '../../ir/walk';
import { getOrInsert } from '../../maps';
import { Inference } from './infer';
import type { Kind } from './kinds';

interface Instance {
  callee: Definition;
  kinds: Inference;
  /** Its copy, once a call needs one. */
  label?: Label;
}

/** `parameters` has the kinds of the kernel's `number` parameters. */
export function instantiate(kernel: Kernel, parameters: ReadonlyMap<Variable, Kind>): Kernel {
  const functions = new Map(
    functionsIn(kernel.body).map((callee) => [
      callee.label,
      { callee, instances: new Map<string, Instance>() },
    ]),
  );
  if (functions.size === 0) return kernel;
  const tables = kernel.body.filter((stmt) => stmt.kind === 'allocate' && stmt.values);
  const tabled = valuesBySlot(tables);
  const copies: Stmt[] = [];

  function instanceFor(call: Invoke, caller: Inference): Instance {
    const { callee, instances } = functions.get(call.callee)!;
    const given = call.args.map((arg) => caller.of(arg));
    const key = given.join();
    return getOrInsert(instances, key, () => {
      const own = callee.params.map((param, i): [Variable, Kind] => [param, given[i]]);
      return { callee, kinds: infer(callee.body, new Map([...parameters, ...own])) };
    });
  }

  function infer(body: Stmt[], known: ReadonlyMap<Variable, Kind>): Inference {
    const returned = new Map<Slot, (kinds: Inference) => Kind>();
    visitStatements(body, (call) => {
      if (call.kind !== 'invoke') return;
      call.results.forEach((result, i) =>
        returned.set(result, (caller) => {
          const { callee, kinds } = instanceFor(call, caller);
          return kinds.ofSlot(callee.results[i]);
        }),
      );
    });
    return new Inference(new Map([...tabled, ...valuesBySlot(body)]), known, returned);
  }

  const redirect = (body: Stmt[], caller: Inference): Stmt[] =>
    rewriteStatements(body, (call) => {
      if (call.kind !== 'invoke') return call;
      const instance = instanceFor(call, caller);
      if (!instance.label) {
        const { callee, kinds } = instance;
        const [copy] = duplicate([
          { ...callee, body: redirect(callee.body, kinds) },
        ]) as Definition[];
        copies.push(copy);
        instance.label = copy.label;
      }
      return { ...call, callee: instance.label };
    });

  const rest = kernel.body.filter((stmt) => stmt.kind !== 'function' && !tables.includes(stmt));
  const body = redirect(rest, infer(rest, parameters));
  return { ...kernel, body: [...tables, ...copies, ...body] };
}
