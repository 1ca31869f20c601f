// A Babel plugin that reports reads, writes, assignments, arithmetic and loop rounds to `$` (see
// watch.ts). It changes no value.
const ARITHMETIC = ['+', '-', '*', '/', '%'];

/** Whether this is the read in `h = (Math.imul(h, 31) + a[i]) | 0`, which must reach the output. */
const isObserved = ({ parent }) => parent.left?.arguments?.[0]?.name === 'h';

export default function instrument({ types: t }) {
  const call = (name, ...args) =>
    t.callExpression(
      t.memberExpression(t.identifier('$'), t.identifier(name)),
      args.map((arg) => (typeof arg === 'object' ? arg : t.valueToNode(arg))),
    );

  /** Decides on the way down, while the syntax is still as written, and gives the rewrite. */
  function plan(path) {
    const { node, parent } = path;
    if (path.isBinaryExpression() && ARITHMETIC.includes(node.operator))
      return () => call('binary', node.operator, node.left, node.right);
    const target = path.isUpdateExpression() ? node.argument : node.left;
    if ((path.isUpdateExpression() || path.isAssignmentExpression()) && !target.computed) {
      const places = t.isArrayPattern(target) ? target.elements : [target];
      const now = () => t.arrayExpression(places.map((place) => t.cloneNode(place)));
      // `m` is declared as an i32.
      const declared = places.findIndex(({ name }) => name === 'm');
      return () => call('changed', declared, now(), t.parenthesizedExpression(node), now());
    }
    if (!path.isMemberExpression() || !node.computed) return undefined;
    if (parent.left === node && t.isAssignmentExpression(parent))
      return () =>
        t.memberExpression(
          node.object,
          call('write', t.cloneNode(node.object), node.property),
          true,
        );
    if (parent.left === node && parent.operator === '??') return undefined;
    const observed = isObserved(path);
    return () => call('read', node.object, node.property, observed);
  }

  const plans = new Map();
  return {
    visitor: {
      Program(program) {
        program.traverse({
          Expression: {
            enter: (path) => void plans.set(path.node, plan(path)),
            // Past Babel's queue, which would visit the rewrite again.
            exit(path) {
              path.container[path.key] = plans.get(path.node)?.() ?? path.node;
            },
          },
          Loop: {
            exit: ({ node }) => void node.body.body.unshift(t.expressionStatement(call('round'))),
          },
        });
      },
    },
  };
}
