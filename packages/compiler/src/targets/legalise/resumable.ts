// Lets a JavaScript closure pause and resume, as analysis/pauses.ts describes. WebAssembly has masks to
// save too, so its emitter does this itself.
//
//   let sum = 0;              let sum;
//   while (test) body;   =>   if (site === 0) sum = 0; else sum = kept[1];
//                             site = 0;
//                             while (test) {
//                               body;
//                               if ((fuel -= cost) < 0) { kept[0] = 1; kept[1] = sum; return; }
//                             }
import { FUEL, Pauses } from '../../analysis/pauses';
import {
  assign,
  block,
  declare,
  int,
  jump,
  load,
  op,
  plain,
  read,
  select,
  store,
  variable,
  when,
} from '../../ir/build';
import { functionsIn } from '../../ir/functions';
import type { ArrayVariable, Expr, Stmt, Type, Variable } from '../../ir/nodes';
import { declaredIn } from '../../ir/walk';
import type { Sequential } from '../../schedule/sequential';

/** The closure's last argument, as an array of each type. */
const KEPT = new Map<Type, ArrayVariable>();

function keptAs(element: Type): ArrayVariable {
  if (!KEPT.has(element))
    KEPT.set(element, { kind: 'array', name: 'kept', space: 'private', element });
  return KEPT.get(element)!;
}

export const isKept = (array: ArrayVariable): boolean => KEPT.get(array.element) === array;

/** -1, or 0 for a caller that cannot resume. As a mask, it leaves the loop one path round. */
export const BURNS = variable('burns', 'i32');

/** The closure's last argument holds the site, then its private arrays, then the variables that it saves. */
export function makeResumable(routine: Sequential): Sequential {
  const arrays = [...declaredIn(routine.body)].filter(({ kind }) => kind === 'array');
  const first = 1 + arrays.length;
  const pauses = new Pauses(routine.body);
  if (pauses.loops.size === 0) return routine;
  const [site, fuel] = [variable('resume_at', 'i32'), variable('fuel', 'i32')];
  const isAtMost = (last: number): Expr => op('le', [read(site), int(last)]);
  const isRunning = op('eq', [read(site), int(0)]);

  function inBody(body: Stmt[], outer: Variable[]): Stmt[] {
    const { steps, rest } = pauses.stepsOf(body);
    const saved = [...outer];
    const guarded = steps.flatMap(({ before, live, stmt }, i) => {
      const restore = live.map((one) =>
        assign(one, load(keptAs(one.type), int(first + saved.push(one) - 1))),
      );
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
      store(keptAs('i32'), int(0), int(pause.site)),
      ...saved.map((one, i) => store(keptAs(one.type), int(first + i), read(one))),
      jump(routine.exit),
    ];
    const burn = [
      assign(fuel, plain('sub', read(fuel), op('bitAnd', [int(pause.cost), read(BURNS)]))),
      when(op('lt', [read(fuel), int(0)]), leave),
    ];
    const arrive = assign(site, int(0));
    const isInnermost = pauses.lastSiteIn(stmt.body) === 0;
    return [
      isInnermost ? arrive : when(op('eq', [read(site), int(pause.site)]), [arrive]),
      {
        ...stmt,
        body: [
          ...Array.from({ length: pause.rounds - 1 }, () => block({ name: 'round' }, body)),
          ...body,
          ...burn,
        ],
      },
    ];
  }

  const start = [
    declare(fuel, int(FUEL)),
    declare(site, load(keptAs('i32'), int(0))),
    store(keptAs('i32'), int(0), int(0)),
  ];
  const rest = routine.body.filter(({ kind }) => kind !== 'function');
  const body = [...functionsIn(routine.body), ...start, ...inBody(rest, [])];
  return { ...routine, params: [...routine.params, BURNS, ...arrays, ...KEPT.values()], body };
}
