// Short loops over consecutive elements, which the compiler widens, and near misses of those. A thread
// writes only its own span of an array, and reads another's span of a tile only between barriers.
import { Halves, halvesOf, NUMBERS } from '../fixtures/harness/arrays';
import { dice } from './dice';

const SPAN = 16;
const BLOCK = 4;
/** Software drivers take seconds to compile more. */
const MAX_LOOPS = 2;

const HELPER = `function first(list, at) {
if (at < 0 || at >= list.length) return -3;
if (list[at] > 50) return 50;
return list[at] | 0;
}`;

/** `watched` tells watch.ts of each access, for the run as plain JavaScript. */
function loopOf({ seed, depth }, { shifts, types, tiled }, watched) {
  const { below, chance, pick, weighted } = dice(seed);
  const count = pick([2, 4, 4, 4, 4, 4, 4, 4, 8, 8, 8, 6, 12]);
  const from = pick([0, 0, 0, 0, 4, -4, -8, 1, 2]);
  const lane = from ? `(k - ${from})` : 'k';
  const exchanges = tiled && chance(0.4);
  const written = ['p', 'q', ...(tiled && !exchanges ? ['tile', 'tile'] : [])];
  const slack = () => Math.min(SPAN - count, pick([0, 0, 0, 4, 8, 2, 1]));
  const usual = slack();
  const own = (array) =>
    `${SPAN} * ${array === 'tile' ? 't' : 'g'} + ${shifts[array]} + ${chance(0.9) ? usual : slack()} + ${chance(0.95) ? lane : `(${count - 1} - ${lane})`}`;
  const anywhere = () =>
    weighted([
      [6, () => 'i'],
      [2, () => `${pick(['n', '4 * n', 'n * g', '(n & ~3)', '(n << 1)', 'cursor'])} + ${lane}`],
      [1, () => `i + ${pick([-8, -4, 1, 2, 4])}`],
      [1, () => `((u + i) | 0)`],
      [0.5, () => `a.length - ${count} + ${lane}`],
      [0.5, () => pick(['g', `2 * ${lane}`, `${SPAN} - k`])],
    ]);
  const place = () => {
    const array = pick(['a', 'a', 'b', 'b', pick(written), ...(exchanges ? ['tile', 'tile'] : [])]);
    if (written.includes(array)) return [array, own(array)];
    return [array, array === 'tile' ? `${SPAN} * (${BLOCK - 1} - t) + ${lane}` : anywhere()];
  };
  const read = ([array, index], observed = false) =>
    watched ? `$.read(${array}, ${index}, ${observed})` : `${array}[${index}]`;
  const target = (array, index) => `${array}[${watched ? `$.write(${array}, ${index})` : index}]`;
  const element = () => {
    const [array, index] = place();
    return chance(0.5) && !index.includes('u +')
      ? read([array, index])
      : `(${array}[${index}] ?? ${below(9)})`;
  };
  const test = () =>
    weighted([
      [5, () => `i ${pick(['<', '<', '<='])} ${pick(['m', 'm', 'a.length', 'p.length'])}`],
      [1, () => `m ${pick(['>', '>=', '<', '!=='])} ${anywhere()}`],
      [1, () => `((u + i) | 0) ${pick(['<', '>'])} m`],
      [1, () => pick(['n > 0', 'g !== 1', `k < ${from + 3}`, 'i >= 4', '(h & 1) === 0'])],
      [1, () => `${element()} > 0`],
      [1.5, () => `(${test()} ${pick(['&&', '&&', '||'])} ${test()})`],
    ]);
  const value = () =>
    weighted([
      [5, element],
      [2, () => `((${element()} | 0) * ${pick([3, 100, -7])} + k) % 30000`],
      [1, () => `(${test()} ? ${element()} | 0 : ${chance(0.5) ? element() : 0} | 0)`],
      [1, () => pick(['k', '(h & 1023)', 'i'])],
      [0.5, () => `first(b, ${pick(['i', 'i - 4'])})`],
    ]);
  const store = () => {
    const array = pick(written);
    const index = own(array);
    if (chance(0.7)) return `${target(array, index)} = ${value()};`;
    // A sum with a float would round a large u32.
    const term = `(${value()}) & 1023`;
    return watched
      ? `${target(array, index)} = ${read([array, index])} + (${term});`
      : `${array}[${index}] += ${term};`;
  };
  const fold = (text) => `h = (Math.imul(h, 31) + (${text} | 0)) | 0;`;
  const several = (levels) =>
    Array.from({ length: pick([1, 1, 2]) }, () => statement(levels)).join('\n');
  const statement = (levels) =>
    weighted([
      [6, store],
      [2, () => fold(`(${value()})`)],
      [0.5, () => fold(read([pick(['a', 'b']), 'i'], true))],
      [0.4, () => `atomic.add(out, g, (${value()}) | 0);`],
      [
        types.p === Int32Array && 0.5,
        () => `if (${own('p')} < 0) h++; else if (p.length > 200) atomic.add(p, ${own('p')}, 1);`,
      ],
      [0.2, () => `if (${test()}) ${pick(['continue', 'break'])};`],
      [levels > 0 && 4, () => `if (${test()}) {\n${several(levels - 1)}\n}`],
      [levels > 0 && 1, () => `if (${test()}) {\n${several(0)}\n} else {\n${several(0)}\n}`],
      [levels > 0 && 0.5, () => `for (let j = 0; j < 2; j++) {\n${several(0)}\n}`],
    ]);

  const outlives = chance(0.2);
  const end = chance(0.8) ? `k < ${from + count}` : `k <= ${from + count - 1}`;
  const loop = `{
${outlives ? 'let k;' : ''}for (${outlives ? '' : 'let '}k = ${from}; ${end}; k++) {
const i = ${pick([count, SPAN])} * g + ${lane};
${tiled && !exchanges && chance(0.4) ? `${target('tile', own('tile'))} = ${read(['a', 'i'])};` : several(depth)}
}${outlives ? `\n${fold('k')}` : ''}
cursor += ${pick([4, 4, 8, 'n', 1])};
}`;
  const repeated = chance(0.2) ? `for (let round = 0; round < 2; round++) ${loop}` : loop;
  return exchanges ? `barrier();\n${repeated}\nbarrier();` : repeated;
}

function inputsOf(types, tiled) {
  return ({ below, chance, pick }) => {
    const threads = tiled ? BLOCK * (1 + below(2)) : 1 + below(6);
    const roomy = chance(0.6);
    const array = (Type) => {
      const length = roomy || chance(0.5) ? 208 + pick([0, 0, 0, 1, 2]) : below(SPAN * threads + 2);
      const values = Array.from({ length }, () => below(400) - 150);
      return Type === Halves ? halvesOf(values) : Type.from(values);
    };
    return {
      shape: tiled ? { threads, block: BLOCK } : { threads },
      args: [
        ...[types.a, types.b, types.p, types.q].map(array),
        new Int32Array(threads),
        pick([0, 0, 8, 8, 8, 16, 4, 2, 3, -8]),
        pick([below(SPAN * threads), below(SPAN * threads), 999, -1, 2 ** 31 - 1]),
        pick([0, 8, 16, 5, 2 ** 31 - 8, 2 ** 32 - 8]),
      ],
    };
  };
}

export function renderPackets(program) {
  const { chance, pick } = dice(program.seed);
  // Not every device has doubles.
  const any = () => pick(NUMBERS.filter((Type) => Type !== Float64Array));
  const usual = pick([Int32Array, Float32Array, Halves, any()]);
  const type = () => (chance(0.6) ? usual : any());
  const shift = () => pick([0, 0, 0, 0, 'n', 4, -4, 1]);
  const types = { a: type(), b: type(), p: type(), q: type() };
  const shifts = { p: shift(), q: shift(), tile: pick([0, 0, 0, 0, 4]) };
  const tiled = chance(0.4);
  const tile = `const t = threadIdx.x, tile = shared(${pick('aaab')}, ${SPAN * BLOCK + pick([0, 4, 8, 5])});`;
  const last = `barrier();
for (let j = t; j < tile.length; j += ${BLOCK}) h = (Math.imul(h, 31) + (tile[j] | 0)) | 0;`;
  const code = (params, watched) => `${HELPER}
/* @kernel${tiled ? ` block=${BLOCK}` : ''} */
function kernel(${params}) {
const g = globalIdx.x;
let h = 1, cursor = 0;
${tiled ? tile : ''}
${program.body
  .slice(0, MAX_LOOPS)
  .map((node) => loopOf(node, { shifts, types, tiled }, watched))
  .join('\n')}
${tiled ? last : ''}
out[g] ^= h;
}`;
  const arrays = Object.entries(types).map(
    ([name, Type]) => `${name}: ${new Type()[Symbol.toStringTag]}`,
  );
  const params = `${arrays.join(', ')}, out: Int32Array, n: i32, m: i32, u: u32`;
  return {
    source: code(params, false),
    watched: code(params.replace(/: [^,]+/g, ''), true),
    draw: inputsOf(types, tiled),
  };
}
