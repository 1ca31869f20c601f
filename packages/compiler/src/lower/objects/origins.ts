// Where the objects come from that a kernel stores in its arguments. A device holds no class where the type names
// none, so the launch needs this to know which class each comes back with.
//
//   out[0] = c ? all[0] : { x: 1 };        `out` both moves and makes objects
import type { Reporter } from '../../diagnostics/reporter';
import type { Stmt } from '../../ir/nodes';
import type { Boundary } from '../../ir/boundary';
import type { Holder } from '../../ir/objects';
import { visitStatements } from '../../ir/walk';
import { getOrInsert } from '../../maps';
import { checkCompared } from './identity';
import { noteUnknownMembers, type Spread } from './unknown-members';

export function noteOrigins(body: Stmt[], boundary: Boundary, reporter: Reporter): void {
  const records = [...boundary.inputs.values()].flatMap(({ record }) => record ?? []);
  const sources = new Map<Holder, Holder[]>();
  const spreads: Spread[] = [];
  visitStatements(body, (stmt) => {
    if (stmt.kind === 'object' && stmt.event === 'spread') spreads.push(stmt);
    if (stmt.kind === 'object' && stmt.event === 'copy')
      for (const [from, to] of stmt.pairs) getOrInsert(sources, to, () => []).push(from);
  });
  checkCompared(boundary, sources, reporter);
  noteUnknownMembers(boundary, records, sources, spreads);
  for (const record of records)
    for (const [target, { path, hasClass, isTuple }] of record.targets) {
      if (isTuple) continue;
      const { moves, makes } = record;
      const origins = new Set(sources.get(target));
      for (const origin of origins) {
        const { name, many, outlives, access, isNothing } = origin;
        for (const earlier of sources.get(origin) ?? []) origins.add(earlier);
        if (access)
          (boundary.stored ??= new Map()).set(`${hasClass} ${access}`, { name, access, hasClass });
        if (hasClass || isNothing) continue;
        // A parameter of a function that stays a call may be of either kind.
        if (outlives && !access) moves.add(path);
        if (!(many && outlives) && !sources.has(origin)) makes.add(path);
      }
    }
}
