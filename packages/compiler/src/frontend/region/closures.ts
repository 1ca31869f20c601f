// Only the code around a closure can read its variables. So a closure that a loop may call is noted as it is made:
//
//   apply(a, (x) => x * k)      =>      apply(a, loop.note((x) => x * k, "closure@9", () => ({ "k@3": k })))
import type { Binding, NodePath } from '@babel/traverse';
import { unwrap } from '../parse';

/** What holds it, past any brackets and casts. */
const holderOf = (made: NodePath): NodePath => made.findParent((outer) => unwrap(outer) !== made)!;

/** In another place it would take a name from its key or its target. */
export const canBeNoted = (made: NodePath): boolean =>
  (made.isArrowFunctionExpression() || made.isFunctionExpression()) &&
  /^((Call|New|Conditional|Logical|ArrowFunction)Expression|ReturnStatement|VariableDeclarator)$/.test(
    holderOf(made).type,
  );

/** The name that it takes from its variable, and would lose as an argument. */
export function inferredName(made: NodePath): string | undefined {
  const { node } = holderOf(made);
  const isNamed = made.isFunctionExpression() && made.node.id;
  return !isNamed && node.type === 'VariableDeclarator' && node.id.type === 'Identifier'
    ? node.id.name
    : undefined;
}

export const captureKey = ({ identifier }: Binding): string =>
  `${identifier.name}@${identifier.start}`;
