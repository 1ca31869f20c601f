// Statements that the whole block runs together. Each exchange through shared memory is fenced on
// both sides, so no program has a race.
import { dice } from './dice';
import { expressions } from './expressions';
import { counter, nested, observe, statement, statements } from './statements';

const alone = (scope, changes = {}) => ({ ...scope, jumps: [], leave: undefined, ...changes });

/** `scope.same` holds the names that do not vary in the block, and `scope.jumps` the ways out. */
export function together(nodes, outer, changes = {}, lastExit = undefined) {
  const scope = nested(outer, changes);
  const lines = nodes.map((node) => step(node, scope));
  // After the last barrier, threads may part.
  const roll = dice(nodes.at(-1)?.seed ^ 1);
  if (lastExit && roll.chance(0.5)) {
    const { bool, int } = expressions(roll, scope);
    lines.push(`if (${bool(1)}) ${lastExit}`, observe(scope, `(${int(1)} | 0)`));
  }
  return lines.join('\n');
}

function step(node, scope) {
  const { seed, depth, body, other } = node;
  const roll = dice(~seed);
  const { int } = expressions(roll, scope);
  const fixed = { ints: scope.same, mutable: [], bools: [], arrays: ['a', 'b'] };
  const uniform = expressions(roll, { ...scope, ...fixed, uniform: true, calls: false });
  const write = () => `tile[threadIdx.x] = ${int(depth)};`;
  const read = () => observe(scope, `(tile[${int(depth)} & 3] ?? 0)`);
  const loop = () => {
    const [i, label] = [scope.fresh('i'), scope.fresh('loop')];
    const [start, test, update] = counter(roll, uniform, i, depth);
    const inner = {
      ints: [...scope.ints, i],
      same: [...scope.same, i],
      jumps: [...scope.jumps, 'break;', `break ${label};`, `continue ${label};`],
    };
    const text = together(body, scope, inner, 'continue;');
    return `${label}: for (let ${i} = ${start}; ${test}; ${update}) {\n${text}\n}`;
  };
  const labelled = (label) => `${label}: {\n${together(body, scope, {}, `break ${label};`)}\n}`;
  const own = (changes) => statements(body, alone(scope, changes));

  if (body.length > 0) {
    return roll.weighted([
      [4, loop],
      [
        3,
        () =>
          `if (${uniform.bool(depth)}) {\n${together(body, scope)}\n} else {\n${together(other, scope)}\n}`,
      ],
      [1, () => labelled(scope.fresh('block'))],
      [2, () => `superstep(() => {\n${own({ leave: () => 'return;' })}\n});`],
      [1, () => `superstep: {\n${own({ jumps: ['break superstep;'] })}\n}`],
      [1, () => statement(node, alone(scope))],
    ]);
  }
  return roll.weighted([
    [5, () => statement(node, alone(scope))],
    [2, () => `${write()}\nbarrier();\n${read()}\nbarrier();`],
    [2, () => `superstep(() => { ${write()} });\nsuperstep(() => { ${read()} });`],
    [1, () => 'barrier();'],
    [scope.jumps.length > 0 && 2, () => `if (${uniform.bool(depth)}) ${roll.pick(scope.jumps)}`],
    [0.5, () => `if (${uniform.bool(depth)}) ${scope.leave()}`],
  ]);
}
