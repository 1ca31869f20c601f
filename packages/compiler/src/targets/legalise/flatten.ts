// Lays a long chain of branches side by side. WGSL limits nesting to 127 levels, and lavapipe gives
// wrong results past 80.
//
//   if a { A } else {              chain: block {
//     if b { B } else {      =>      if a { A; leave chain }
//       ...                          if b { B; leave chain }
//     }                              ...
//   }                              }
import { assign, block, bool, declare, jump, not, read, variable, when } from '../../ir/build';
import type { Expr, If, Kernel, Routine, Stmt } from '../../ir/nodes';
import { escapes, mapBodies, mayComplete, rewriteStatements, someExpression } from '../../ir/walk';
import { getOrInsert } from '../../maps';
import { branchOnSelects } from './structure';

const MAX_LINKS = 16;

export function flattenChains(kernel: Kernel): Kernel {
  const lengths = new Map<Expr | Stmt, number>();
  /** How many branches there are, each at the end of an arm of the last. */
  function lengthOf(node?: Expr | Stmt): number {
    const arms =
      node?.kind === 'if'
        ? [node.then.at(-1), node.otherwise.at(-1)]
        : node?.kind === 'op' && node.op === 'select'
          ? node.args.slice(1)
          : undefined;
    if (!arms) return 0;
    return getOrInsert(lengths, node, () => 1 + Math.max(...arms.map(lengthOf)));
  }

  function flatten(given: Stmt): Stmt {
    if (lengthOf(given) <= MAX_LINKS) return mapBodies(given, (body) => body.map(flatten));
    const [end, body] = [{ name: 'chain' }, [] as Stmt[]];
    let link: Stmt | undefined = given;
    while (link?.kind === 'if' && lengthOf(link) > 1) {
      const { test, then, otherwise, at }: If = link;
      const goesOnIfTrue: boolean = lengthOf(then.at(-1)) > lengthOf(otherwise.at(-1));
      const [ends, goesOn]: Stmt[][] = goesOnIfTrue ? [otherwise, then] : [then, otherwise];
      const leaving = mayComplete(ends) ? [...ends, jump(end)] : ends;
      body.push(when(goesOnIfTrue ? not(test) : test, leaving, [], at), ...goesOn.slice(0, -1));
      link = goesOn.at(-1);
    }
    return block(end, [...body, link!].map(flatten), given.at);
  }

  const isLong = (expr: Expr): boolean => lengthOf(expr) > MAX_LINKS;
  const branched = someExpression(kernel.body, isLong) ? branchOnSelects(kernel, isLong) : kernel;
  return { ...kernel, body: branched.body.map(flatten) };
}

/** A few statements in a block of their own, and one jump after it for each place that they go to. */
function grouped(statements: Stmt[]): Stmt[] {
  const [end, leaving] = [{ name: 'group' }, escapes(statements)];
  const flags = new Map(
    [...leaving].map(({ label }) => [label, variable(`leaving_${label.name}`, 'bool')]),
  );
  const outside: Stmt[] = [...flags.values()].map((flag) => declare(flag, bool(false)));
  const inside = statements.flatMap((stmt): Stmt[] => {
    if (stmt.kind !== 'declare' && stmt.kind !== 'allocate') return [stmt];
    outside.push(stmt.kind === 'declare' ? declare(stmt.variable) : stmt);
    return stmt.kind === 'declare' && stmt.value
      ? [assign(stmt.variable, stmt.value, stmt.at)]
      : [];
  });
  const body = rewriteStatements(inside, (stmt) =>
    stmt.kind === 'jump' && leaving.has(stmt)
      ? [assign(flags.get(stmt.label)!, bool(true)), jump(end)]
      : stmt,
  );
  return [
    ...outside,
    block(end, body),
    ...[...flags].map(([label, flag]) => when(read(flag), [jump(label)])),
  ];
}

function withFewExits(body: Stmt[]): Stmt[] {
  const exits = [...body.keys()].filter((i) => escapes([body[i]]).size > 0);
  if (exits.length <= MAX_LINKS) return body;
  const starts = exits.filter((_, i) => i % MAX_LINKS === 0);
  const ends = [...starts.slice(1), exits.at(-1)! + 1];
  const groups = starts.flatMap((start, i) => grouped(body.slice(start, ends[i])));
  const shorter = [...body.slice(0, starts[0]), ...groups, ...body.slice(ends.at(-1))];
  return groups.filter(({ kind }) => kind === 'if').length < exits.length
    ? withFewExits(shorter)
    : body;
}

/** Mesa nests whatever follows a jump in an `else`, so a list with many jumps is cut into groups. */
export function groupExits<Grouped extends Routine>(routine: Grouped): Grouped {
  const run = (body: Stmt[]): Stmt[] => {
    const inner = body.map((stmt) => mapBodies(stmt, run));
    return inner.length > MAX_LINKS ? withFewExits(inner) : inner;
  };
  return { ...routine, body: run(routine.body) };
}
