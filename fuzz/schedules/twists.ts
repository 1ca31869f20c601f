// Changes to a finished kernel of any kind that keep its meaning, but hide it from the optimiser in some way.

/** Some stores and loads go through helpers, which may stay calls. */
function throughHelpers(draft) {
  const { roll } = draft;
  draft.keepsCalls = roll.chance(0.8);
  draft.helpers.push(
    'function put(array, at, value) { array[at] = value; }',
    'function get(array, at) { return array[at]; }',
    'function same(value) { return value; }',
  );
  const REWRITES = [
    [/^(\w+)\[(.*?)\] = ([^;]*);$/, 'put($1, $2, $3);'],
    [/^const (\w+) = (\w+)\[([^[\]]*)\];$/, 'const $1 = get($2, $3);'],
    [/^(\w+)\[(.*?)\] = ([^;]*);$/, '$1[$2] = same($3);'],
  ];
  draft.lines = draft.lines.map((line) =>
    roll.chance(0.6) ? line.replace(...roll.pick(REWRITES)) : line,
  );
}

/** A thread changes a parameter, or a private array, which the next must find as it was. */
function withState(draft) {
  const at = draft.lines.findLastIndex((line) => /^(\w+\[.*\] \+?= .*;|atomic\..*\);)$/.test(line));
  if (at < 0) return;
  const isParameter = draft.roll.chance(0.5);
  const place = isParameter
    ? draft.size('spare', [0], { mayBeConstant: false })
    : 'own[globalIdx.x & 1]';
  const line = draft.lines[at];
  draft.lines.splice(
    at,
    1,
    `${place} += 1;`,
    `if (${place} > 0) {`,
    line,
    '}',
    `${place} -= 1000000;`,
  );
  if (/^for/.test(draft.lines[at - 1]) || draft.lines[at + 5] === '}') draft.lines[at + 4] = '';
  if (!isParameter) draft.lines.unshift('const own = new Int32Array(2);');
}

function hinted(draft) {
  const hint = draft.roll.pick(['/* @unroll 2 */', '/* @unroll 4 */']);
  draft.lines = draft.lines.flatMap((line) =>
    line.startsWith('for') && draft.roll.chance(0.5) ? [hint, line] : line,
  );
}

/** The launch's size along x stands for an extent. */
function withGlobalDim(draft) {
  const [, size] = /^\((\w+)\)$/.exec(draft.threads[0]) ?? [];
  if (!size) return;
  draft.slack = 'none';
  draft.lines = draft.lines.map((line) =>
    line.replace(new RegExp(`\\b${size}\\b`, 'g'), 'globalDim.x'),
  );
}

export function twist(draft) {
  const hasIndexes = Object.values(draft.arrays).some(({ below }) => below !== undefined);
  draft.roll.weighted([
    [14, () => {}],
    [2, () => throughHelpers(draft)],
    [1, () => withState(draft)],
    [1, () => hinted(draft)],
    [1, () => withGlobalDim(draft)],
    [!hasIndexes && !('cell' in draft.sizes) && 1, () => draft.markers.push('unchecked')],
    [1, () => draft.markers.push(`block=${draft.threads.length > 1 ? '8x4' : 96}`)],
  ]);
}
