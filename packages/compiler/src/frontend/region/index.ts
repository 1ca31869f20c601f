// Outlines a run of loops: translates it as the body of a function with no parameters. What it takes
// from around it stays a name, which lower/region makes an input.
import type { NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { refuseAt } from '../../diagnostics/refusal';
import type * as js from '../../ir/dynamic';
import type { Span } from '../../ir/nodes';
import type { LoopMarker } from '../marked';
import { spanOf } from '../parse';
import { Builder, undefinedAt, type Rules } from '../syntax/builder';
import { RULES } from '../syntax/index';
import { arrayCallOf } from './array-calls';
import { Border } from './border';
import { callAsLoop } from './call-loop';
import { holdsNeverMarker, markerAmong, markerOf } from './markers';
import { countsInPlace } from './counts';
import { NewRows } from './new-rows';
import { checkScope, isImplicitGlobal } from './sloppy';
import { fieldOf } from './surroundings';

export interface Outlined {
  function: js.Func;
  /** The markers of its own loops, by their place. A helper's marker is for the helper's own callers. */
  markers: Map<Span, LoopMarker>;
  border: Border;
}

function leaves(b: Builder, { type, label }: t.BreakStatement | t.ContinueStatement): boolean {
  return !b.targets.some(({ names, implicit, next }) =>
    label ? names.includes(label.name) : type === 'ContinueStatement' ? next : implicit,
  );
}

function holdsMarker(statement: NodePath): boolean {
  let isMarked = statement.isLoop() && !!markerOf(statement);
  statement.traverse({ Loop: (loop) => void (isMarked ||= !!markerOf(loop)) });
  return isMarked;
}

/** The `#name` of `this.#name`, if that is a field. */
function privateFieldIn(path: NodePath): string | undefined {
  if (!path.isMemberExpression()) return undefined;
  const { object, property } = path.node;
  const name = property.type === 'PrivateName' && `#${property.id.name}`;
  return name && object.type === 'ThisExpression' && fieldOf(path, name) ? name : undefined;
}

/** `skipped` are the functions not to compile in, of those that a variable may hold. */
export function outline(statements: NodePath[], skipped: ReadonlySet<t.Node>): Outlined {
  const [first, last] = [statements[0], statements.at(-1)!].map(({ node }) => spanOf(node));
  const at = { start: first.start, end: last.end };
  const markers = new Map<Span, LoopMarker>();
  const call = arrayCallOf(statements);
  const isMarked = !!call || statements.some(holdsMarker);
  const border = new Border(statements, at, skipped, isMarked);
  const rows = new NewRows(border);
  for (const statement of statements) {
    checkScope(statement);
    if (holdsNeverMarker(statement))
      refuseAt(
        ['a loop in it is marked @never_gpu', 'Mark the other loops in it one by one.'],
        statement,
      );
  }

  const rules: Rules = {
    ...RULES,
    value(b, path) {
      if (path.isThisExpression()) return border.receiver('this', path);
      if (path.isIdentifier() && isImplicitGlobal(path)) return border.global(path);
      if (path.isCallExpression()) return border.heldCall(b, path) ?? RULES.value(b, path);
      const field = privateFieldIn(path);
      return field ? border.receiver(`this.${field}`, path) : RULES.value(b, path);
    },
    effect(b, path) {
      if (rows.effect(b, path) || countsInPlace(b, path)) return;
      if (!path.isCallExpression() || !border.push(b, path)) RULES.effect(b, path);
    },
    statement(b, path) {
      const { node } = path;
      if (path.isReturnStatement()) return border.return(b, path);
      if ((node.type === 'BreakStatement' || node.type === 'ContinueStatement') && leaves(b, node))
        refuseAt(
          [
            'it can jump to a statement around it',
            'Set a variable and `break`, and test that after the loop.',
          ],
          path,
        );
      if (rows.naming(b, path)) return;
      let inner = path;
      while (inner.isLabeledStatement()) inner = inner.get('body');
      const marker = inner.isLoop() && markerOf(inner);
      if (marker) markers.set(spanOf(inner.node), marker);
      RULES.statement(b, path);
    },
  };
  const builder = new Builder(rules);
  if (call) markers.set(first, markerAmong(call.markers)!);
  const body = builder.body(() =>
    call
      ? callAsLoop(builder, call, border, rules, rows)
      : statements.forEach((statement) => builder.statement(statement)),
  );
  const code: js.Code = {
    params: [],
    body: border.around([...rows.setup, ...body]),
    result: { body: [], value: undefinedAt(at) },
    returnsValue: false,
    mentions: builder.mentions,
  };
  const name = `loop${at.start.line}`;
  return { function: { name, at, code: () => code, depth: () => undefined }, markers, border };
}
