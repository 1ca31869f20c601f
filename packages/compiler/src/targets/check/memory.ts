// Tells the probe of every access that could race, and of every write outside an array.
import type { Checked } from '@superstep/runtime';
import { isGlobalX, resolver, usageOf } from '../../analysis/usage';
import { bool, declare, int, lengthOf, load, read, variable } from '../../ir/build';
import type { ArrayVariable, Expr, Kernel, Stmt, Store } from '../../ir/nodes';
import {
  rewriteExpressions,
  rewriteStatements,
  visitExpressions,
  visitStatements,
} from '../../ir/walk';
import { plainAtomic } from '../legalise/atomics';
import { guardWrite, type Sites } from '../legalise/guards';
import { probe, tell } from './probes';

/** The arrays that are touched anywhere but at `globalIdx.x`. */
export function spreadArrays({ body }: Kernel): Set<ArrayVariable> {
  const resolve = resolver(body);
  const spread = new Set<ArrayVariable>();
  const note = (node: Expr | Stmt): unknown =>
    'index' in node && !isGlobalX(resolve(node.index)) && spread.add(node.array);
  visitStatements(body, note);
  visitExpressions(body, note);
  return spread;
}

/** Reads must have been checked. */
export function watchMemory(
  kernel: Kernel,
  sites: Sites,
  spread: Set<ArrayVariable>,
): { kernel: Kernel; arrays: Checked['arrays'] } {
  const { written } = usageOf(kernel);
  const watched = [...written].filter((array) => array.space !== 'private' && !array.fields);
  const numbers = new Map(watched.map((array, i) => [array, int(i)]));
  const siteOf = ({ at = kernel.at }: Expr | Stmt): Expr => sites.numberOf(at);

  const loaded = rewriteExpressions(kernel.body, (expr) =>
    expr.kind === 'load' && numbers.has(expr.array)
      ? { ...expr, index: probe('read', [numbers.get(expr.array)!, expr.index, siteOf(expr)]) }
      : expr,
  );
  const guarded = rewriteStatements(loaded, (stmt) =>
    stmt.kind === 'store' && stmt.guarded
      ? guardWrite(stmt, (index) => [
          tell('stray', [index, lengthOf(stmt.array), siteOf(stmt)], stmt.at),
        ])
      : stmt,
  );

  // Threads that write the same value do not race, so the probe sees the element before and after.
  function watchStore(stmt: Store): Stmt[] {
    const { array, at } = stmt;
    const [index, value, old] = [
      variable('index', 'i32'),
      variable('value', array.element),
      variable('old', array.element),
    ];
    const element = load(array, read(index));
    return [
      declare(index, stmt.index, at),
      declare(value, stmt.value, at),
      declare(old, element),
      { ...stmt, index: read(index), value: read(value) },
      tell('write', [
        numbers.get(array)!,
        read(index),
        siteOf(stmt),
        probe('differ', [read(old), element], 'bool'),
      ]),
    ];
  }

  const body = rewriteStatements(guarded, (stmt) => {
    if (stmt.kind === 'store' && numbers.has(stmt.array)) return watchStore(stmt);
    if (stmt.kind !== 'atomic') return stmt;
    const number = numbers.get(stmt.array);
    const writes = bool(stmt.op !== 'load');
    return [
      ...(number ? [tell('atomic', [number, stmt.index, siteOf(stmt), writes], stmt.at)] : []),
      ...plainAtomic(stmt),
    ];
  });

  const arrays = watched.map((array) => {
    const { name, owner } = array;
    if (array.space === 'shared') return { name };
    return {
      name,
      param: kernel.params.indexOf(owner ?? array),
      own: !spread.has(array) || undefined,
    };
  });
  return { kernel: { ...kernel, body }, arrays };
}
