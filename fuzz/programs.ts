// The arbitrary that fast-check draws and shrinks, and the kernel that each draw stands for.
import fc from 'fast-check';
import { together } from './blocks';
import { renderCollections } from './collections';
import { dice } from './dice';
import { expressions } from './expressions';
import { renderMoves } from './moves';
import { renderObjects } from './objects';
import { renderPackets } from './packets';
import { oneRead } from './proofs';
import { nested, statement, statements } from './statements';

/**
 * `large` is the share of big constants and arguments, and `reads` the weight of unguarded reads.
 * Only `singles` has an `f32`, and compares just the runs in which an `f32` holds every value.
 * `lanes` keeps to what the packed variant takes: no loops, and each thread at its own element.
 */
export const PROFILES = {
  proofs: { large: 0.08, proofs: true },
  ranges: { large: 0.02, reads: 8 },
  limits: { large: 0.2, reads: 6 },
  numbers: { large: 0.45, reads: 0.3 },
  floats: { large: 0.05, reads: 1, floats: true },
  singles: { large: 0.05, reads: 1, floats: true, singles: true },
  wholes: { large: 0.3, reads: 0.5, floats: true },
  lanes: { large: 0.05, reads: 0, lanes: true },
  mixed: { large: 0.2, reads: 0.5, effects: true },
  control: { large: 0.01, reads: 0.5, effects: true },
  blocks: { large: 0.01, reads: 0.5, effects: true, blocks: true },
  objects: { objects: true },
  collections: { objects: true, collections: true },
  moves: { objects: true, moves: true },
  packets: { packets: true },
};

const seed = fc.noShrink(fc.noBias(fc.integer()));
const list = (item, maxLength, minLength = 0) => fc.array(item, { minLength, maxLength });

function node(levels) {
  const depth = fc.integer({ min: 0, max: 2 });
  const leaf = fc.record({ seed, depth, body: fc.constant([]), other: fc.constant([]) });
  if (levels === 0) return leaf;
  const inner = node(levels - 1);
  const parent = fc.record({ seed, depth, body: list(inner, 3, 1), other: list(inner, 2) });
  return fc.oneof({ withCrossShrink: true }, leaf, parent);
}

export const programs = (profiles) =>
  fc.noBias(
    fc.record({
      profile: fc.noShrink(fc.constantFrom(...profiles)),
      seed,
      body: list(fc.oneof(node(1), node(1), node(2), node(3)), 4, 1),
      helper: list(node(1), 3),
    }),
  );

function helperOf(program, common) {
  const scope = nested(common, {
    ints: ['a.length', 'x', 'y'],
    floats: ['0.5'],
    mutable: ['x', 'y'],
    sum: 'sum',
    own: 'x',
    leave: ({ int }, depth) => `return ${int(depth)};`,
  });
  return `function helper(a: Int32Array, b: Int32Array, x: number, y: number) {
let sum = 0;
${statements(program.helper, scope)}
return sum ^ x;
}`;
}

export function render(program) {
  const profile = PROFILES[program.profile];
  if (profile.moves) return { ...renderMoves(program), profile };
  if (profile.collections) return { ...renderCollections(program), profile };
  if (profile.objects) return { ...renderObjects(program), profile };
  if (profile.packets) return { ...renderPackets(program), profile };
  const roll = dice(program.seed);
  const planar = !profile.blocks && !profile.lanes && roll.chance(0.15);
  const blocks = profile.blocks || (!planar && !profile.lanes && roll.chance(0.15));
  let count = 0;
  const common = {
    profile,
    fresh: (letter) => `${letter}${count++}`,
    ints: [],
    floats: ['f'],
    bools: [],
    mutable: [],
    arrays: ['a', 'b'],
    jumps: [],
  };
  const same = ['a.length', 'b.length', 'n', 'm', 'u', 'globalDim.x'];
  if (blocks) same.push('blockIdx.x', 'blockDim.x', 'gridDim.x');
  const varying = [...(planar ? ['globalIdx.y'] : []), ...(blocks ? ['threadIdx.x'] : []), 'g'];
  const own = planar ? 'globalIdx.y * globalDim.x + g' : 'g';
  const calls = !!profile.effects && program.helper.length > 0;
  const scope = nested(common, {
    ints: [...same, ...varying],
    same,
    sum: 'h',
    own,
    marks: true,
    calls,
    leave: () => `{ out[${own}] = h; return; }`,
  });

  const lines = [];
  if (!profile.blocks && roll.chance(0.15)) scope.mutable.push('m');
  if (roll.chance(profile.effects ? 0.9 : 0.4)) {
    lines.push(`let v = ${expressions(roll, scope).int(0)};`);
    scope.ints.push('v');
    scope.mutable.push('v');
  }
  if (profile.blocks) {
    lines.push('const tile = shared(Int32Array, blockDim.x);');
    lines.push(together(program.body, scope, {}, scope.leave()));
  } else if (profile.proofs) {
    const names = [...(blocks ? ['blockIdx.x'] : []), 'a.length', 'm', 'n', ...varying];
    lines.push(oneRead(program.body, scope, names));
  } else lines.push(...program.body.map((one) => statement(one, scope)));
  if (scope.mutable.includes('v') && profile.effects) lines.push('h ^= v;');
  const types = {
    reals: roll.chance(profile.singles ? 0 : 0.3) ? 'Float64Array' : 'Float32Array',
    n: roll.chance(0.3) ? 'number' : 'i32',
    f: profile.singles ? 'f32' : 'number',
  };
  const source = `${calls ? helperOf(program, common) : ''}
/* @kernel${blocks && roll.chance(0.5) ? ' block=4' : ''} */
function kernel(a: Int32Array, b: Int32Array, out: Int32Array, marks: Int32Array, reals: ${types.reals}, n: ${types.n}, m: i32, u: u32, f: ${types.f}) {
const g = globalIdx.x;
let h = 1;
${lines.join('\n')}
out[${own}] = h;
}`;
  return { source, profile, planar, blocks, types };
}
