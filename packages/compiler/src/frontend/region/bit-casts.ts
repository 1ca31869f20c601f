// Finds the views of a buffer that serve only to cast bits. No code can see what is left in one, so each iteration of a
// loop may have its own.
import type { NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { ELEMENTS } from '@superstep/runtime';
import type * as js from '../../ir/dynamic';
import { TYPED_ARRAYS } from '../declared';
import { nameOf } from '../imports';
import { bindingOf } from '../names';
import { usesOf, withViews } from '../scratch';

interface Use {
  element: NodePath;
  /** The positions of its bytes in the buffer. */
  bytes: number[];
}

/** Undefined unless it is an element with a constant index, of a view that starts with its buffer. */
function useOf(name: js.Name, { parentPath: element, key }: NodePath): Use | undefined {
  const made = (bindingOf(name).path.node as t.VariableDeclarator).init;
  const isWhole = made?.type === 'NewExpression' && made.arguments.length === 1;
  const type = isWhole && TYPED_ARRAYS.get(nameOf(made.callee) ?? '');
  const index = key === 'object' && (element!.node as t.MemberExpression).property;
  if (!type || !index || index.type !== 'NumericLiteral') return undefined;
  const [, size] = ELEMENTS[type];
  return {
    element: element!,
    bytes: Array.from({ length: size }, (_, i) => index.value * size + i),
  };
}

const isStore = ({ element }: Use): boolean =>
  element.key === 'left' && element.parentPath!.isAssignmentExpression({ operator: '=' });

/** Whether each way to a read has just been through a store. */
function precedes(store: Use, { element }: Use): boolean {
  const assignment = store.element.parentPath!;
  const step = assignment.parentPath!.isExpressionStatement() ? assignment.parentPath : assignment;
  const list = step.parentPath!;
  return (
    (list.isBlockStatement() || list.isSequenceExpression()) &&
    element.isDescendant(list) &&
    element.getFunctionParent() === step.getFunctionParent() &&
    step.node.end! <= element.node.start!
  );
}

export function isBitCast(name: js.Name): boolean {
  const views = withViews(name);
  if (views.length < 2) return false;
  const uses = views.flatMap((view) => usesOf(view).map((use) => useOf(view, use)));
  if (!uses.every((use) => !!use)) return false;
  const isSet = (read: Use, byte: number): boolean =>
    uses.some((use) => isStore(use) && use.bytes.includes(byte) && precedes(use, read));
  return uses.every((use) => isStore(use) || use.bytes.every((byte) => isSet(use, byte)));
}
