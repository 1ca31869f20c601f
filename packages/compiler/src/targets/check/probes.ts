// Calls of the `check` device's probe, which runtime/src/backends/check/probe.ts provides.
import { variable } from '../../ir/build';
import type { Expr, Span, Stmt, Type } from '../../ir/nodes';

export function probe(name: string, args: Expr[], type: Type = 'i32'): Expr {
  const params = args.map((arg) => variable('', arg.type));
  return {
    kind: 'call',
    type,
    args,
    routine: { name, params, results: [], body: [], exit: { name }, probe: true },
  };
}

export const tell = (name: string, args: Expr[], at?: Span): Stmt => ({
  kind: 'evaluate',
  args: [probe(name, args)],
  at,
});
