// Specialises the statements of the dynamic IR.
import { problem } from '../../diagnostics/reporter';
import { assign, BLANK, block, constant, fail, isOp, jump, when } from '../../ir/build';
import type * as js from '../../ir/dynamic';
import type { Label, Span, Stmt } from '../../ir/nodes';
import { mayComplete } from '../../ir/walk';
import { barrier } from '../builtins/intrinsics';
import { resolved } from '../captures';
import { isRecoverable, type Lowering } from '../context';
import { noteLimit } from '../lists/bounds';
import { MOST_UNROLLED } from '../lists/primitives';
import { namesIn } from '../objects/elements';
import { addMember } from '../objects/records';
import { addMembers } from '../objects/spreads';
import { isHostValue } from '../region/host-values';
import { spreadOfHost } from '../region/spreads';
import { settled } from '../scalars';
import { describe, isView, NEVER, VOID, type Cell, type RecordValue, type Value } from '../values';
import { assignTarget, locate } from './assignments';
import { bindName } from './bindings';
import { memberName, movedValue, scalarOf, valueOf } from './expressions';
import { perform } from './operations';
import { specialiseSwitch } from './switch';
import { hold } from './temporaries';

function define(cx: Lowering, { result, value: operation, type, variable, at }: js.Define): void {
  const value = resolved(cx, perform(cx, operation), type, at);
  if (result) hold(cx, result, variable ? settled(cx, value, variable) : value);
}

function fill(cx: Lowering, stmt: js.Stmt & { kind: 'init' | 'extend' }): void {
  const record = valueOf(cx, stmt.object) as RecordValue;
  if (stmt.kind === 'init')
    return addMember(
      cx,
      record,
      memberName(cx, stmt.name),
      movedValue(cx, stmt.value),
      stmt.object.at,
    );
  const given = valueOf(cx, stmt.source);
  if (given.kind === 'never' || (given.kind === 'void' && !given.absent)) return undefined;
  const source = isHostValue(cx, given) ? spreadOfHost(cx, given, stmt.source.at) : given;
  if (
    source.kind !== 'record' ||
    isView(source) ||
    source.brands?.some(({ kind }) => kind === 'link')
  )
    throw problem(
      'type-mismatch',
      stmt.at,
      'an object that is not linked to others',
      describe(source),
    );
  return addMembers(cx, record, source, stmt.at);
}

function branch(
  cx: Lowering,
  { test: written, then, otherwise, at }: js.Stmt & { kind: 'if' },
): void {
  const test = scalarOf(cx, written);
  if (isOp(test, 'not') && cx.statements.length === 0 && cx.loops.at(-1) === cx.open.length - 1)
    noteLimit(cx, test.args[0]);
  if (test.kind !== 'const')
    return cx.emit(when(test, nested(cx, then), nested(cx, otherwise), at));
  cx.unreachable(() => cx.run(test.value ? otherwise : then));
  return cx.run(test.value ? then : otherwise);
}

const nested = (cx: Lowering, body: js.Stmt[]): Stmt[] => cx.aside(() => cx.run(body))[0];

function ownLabel(cx: Lowering, written: Label): Label {
  const label = { ...written };
  cx.frame.labels.set(written, label);
  return label;
}

/** Whether `for...of` goes through a list at build time: one of names or of functions, or a short one in the library. */
export function isUnrolled(cx: Lowering, list: Value, at: Span): boolean {
  if (list.kind !== 'record' || !list.tuple || list.members.size > MOST_UNROLLED) return false;
  const isCode = (cell: Cell): boolean =>
    cell.kind === 'function' ||
    cell.kind === 'intrinsic' ||
    cell.kind === 'array' ||
    (cell.kind === 'record' &&
      [...cell.members.values()].some(({ kind }) => kind === 'function')) ||
    (cell.kind === 'const' && cell.text !== undefined);
  // The outermost loop of a run must stay one.
  const mayGo = !cx.setting.region || cx.loopDepth > 0;
  return !!at.library || (mayGo && [...list.members.values()].some(isCode));
}

function unrolled(
  cx: Lowering,
  { position, round }: NonNullable<js.Loop['each']>,
  count: number,
): void {
  const { meanings } = cx.frame;
  const outer = new Set(meanings.keys());
  for (let i = 0; i < count && mayComplete(cx.statements); i++) {
    meanings.set(position, constant(i, 'any'));
    cx.apart(i, () => cx.run(round));
    for (const name of meanings.keys()) if (!outer.has(name)) meanings.delete(name);
  }
}

function loop(cx: Lowering, stmt: js.Loop): void {
  const label = ownLabel(cx, stmt.label);
  const { each, at } = stmt;
  const list = each && cx.reporter.recover(() => valueOf(cx, each.list), VOID);
  if (list && isUnrolled(cx, list, at)) {
    const [rounds] = cx.aside(() => unrolled(cx, each, namesIn(list as RecordValue).length));
    return cx.emit(block(label, rounds, at));
  }
  const setup = nested(cx, stmt.setup);
  const [body] = cx.rounds(() => cx.run(stmt.body));
  const last = setup.at(-1);
  const counter = last?.kind === 'declare' ? last.variable : undefined;
  cx.emit(...setup, { kind: 'loop', label, body, counter, unroll: stmt.unroll, at: stmt.at });
}

function specialiseStatement(cx: Lowering, stmt: js.Stmt): void {
  const { at } = stmt;
  switch (stmt.kind) {
    case 'define':
      return define(cx, stmt);
    case 'bind':
      return bindName(cx, stmt, stmt.value && valueOf(cx, stmt.value));
    case 'locate':
      return locate(cx, stmt);
    case 'assign':
      return assignTarget(cx, stmt);
    case 'init':
    case 'extend':
      return fill(cx, stmt);
    case 'if':
      return branch(cx, stmt);
    case 'loop':
      return loop(cx, stmt);
    case 'switch':
      return specialiseSwitch(cx, stmt, ownLabel(cx, stmt.label));
    case 'block':
      return cx.emit(block(ownLabel(cx, stmt.label), nested(cx, stmt.body), at));
    case 'jump':
      if (stmt.implicit && !mayComplete(cx.statements)) return undefined;
      return cx.emit(jump(cx.frame.labels.get(stmt.label)!, at));
    case 'return':
    case 'throw':
      if (stmt.kind === 'throw') cx.emit(fail(at, [], 'throw'));
      if (stmt.kind === 'throw' && cx.frame.throwsInPlace) return undefined;
      cx.frame.deliver(stmt.kind === 'throw' ? NEVER : valueOf(cx, stmt.value), at);
      return cx.emit(jump(cx.frame.exit, at));
    case 'barrier':
      return void barrier(cx, at);
    case 'debugger':
      return cx.emit({ kind: 'evaluate', args: [], at });
  }
}

/** If a statement fails, each use of what it sets repeats its error, which is reported once. */
function attempt(cx: Lowering, stmt: js.Stmt): void {
  try {
    cx.enter(stmt, specialiseStatement);
  } catch (error) {
    if (!isRecoverable(error)) throw error;
    const broken = { kind: 'broken', problem: error } as const;
    const spoilt = 'object' in stmt ? stmt.object : 'result' in stmt && stmt.result;
    if (spoilt) hold(cx, spoilt, broken);
    if (stmt.kind === 'bind') cx.frame.meanings.set(stmt.name, broken);
    const isRefused = stmt.kind === 'define' && !stmt.result && stmt.value.kind === 'refused';
    if (isRefused || stmt.kind === 'return') cx.frame.failure ??= error;
    // It may have given any variable its first value.
    for (const meaning of isRefused ? cx.frame.meanings.values() : [])
      if (meaning.kind === 'variable' && cx.unset.has(meaning))
        cx.emit(assign(meaning, BLANK, stmt.at));
    // One error shows that something is no constant.
    if (cx.setting.constant) throw error;
    cx.reporter.report(error);
  }
}

export function runStatements(cx: Lowering, body: js.Stmt[]): void {
  for (const stmt of body) {
    if (cx.hasLeft) cx.unreachable(() => attempt(cx, stmt));
    else attempt(cx, stmt);
  }
}
