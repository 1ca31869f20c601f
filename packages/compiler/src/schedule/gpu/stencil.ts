// Finds a thread that reads what its neighbours read too, and its code far from the edges.
import { Algebra } from '../../analysis/algebra';
import { declare, int, isConst, op, plain, read, variable } from '../../ir/build';
import type { Expr, Stmt, Variable } from '../../ir/nodes';
import { contains, isLazy, rewriteStatements, someStatement, type Slot } from '../../ir/walk';
import { accessesIn, paceOf } from '../threads/accesses';
import { withRegularLoops } from '../threads/loops';
import { asDouble } from '../threads/space';
import { double, type Subject } from './form';
import { Interior } from './interior';

interface Stencil {
  interior: Interior;
  /** Of a thread in the interior. */
  body: Stmt[];
  /** What a launch must test, beside what the interior needs. */
  needs: Expr[];
}

/** Whether a thread loads an element that its neighbours along a dimension load too. */
function hasNeighbours(algebra: Algebra, body: Stmt[], along: Variable): boolean {
  const loads = accessesIn(body).filter(
    ({ node }) => node.kind === 'load' && paceOf(algebra, node, along) === 'near',
  );
  return loads.some(
    ({ node, loops }) =>
      loops.some(({ counter }) => algebra.dependsOn(node.index, counter)) ||
      loads.some(
        (other) => other.node.array === node.array && !algebra.isSame(other.node.index, node.index),
      ),
  );
}

/** A loop from `-radius` would have to stay rolled (`legalise/rolled.ts`), even where the driver is told the radius. */
function fromZero(body: Stmt[], params: Slot[], needs: Expr[]): Stmt[] {
  const algebra = new Algebra(body, params);
  return rewriteStatements(body, (loop) => {
    if (loop.kind !== 'for' || loop.from.kind === 'const' || !isConst(loop.step, 1)) return loop;
    const [from, to] = [loop.from, loop.to].map(
      (end) => algebra.isUniform(end) && algebra.expand(end),
    );
    if (!from || !to || contains(op('sub', [to, from]), isLazy)) return loop;
    needs.push(op('lt', [op('abs', [op('sub', [asDouble(to), asDouble(from)])]), double(2 ** 30)]));
    const counter = variable(`${loop.counter.name}_round`, 'i32');
    const position = declare(loop.counter, plain('add', from, read(counter)));
    const span = algebra.build(algebra.poly(op('sub', [to, from])));
    return { ...loop, counter, from: int(0), to: span, body: [position, ...loop.body] };
  });
}

/** In the interior, a loop whose bounds were clamped has the same length in every thread. */
export function stencilOf(subject: Subject, along: Variable): Stencil | undefined {
  const { algebra, body: given, dimensions, kernel } = subject;
  const movesBounds = someStatement(
    given,
    (stmt) => stmt.kind === 'for' && algebra.dependsOn(stmt.from, along),
  );
  // Along one line, such a loop is as quick as it is written.
  if (movesBounds && dimensions.length === 1) return undefined;
  if (!movesBounds && !hasNeighbours(algebra, given, along)) return undefined;
  const interior = new Interior(
    given,
    kernel.params,
    dimensions.map(({ index }) => index),
  );
  const needs: Expr[] = [];
  const body = fromZero(withRegularLoops(interior.body, kernel.params), kernel.params, needs);
  const isStencil =
    !movesBounds ||
    (interior.savings > 0 && hasNeighbours(new Algebra(body, kernel.params), body, along));
  return isStencil ? { interior, body, needs } : undefined;
}
