// A Babel plugin that reports arithmetic, reads and loop rounds to `$` (see watch.ts). It changes no
// value. It tells kinds apart by syntax: `f…` is a float, `w…` holds a product and `u` is a `u32`.
const ARITHMETIC = ['+', '-', '*', '/', '%'];
const BITWISE = ['|', '&', '^', '<<', '>>', '>>>'];
const COMPARING = ['<', '<=', '>', '>=', '===', '!=='];

const callee = (node) => node.callee?.property?.name ?? node.callee?.name;

/** The operands whose kind an expression takes on. */
function sources(node) {
  if (node.type === 'ConditionalExpression') return [node.consequent, node.alternate];
  if (['min', 'max', 'abs'].includes(callee(node))) return node.arguments;
  if (node.type === 'UnaryExpression') return node.operator === '-' ? [node.argument] : [];
  return ['+', '-', '*', '+=', '-='].includes(node.operator) ? [node.left, node.right] : [];
}

const isFloat = (node) =>
  /^f\d*$/.test(node.computed === false ? node.property.name : node.name) ||
  (node.type === 'NumericLiteral' && !Number.isInteger(node.value)) ||
  node.operator === '/' ||
  (node.operator === '%' && (isFloat(node.left) || isFloat(node.right))) ||
  sources(node).some(isFloat);

/** The compiler folds these first, so they count as the `i32` that they give. */
const smallConstants = new WeakSet();
/** The functions with a constant -0. It is a float, and makes a float of the variable that gets it. */
const withNegativeZero = new WeakSet();

function noteConstant(path) {
  const { confident, value } = path.evaluate();
  if (!confident || typeof value !== 'number') return;
  const rounded = ['ceil', 'trunc'].includes(callee(path.parent)) ? Math.ceil(value) : value;
  if (Object.is(rounded, -0)) withNegativeZero.add(path.getFunctionParent()?.node ?? path.node);
  if (value !== (value | 0)) return;
  const uses =
    path.key === 'init' ? path.scope.getBinding(path.parent.id.name)?.referencePaths : [];
  for (const { node } of [path, ...(uses ?? [])]) smallConstants.add(node);
}

/** Whether JavaScript's value is promised beyond 32 bits. */
const isWide = (node) =>
  !smallConstants.has(node) &&
  (/^(u|w\d+)$/.test(node.name) ||
    ['*', '*=', '>>>'].includes(node.operator) ||
    callee(node) === 'u32' ||
    node.value > 2 ** 31 - 1 ||
    sources(node).some(isWide));

function kindOf({ node, parent }) {
  const rounded = ['floor', 'ceil', 'trunc'].includes(callee(parent)) || parent.operator === '|';
  if (node.operator === '/' && rounded && !isFloat(node.left) && !isFloat(node.right))
    return parent.operator === '|' ? 'truncated' : isWide(node.left) ? 'wide' : 'int';
  if (isFloat(node)) return 'float';
  return isWide(node) || node.operator === '%' || BITWISE.includes(parent.operator)
    ? 'wide'
    : 'int';
}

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
    const { operator } = node;
    const kind = () => kindOf(path);
    if (path.isBinaryExpression() && ARITHMETIC.includes(operator)) {
      const own = kind();
      return () => call('binary', own, operator, node.left, node.right);
    }
    if (path.isBinaryExpression() && COMPARING.includes(operator)) {
      if (!isFloat(node.left) && !isFloat(node.right)) return undefined;
      const exact = (side) => call('value', 'float', side);
      return () => t.binaryExpression(operator, exact(node.left), exact(node.right));
    }
    if (path.isUpdateExpression()) {
      const next = t.binaryExpression(operator[0], t.cloneNode(node.argument), t.numericLiteral(1));
      return () => t.sequenceExpression([call('value', 'int', next), node]);
    }
    // It is declared as an i32.
    if (path.isAssignmentExpression() && node.left.name === 'm')
      return () => call('value', 'int', node);
    const assigns = ['+=', '-=', '*='].includes(operator);
    if (assigns || operator === '-' || ['abs', 'min', 'max'].includes(callee(node))) {
      const own = kind();
      return () => call('value', own, node);
    }
    if (path.isMemberExpression() && node.computed) {
      const index = () => call('value', 'index', node.property);
      if (parent.left === node && t.isAssignmentExpression(parent))
        return () =>
          t.memberExpression(node.object, call('write', t.cloneNode(node.object), index()), true);
      if (parent.left === node && parent.operator === '??')
        return () => t.memberExpression(node.object, index(), true);
      const observed = isObserved(path);
      return () => call('read', node.object, index(), observed);
    }
    return undefined;
  }

  const plans = new Map();
  return {
    visitor: {
      Program(program) {
        program.traverse({ Expression: noteConstant });
        program.traverse({
          Expression: {
            enter: (path) => void plans.set(path.node, plan(path)),
            // Past Babel's queue, which would visit the rewrite again.
            exit(path) {
              path.container[path.key] = plans.get(path.node)?.() ?? path.node;
            },
          },
          FunctionDeclaration: {
            exit({ node }) {
              if (withNegativeZero.has(node))
                node.body.body.unshift(t.expressionStatement(call('discard')));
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
