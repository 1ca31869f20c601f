// Lets a routine pause and resume, as analysis/pauses.ts describes.
//
//   let sum = 0;              let sum;
//   while (test) body;   =>   if (site === 0) sum = 0; else sum = kept[1];
//                             site = 0;
//                             while (test) {
//                               body;
//                               if ((fuel -= cost) < 0) { kept[0] = 1; kept[1] = sum; return; }
//                             }
//
// A function is given its site and the fuel, and gives both back. Its caller saves that site with its own variables.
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
  variable,
  when,
} from '../../ir/build';
import { functionsByLabel, functionsIn } from '../../ir/functions';
import type {
  ArrayVariable,
  Definition,
  Expr,
  Invoke,
  Label,
  Routine,
  Stmt,
  Variable,
} from '../../ir/nodes';
import { assignedIn, rewriteStatements } from '../../ir/walk';

/** Where a routine or a function keeps its state while it runs. */
interface Frame {
  /** The site to go down to, or 0. */
  site: Variable;
  fuel: Variable;
  /** Tells the caller where it paused. */
  report(site: number): Stmt;
}

/** How a target keeps a routine's state between two calls. */
export interface Suspension extends Frame {
  /** Takes from the fuel, and tests whether it has run out. */
  burn(fuel: Variable, cost: number): [Stmt, Expr];
  /** Where a variable is saved. No two that are saved together have one position. */
  place(saved: Variable, position: number): [ArrayVariable, index: Expr];
  /** The statements that start a call. They are asked for last. */
  start(): Stmt[];
}

/** A call is made again to resume it, so it must not read its arguments from memory. */
function withArgumentsKept(stmt: Invoke, { params }: Definition): Stmt[] {
  const kept: Stmt[] = [];
  const args = stmt.args.map((arg, i) => {
    if (arg.kind === 'read' || arg.kind === 'const') return arg;
    const holder = { ...params[i] };
    kept.push(declare(holder, arg));
    return read(holder);
  });
  return [...kept, { ...stmt, args }];
}

class Resumer {
  /** No function calls itself, so each has positions of its own. This is the first that is free. */
  private free = 0;
  private first = 0;
  private frame!: Frame & { exit: Label };

  constructor(
    private readonly pauses: Pauses,
    private readonly suspension: Suspension,
  ) {}

  private place(saved: Variable, position: number): [ArrayVariable, Expr] {
    this.free = Math.max(this.free, this.first + position + 1);
    return this.suspension.place(saved, this.first + position);
  }

  private restore(saved: Variable, position: number): Stmt {
    return assign(saved, load(...this.place(saved, position)));
  }

  private siteIs(test: 'eq' | 'ne' | 'le', site: number): Expr {
    return op(test, [read(this.frame.site), int(site)]);
  }

  private pause(site: number, saved: Variable[]): Stmt[] {
    return [
      this.frame.report(site),
      ...saved.map((one, i) => store(...this.place(one, i), read(one))),
      jump(this.frame.exit),
    ];
  }

  /** `outer` are the variables that it changes and does not declare. */
  routine(frame: Frame & { exit: Label }, body: Stmt[], outer: Variable[] = []): Stmt[] {
    [this.frame, this.first] = [frame, this.free];
    const restore = outer.map((one, i) => this.restore(one, i));
    return [
      ...(outer.length > 0 ? [when(this.siteIs('ne', 0), restore)] : []),
      ...this.body(body, outer),
    ];
  }

  function(stmt: Definition): Definition {
    if (!this.pauses.functions.has(stmt.label)) return stmt;
    const { type } = this.suspension.fuel;
    const [resumeAt, site, paused] = ['resume_at', 'site', 'paused'].map((name) =>
      variable(name, 'i32'),
    );
    const [given, fuel] = [variable('given', type), variable('fuel', type)];
    const assigned = assignedIn(stmt.body);
    const body = this.routine(
      { site, fuel, exit: stmt.label, report: (at) => assign(paused, int(at)) },
      stmt.body,
      [...stmt.params, ...stmt.results].filter((one) => assigned.has(one)),
    );
    return {
      ...stmt,
      params: [...stmt.params, resumeAt, given],
      results: [...stmt.results, paused, fuel],
      body: [
        declare(site, read(resumeAt)),
        assign(fuel, read(given)),
        assign(paused, int(0)),
        ...body,
      ],
    };
  }

  private body(body: Stmt[], outer: Variable[]): Stmt[] {
    const { steps, rest } = this.pauses.stepsOf(body);
    const saved = [...outer];
    const guarded = steps.flatMap(({ before, live, stmt }, i) => {
      const restore = live.map((one) => this.restore(one, saved.push(one) - 1));
      const run = before.flatMap((one) => {
        if (one.kind !== 'declare' || !live.includes(one.variable)) return [one];
        return one.value ? [assign(one.variable, one.value, one.at)] : [];
      });
      const inner = this.statement(stmt, saved);
      return [
        ...live.map((one) => declare(one)),
        ...(before.length > 0 ? [when(this.siteIs('eq', 0), run, restore)] : []),
        ...(i + 1 < steps.length
          ? [when(this.siteIs('le', this.pauses.lastSiteIn([stmt])), inner)]
          : inner),
      ];
    });
    return [...guarded, ...rest];
  }

  private call(stmt: Invoke, saved: Variable[]): Stmt[] {
    const { site, fuel } = this.frame;
    const [inner, paused, left] = [
      variable('inner', 'i32'),
      variable('paused', 'i32'),
      variable('left', fuel.type),
    ];
    return [
      declare(inner, int(0)),
      declare(paused, int(0)),
      declare(left, read(fuel)),
      when(this.siteIs('ne', 0), [this.restore(inner, saved.length), assign(site, int(0))]),
      {
        ...stmt,
        args: [...stmt.args, read(inner), read(fuel)],
        results: [...stmt.results, paused, left],
      },
      assign(fuel, read(left)),
      when(
        op('ne', [read(paused), int(0)]),
        this.pause(this.pauses.calls.get(stmt)!, [...saved, paused]),
      ),
    ];
  }

  private statement(stmt: Stmt, saved: Variable[]): Stmt[] {
    const { pauses, frame } = this;
    if (stmt.kind === 'invoke') return this.call(stmt, saved);
    if (stmt.kind === 'block') return [{ ...stmt, body: this.body(stmt.body, saved) }];
    if (stmt.kind === 'if') {
      const test = select(
        this.siteIs('eq', 0),
        stmt.test,
        this.siteIs('le', pauses.lastSiteIn(stmt.then)),
      );
      const [then, otherwise] = [stmt.then, stmt.otherwise].map((arm) => this.body(arm, saved));
      return [{ ...stmt, test, then, otherwise }];
    }
    if (stmt.kind !== 'loop') return [stmt];
    const body = this.body(stmt.body, saved);
    const pause = pauses.loops.get(stmt);
    if (!pause) return [{ ...stmt, body }];
    const [burn, isSpent] = this.suspension.burn(frame.fuel, pause.cost);
    const arrive = assign(frame.site, int(0));
    const isInnermost = pauses.lastSiteIn(stmt.body) === 0;
    return [
      isInnermost ? arrive : when(this.siteIs('eq', pause.site), [arrive]),
      {
        ...stmt,
        body: [
          ...Array.from({ length: pause.rounds - 1 }, () => block({ name: 'round' }, body)),
          ...body,
          burn,
          when(isSpent, this.pause(pause.site, saved)),
        ],
      },
    ];
  }
}

/** Undefined if it has no loop that may take long. */
export function resumableBody(routine: Routine, suspension: Suspension): Stmt[] | undefined {
  let [{ body }, pauses] = [routine, new Pauses(routine.body)];
  if (pauses.loops.size === 0) return undefined;
  if (pauses.calls.size > 0) {
    const callees = functionsByLabel(body);
    body = rewriteStatements(body, (stmt) =>
      stmt.kind === 'invoke' && pauses.functions.has(stmt.callee)
        ? withArgumentsKept(stmt, callees.get(stmt.callee)!)
        : stmt,
    );
    pauses = new Pauses(body);
  }
  const resumer = new Resumer(pauses, suspension);
  const functions = functionsIn(body).map((callee) => resumer.function(callee));
  const rest = resumer.routine(
    { ...suspension, exit: routine.exit },
    body.filter(({ kind }) => kind !== 'function'),
  );
  return [...functions, ...suspension.start(), ...rest];
}
