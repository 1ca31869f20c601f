// Works out what a `const` outside the kernel holds, if the build can tell.
import { problem, Problem } from '../../diagnostics/reporter';
import type { EnumDefinition } from '../../frontend/enums';
import { initialiserOf, isChanged, isHandedOver, mayBeComputedTable } from '../../frontend/outer';
import { constant, text } from '../../ir/build';
import type * as js from '../../ir/dynamic';
import type { Span } from '../../ir/nodes';
import type { Lowering } from '../context';
import { CONSTANT } from '../objects/cells';
import { plainValue } from '../objects/records';
import type { Cell, Meaning, RecordValue, Source, Value } from '../values';
import { mayChangeItself } from './classes';

function isStatic(value: Cell, seen = new Set<Cell>()): value is Value {
  if (value.kind !== 'record')
    return ['const', 'void', 'function', 'intrinsic', 'namespace'].includes(value.kind);
  return (
    seen.has(value) ||
    [...value.members.values()].every((member) => isStatic(member, seen.add(value)))
  );
}

/** Specialises something on the side. Null unless it is a constant. */
export function evaluateConstant(
  cx: Lowering,
  key: object,
  via: string | undefined,
  action: (scratch: Lowering) => Meaning | undefined,
  interprets = false,
): Value | null {
  const { constants } = cx.outside;
  if (constants.has(key)) return constants.get(key)!;
  constants.set(key, null);
  const reporter = cx.reporter.fork();
  const options = { ...cx.options, block: undefined };
  const scratch = cx.fork({ reporter, options, outside: cx.outside, constant: true, interprets });
  scratch.frame.via = via;
  const value = reporter.recover(() => action(scratch), undefined);
  if (
    value &&
    value.kind !== 'void' &&
    reporter.count === 0 &&
    scratch.statements.length === 0 &&
    isStatic(value)
  )
    constants.set(key, value);
  return constants.get(key)!;
}

/** A table that takes too long is read at each launch instead. */
function computedTable(
  cx: Lowering,
  key: object,
  via: string | undefined,
  action: (scratch: Lowering) => Meaning | undefined,
): Value | null {
  const { outside } = cx;
  const { nodes } = outside;
  outside.nodes = 0;
  try {
    const value = evaluateConstant(cx, key, via, action, true);
    return value?.kind === 'record' && value.tuple ? value : null;
  } catch (error) {
    if (error instanceof Problem) return null;
    throw error;
  } finally {
    outside.nodes = nodes;
  }
}

export function constantOf(cx: Lowering, name: js.Name, via?: string): Value | null {
  const initialiser = initialiserOf(name);
  if (!initialiser) return null;
  function action(scratch: Lowering): Meaning | undefined {
    scratch.run(initialiser!.code);
    const held = scratch.frame.meanings.get(name);
    if (held?.kind !== 'record') return held;
    if (held.holder.name.endsWith(' literal')) held.holder.name = name.name;
    const areNumbers =
      held.tuple &&
      [...held.members.values()].every((item) => item.kind === 'const' && item.text === undefined);
    if (areNumbers && !cx.setting.region && isHandedOver(name)) return undefined;
    return isChanged(name) || mayChangeItself(scratch, held) ? undefined : held;
  }
  const value =
    evaluateConstant(cx, name, via, action) ??
    (mayBeComputedTable(name) ? computedTable(cx, name.at, via, action) : null);
  const isCode = value?.kind === 'function' || value?.kind === 'intrinsic';
  return isCode || !initialiser.conditional ? value : null;
}

/** Has each launch check that a constant still is what was folded in. */
export function assume(
  cx: Lowering,
  { name, access }: Source,
  value: Value,
  at: Span,
  immutable?: true,
): void {
  const { assumptions } = cx.outside.boundary;
  if (access === undefined || assumptions.get(access)?.value !== undefined) return;
  const plain = plainValue(cx, value, at);
  if (plain !== undefined)
    assumptions.set(access, { ...assumptions.get(access), name, value: plain, immutable });
}

export function enumOf(cx: Lowering, definition: EnumDefinition, at: Span): RecordValue {
  const { name } = definition;
  const { constants } = cx.outside;
  const cellOf = (member: string, value?: string | number): Cell => {
    if (value !== undefined)
      return typeof value === 'string' ? text(value) : constant(value, 'any');
    const what = `The computed member \`${name}.${member}\``;
    return {
      kind: 'broken',
      problem: problem('unsupported-syntax', at, what, 'Give it a literal value.'),
    };
  };
  if (!constants.has(definition)) {
    constants.set(definition, {
      kind: 'record',
      key: name,
      members: new Map([...definition.members].map(([key, value]) => [key, cellOf(key, value)])),
      holder: { name, outlives: true },
      frozen: CONSTANT,
    });
  }
  return constants.get(definition) as RecordValue;
}
