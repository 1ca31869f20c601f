// Outlines a run of loops: translates it as the body of a function with no parameters. What it takes
// from around it stays a name, which lower/region makes an input.
import type { NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { refuseAt } from '../../diagnostics/refusal';
import type * as js from '../../ir/dynamic';
import type { Span } from '../../ir/nodes';
import type { LoopMarker } from '../marked';
import { spanOf } from '../parse';
import { Builder, undefinedAt } from '../syntax/builder';
import { RULES } from '../syntax/index';
import { holdsNeverMarker, markerOf } from './markers';
import { checkScope } from './sloppy';
import { fieldOf } from './surroundings';

export interface Outlined {
  function: js.Func;
  /** The markers of its own loops, by their place. A helper's marker is for the helper's own callers. */
  markers: Map<Span, LoopMarker>;
  /** `this`, and its private fields: only their class can read those, so the code at the loops hands them on. */
  receivers: js.Name[];
}

function leaves(b: Builder, { type, label }: t.BreakStatement | t.ContinueStatement): boolean {
  return !b.targets.some(({ names, implicit, next }) =>
    label ? names.includes(label.name) : type === 'ContinueStatement' ? next : implicit,
  );
}

export function outline(statements: NodePath[]): Outlined {
  const [first, last] = [statements[0], statements.at(-1)!].map(({ node }) => spanOf(node));
  const at = { start: first.start, end: last.end };
  const markers = new Map<Span, LoopMarker>();
  const receivers = new Map<string, js.Name>();
  for (const statement of statements) {
    checkScope(statement);
    if (holdsNeverMarker(statement)) refuseAt('a loop in it is marked @never_gpu', statement);
  }

  function receiver(name: string, { node }: NodePath): js.Expr {
    const known = receivers.get(name) ?? { name, declaration: 'const', reassigned: false, at };
    receivers.set(name, known);
    return { kind: 'name', name: known, at: spanOf(node) };
  }

  const builder = new Builder({
    ...RULES,
    value(b, path) {
      if (path.isThisExpression()) return receiver('this', path);
      if (!path.isMemberExpression() || path.node.property.type !== 'PrivateName')
        return RULES.value(b, path);
      const name = `#${path.node.property.id.name}`;
      if (path.node.object.type !== 'ThisExpression' || !fieldOf(path, name))
        refuseAt(`\`${name}\` is private, and not a field of \`this\``, path);
      return receiver(`this.${name}`, path);
    },
    statement(b, path) {
      const { node } = path;
      if (node.type === 'ReturnStatement') refuseAt('it can return from its function', path);
      if ((node.type === 'BreakStatement' || node.type === 'ContinueStatement') && leaves(b, node))
        refuseAt('it can jump to a statement around it', path);
      let inner = path;
      while (inner.isLabeledStatement()) inner = inner.get('body');
      const marker = inner.isLoop() && markerOf(inner);
      if (marker) markers.set(spanOf(inner.node), marker);
      RULES.statement(b, path);
    },
  });
  const code: js.Code = {
    params: [],
    body: builder.body(() => statements.forEach((statement) => builder.statement(statement))),
    result: { body: [], value: undefinedAt(at) },
    returnsValue: false,
    mentions: builder.mentions,
  };
  const name = `loop${at.start.line}`;
  return {
    function: { name, at, code: () => code, depth: () => undefined },
    markers,
    receivers: [...receivers.values()],
  };
}
