// What could be specialised of loops that are refused. It may show more reasons, which the user should get at once.
import type { Refusal } from '../../diagnostics/refusal';
import { UNKNOWN } from '../../ir/host';
import type { Expr, Span, Stmt } from '../../ir/nodes';
import { mapExpressions, rewrite, rewriteStatements } from '../../ir/walk';
import type { LoopMarker } from '../../frontend/marked';
import { PLACEHOLDER } from '../scalars';
import { UNDECIDED } from '../specialise/expressions';

/** By the refusal that is thrown. */
export const remains = new WeakMap<Refusal, () => [Stmt[], markers: Map<Span, LoopMarker>]>();

/** Nothing may be concluded from what stands in for a value that had an error. */
export function withUnknowns(body: Stmt[]): Stmt[] {
  const unknown = (expr: Expr): Expr =>
    expr === PLACEHOLDER || expr === UNDECIDED.args[0] ? UNKNOWN : expr;
  return rewriteStatements(body, (stmt) => mapExpressions(stmt, (root) => rewrite(root, unknown)));
}
