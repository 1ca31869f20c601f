// Lets a routine pause and resume, as analysis/pauses.ts describes.
//
//   let sum = 0;              let sum;
//   while (test) body;   =>   if (site === 0) sum = 0; else sum = kept[1];
//                             site = 0;
//                             while (test) {
//                               body;
//                               if ((fuel -= cost) < 0) { kept[0] = 1; kept[1] = sum; return; }
//                             }
import { Pauses } from '../../analysis/pauses';
import {
  assign,
  block,
  declare,
  int,
  jump,
  load,
  op,
  read,
  select,
  store,
  when,
} from '../../ir/build';
import { functionsIn } from '../../ir/functions';
import type { ArrayVariable, Expr, Routine, Stmt, Variable } from '../../ir/nodes';

/** How a target keeps a routine's state between two calls. */
export interface Suspension {
  /** The site to go down to, or 0. */
  site: Variable;
  /** Takes from the fuel, and tests whether it has run out. */
  burn(cost: number): [Stmt, Expr];
  /** Where a variable is saved. No two that are saved together have one position. */
  place(saved: Variable, position: number): [ArrayVariable, index: Expr];
  /** Tells the caller where it paused. */
  report(site: number): Stmt;
  /** The statements that start a call. They are asked for last. */
  start(): Stmt[];
}

/** Undefined if it has no loop that may take long. */
export function resumableBody(routine: Routine, suspension: Suspension): Stmt[] | undefined {
  const pauses = new Pauses(routine.body);
  if (pauses.loops.size === 0) return undefined;
  const { site, place } = suspension;
  const isAtMost = (last: number): Expr => op('le', [read(site), int(last)]);
  const isRunning = op('eq', [read(site), int(0)]);

  function inBody(body: Stmt[], outer: Variable[]): Stmt[] {
    const { steps, rest } = pauses.stepsOf(body);
    const saved = [...outer];
    const guarded = steps.flatMap(({ before, live, stmt }, i) => {
      const restore = live.map((one) => assign(one, load(...place(one, saved.push(one) - 1))));
      const run = before.flatMap((one) => {
        if (one.kind !== 'declare' || !live.includes(one.variable)) return [one];
        return one.value ? [assign(one.variable, one.value, one.at)] : [];
      });
      const inner = inStatement(stmt, saved);
      return [
        ...live.map((one) => declare(one)),
        ...(before.length > 0 ? [when(isRunning, run, restore)] : []),
        ...(i + 1 < steps.length ? [when(isAtMost(pauses.lastSiteIn([stmt])), inner)] : inner),
      ];
    });
    return [...guarded, ...rest];
  }

  function inStatement(stmt: Stmt, saved: Variable[]): Stmt[] {
    if (stmt.kind === 'block') return [{ ...stmt, body: inBody(stmt.body, saved) }];
    if (stmt.kind === 'if') {
      const test = select(isRunning, stmt.test, isAtMost(pauses.lastSiteIn(stmt.then)));
      const [then, otherwise] = [stmt.then, stmt.otherwise].map((arm) => inBody(arm, saved));
      return [{ ...stmt, test, then, otherwise }];
    }
    if (stmt.kind !== 'loop') return [stmt];
    const body = inBody(stmt.body, saved);
    const pause = pauses.loops.get(stmt);
    if (!pause) return [{ ...stmt, body }];
    const leave = [
      suspension.report(pause.site),
      ...saved.map((one, i) => store(...place(one, i), read(one))),
      jump(routine.exit),
    ];
    const [burn, isSpent] = suspension.burn(pause.cost);
    const arrive = assign(site, int(0));
    const isInnermost = pauses.lastSiteIn(stmt.body) === 0;
    return [
      isInnermost ? arrive : when(op('eq', [read(site), int(pause.site)]), [arrive]),
      {
        ...stmt,
        body: [
          ...Array.from({ length: pause.rounds - 1 }, () => block({ name: 'round' }, body)),
          ...body,
          burn,
          when(isSpent, leave),
        ],
      },
    ];
  }

  const body = inBody(
    routine.body.filter(({ kind }) => kind !== 'function'),
    [],
  );
  return [...functionsIn(routine.body), ...suspension.start(), ...body];
}
