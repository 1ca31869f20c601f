// What the routines for two words call, besides the primitives of load.ts. `$long` and `$double` make a
// value of a high and a low word. `$soft_x` calls the routine `soft_x`, where a helper would be copied in.
import { assign, op, read, variable } from '../../ir/build';
import type { Routine, Type } from '../../ir/nodes';
import { numeric } from '../../lower/builtins/intrinsics';
import type { Value } from '../../lower/values';

function joining(name: string, type: Type): Routine {
  const params = [variable('high', 'u32'), variable('low', 'u32')];
  const result = variable('result', type);
  const words = params.map((param) => read(param));
  const body = [assign(result, op('pair', words, type))];
  return { name, params, results: [result], exit: { name: 'exit' }, body };
}

const JOINS = new Map([
  ['$long', joining('long', 'u64')],
  ['$double', joining('double', 'f64')],
]);

export const joinsWords = (routine: Routine): boolean => JOINS.get(`$${routine.name}`) === routine;

export function softPrimitive(
  name: string,
  find: (name: string) => Routine | undefined,
): Value | undefined {
  const routine = name.startsWith('$soft_') ? find(name.slice(1)) : JOINS.get(name);
  if (!routine) return undefined;
  const [{ type }] = routine.results;
  const signature = numeric(routine.params.length, (args) => ({
    kind: 'call',
    type,
    routine,
    args,
  }));
  return { kind: 'intrinsic', name, signature };
}
