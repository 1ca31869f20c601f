// Generates loops that walk a tree and a list, and store new objects in a grid. Now and then a node is odd, or a cell is shared.
import { dice } from '../dice';

const HELPERS = `
function total(node, k) { return node ? node.key * k + total(node.left, k) + total(node.right, 1) : 0; }
function find(node, key) { while (node && node.key !== key) node = key < node.key ? node.left : node.right; return node; }
function nth(list, n) { for (let k = 0; k < n && list.next; k++) list = list.next; return list; }`;

export function generateTrees(seed) {
  const { pick, weighted, below } = dice(seed);
  const key = () => pick(['i', 'j', 'x[j]', `${below(9)}`]);
  const number = (depth) =>
    weighted([
      [2, key],
      [1, () => `total(${pick(['tree', 'tree.left', `find(tree, ${key()})`])}, ${key()})`],
      [2, () => `(find(tree, ${key()})?.${pick(['key', 'left?.key', 'weight'])} ?? -1)`],
      [1, () => `(find(tree, ${key()}) ${pick(['=== tree', '=== null', '== null'])} ? 1 : 2)`],
      [1, () => `nth(list, ${key()}).value`],
      [1, () => `tree.${pick(['left', 'right'])}.key`],
      [2, () => `${pick(['cells', 'cells', 'others'])}[i][j].${pick(['n', 'at.x'])}`],
      [depth > 0 && 4, () => `(${number(depth - 1)} ${pick([...'+-*'])} ${number(depth - 1)})`],
    ]);
  const cell = () => `{ n: ${number(1)}, at: { x: ${number(0)} } }`;
  const statement = () =>
    weighted([
      [2, () => `sums[i] += ${number(2)};`],
      [1, () => `for (let at = list; at; at = at.next) sums[i] += at.value * ${key()};`],
      [2, () => `others[i][j] = ${cell()};`],
      [1, () => `if (${number(0)} > 2) cells[i][j] = ${cell()};`],
      [2, () => `${pick(['cells', 'others'])}[i][j].${pick(['n', 'at.x'])} += ${number(1)};`],
      [0.3, () => `others[i][j] = cells[i][j];`],
    ]);
  const source = `'use strict';${HELPERS}
function run(cells, others, sums, x, tree, list, n) {
for (let i = 0; i < n; i++)
for (let j = 0; j < n; j++) {
${Array.from({ length: 1 + below(2) }, statement).join('\n')}
}
return [tree, list];
}`;
  return { source };
}

export function treeArguments(seed) {
  const { below, chance, pick } = dice(seed);
  const n = 2 + below(5);
  const nothing = pick([null, undefined]);
  const grow = (low, high) => {
    const key = (low + high) >> 1;
    return low < high
      ? { key, weight: below(9) / 4, left: grow(low, key), right: grow(key + 1, high) }
      : nothing;
  };
  const chain = (length) => ({ value: below(9), next: length > 0 ? chain(length - 1) : nothing });
  const grid = () =>
    Array.from({ length: n }, () =>
      Array.from({ length: n }, () => ({ n: below(9), at: { x: below(9) / 2 } })),
    );
  const [cells, others, tree, list] = [grid(), grid(), grow(0, 3 + below(7)), chain(below(5))];
  const flaws = [
    () => (tree.left = pick([nothing, tree.right, 0, { key: '1' }])),
    () => delete tree.weight,
    () => (list.value = pick(['3', undefined, NaN])),
    () => (list.next = tree),
    () => (cells[0][1] = pick([cells, others])[1][0]),
    () => (cells[1][1].at = pick([cells, others])[0][0].at),
    () => (others[0] = pick([cells[1], others[1], []])),
    () => Object.freeze(pick([others[1], others[1][1], cells[0][0].at])),
    () => Object.assign((cells[0][0] = tree), { n: 1, at: { x: 1 } }),
  ];
  if (chance(0.4)) pick(flaws)();
  const x = Float64Array.from({ length: n }, () => below(9));
  return [cells, others, new Float64Array(n), x, tree, list, n];
}
