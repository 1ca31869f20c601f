// Functions that stay calls. Each is specialised once for a signature, apart from any caller.
//
//   function push(p, k) { p.x += k; return p.x > 1; }
//   if (push(q, dt)) …            function push(p_x, k) -> (result, p_x) { … }
//                                 result, changed = call push(q_x, dt); q_x = changed
import { assign, BLANK, declare, read, variable } from '../../ir/build';
import type { Definition, Expr, Label, Span, Stmt, Variable } from '../../ir/nodes';
import type { Holder } from '../../ir/objects';
import { loadedIn, slotsOf } from '../../ir/uses';
import { assignedIn, mentionedIn, visitStatements } from '../../ir/walk';
import type { Invocation, Lowering } from '../context';
import { finishBody } from '../finish';
import { MAX_CONSTANT_INSTANCES, staysCall } from '../inlining';
import { valueIn } from '../objects/cells';
import { writesToHost } from '../region/calls';
import type { Value } from '../values';
import { Inputs } from './inputs';
import { accessesIn, putTogether, replay, takeApart, type Access, type Returned } from './outputs';
import type * as js from '../../ir/dynamic';

/** What a call needs to know of its function. Positions are those of `Inputs`. */
interface Instance {
  definition: Definition;
  returned: Returned;
  /** Its variable for each number passed, and its holder for each object. */
  variables: Variable[];
  holders: Holder[];
  /** The positions of the numbers that it takes, and of those that it changes and gives back last. */
  taken: number[];
  changed: number[];
  accesses: Access[];
}

/** Undefined if the call must be inlined. Any error is then found again, in its place. */
function specialiseApart(cx: Lowering, inputs: Inputs): Instance | undefined {
  const { callee, at } = inputs.call;
  const variables = inputs.numbers.map(({ own }) => own);
  for (const { given, own } of inputs.numbers) {
    if (given.kind === 'variable' && !cx.fixed.has(given)) continue;
    cx.fixed.set(own, undefined);
    cx.parameters.add(own);
  }
  const [values, objects]: [Expr[], Holder[]] = [[], []];
  const returned = takeApart(cx, cx.inline(inputs.call), values, objects, at);
  const accesses = accessesIn(cx.statements, objects);
  if (returned === undefined || !accesses || cx.decisions.concernsCaller) return undefined;
  if (!staysCall(cx.setting.inlining!, cx.statements, cx.size)) return undefined;

  const assigned = assignedIn(cx.statements);
  const changed = variables.flatMap((own, i) => (assigned.has(own) ? i : []));
  const results = [...values, ...changed.map((i) => read(variables[i], at))].map((value) => {
    const result = {
      ...variable(value.kind === 'read' ? value.variable.name : 'result', 'any'),
      at,
    };
    cx.emit(assign(result, value, at));
    return result;
  });
  if (cx.setting.region && (results.length === 0 || writesToHost(cx.statements))) return undefined;
  const used = mentionedIn(cx.statements);
  // A loop's array is reached through the variable that holds it.
  for (const { source } of loadedIn(cx.statements))
    slotsOf(source!).forEach((slot) => used.add(slot));
  const taken = variables.flatMap((own, i) => (used.has(own) ? i : []));
  const params = taken.map((i) => ({ ...variables[i], annotation: undefined }));
  const label = { name: callee.name };
  const body = finishBody(cx, {
    body: [
      ...taken.map((i, position) => declare(variables[i], read(params[position]), at)),
      ...cx.statements,
    ],
    exit: label,
    at,
  });
  const definition: Definition = {
    kind: 'function',
    label,
    params,
    results,
    body,
    at: callee.function.at,
  };
  const holders = inputs.objects.map(({ own }) => own);
  return { definition, returned, variables, holders, taken, changed, accesses };
}

function invoke(cx: Lowering, instance: Instance, inputs: Inputs): Value {
  const { definition, variables, taken, changed } = instance;
  const { at } = inputs.call;
  const given = inputs.numbers.map((passed) => passed.given);
  // A parameter's type may declare a member wider than the caller has.
  given.forEach(
    (one, i) => one.kind === 'variable' && (one.annotation ??= variables[i].annotation),
  );
  const results = definition.results.map(({ name }) => ({ ...variable(name, 'any'), at }));
  const args = taken.map((i) => valueIn(given[i], at) as Expr);
  replay(cx, instance.accesses, instance.holders, inputs);
  cx.emit(...results.map((result) => declare(result, BLANK, at)), {
    kind: 'invoke',
    callee: definition.label,
    args,
    results,
    at,
  });
  // Recursion saves and restores variables, and nothing may assign a call's results.
  const isStacked = cx.calls.some(({ recursion }) => recursion);
  if (!isStacked) for (const result of results) cx.fixed.set(result, undefined);
  const values = results.map((result) => cx.keep(read(result, at), result.name));
  const first = values.length - changed.length;
  changed.forEach((position, i) =>
    cx.emit(assign(given[position] as Variable, values[first + i], at)),
  );
  return putTogether(cx, instance.returned, values, at);
}

/** The functions of one kernel. */
export class Functions {
  /** By signature, callees first. Undefined for those that are inlined. */
  private readonly instances = new Map<string, Instance | undefined>();
  private readonly withConstants = new Map<js.Func, number>();

  /** `inlined` are the places of functions that may not stay calls. */
  constructor(private readonly inlined?: ReadonlySet<Span | undefined>) {}

  private inputsOf(call: Invocation): Inputs {
    const exact = new Inputs(call, true);
    if (!exact.hasConstants || !exact.canCross || this.instances.has(exact.signature)) return exact;
    const count = this.withConstants.get(call.callee.function) ?? 0;
    this.withConstants.set(call.callee.function, count + 1);
    return count < MAX_CONSTANT_INSTANCES ? exact : new Inputs(call, false);
  }

  private instantiate(caller: Lowering, call: Invocation, inputs: Inputs): Instance | undefined {
    const { outside } = caller;
    const { nodes } = outside;
    const reporter = caller.reporter.fork();
    const cx = caller.fork({ ...caller.setting, reporter, caller });
    const made = reporter.recover(
      () => cx.settle(call.at, () => specialiseApart(cx, inputs)),
      undefined,
    );
    caller.wholeBlocks ||= cx.wholeBlocks;
    if (made && reporter.count === 0) return made;
    // Its nodes are counted when it is inlined.
    outside.nodes = nodes;
    return undefined;
  }

  /** Emits a call, and gives its value. Undefined if the function should be inlined instead. */
  call(cx: Lowering, call: Invocation): Value | undefined {
    if (this.inlined?.has(call.callee.function.at)) return undefined;
    const inputs = cx.reporter.fork().recover(() => this.inputsOf(call), undefined);
    if (!inputs?.canCross) return undefined;
    const { signature } = inputs;
    if (!this.instances.has(signature))
      this.instances.set(signature, this.instantiate(cx, call, inputs));
    const instance = this.instances.get(signature);
    return instance && invoke(cx, instance, inputs);
  }

  /** Those that a body reaches, callees first. */
  calledBy(body: Stmt[]): Definition[] {
    const called = new Set<Label>();
    const note = (statements: Stmt[]): true => {
      visitStatements(statements, (stmt) => stmt.kind === 'invoke' && called.add(stmt.callee));
      return true;
    };
    note(body);
    return [...this.instances.values()]
      .flatMap((instance) => instance?.definition ?? [])
      .reverse()
      .filter((definition) => called.has(definition.label) && note(definition.body))
      .reverse();
  }
}
