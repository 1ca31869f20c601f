// Generates solvers: threads that sweep a row or a column and read what they wrote, and serial stretches between
// kernels. These are the loops whose elements stay in variables, or are never uploaded.
import { dice } from '../dice';
import { ARRAYS, TYPES } from './nests';

/** Each row and column has a margin, so most indexes are in range. */
const WIDTH = '(n + m + 9)';

function thread({ chance, pick, below }) {
  const isRow = chance(0.5);
  const at = (along) =>
    isRow ? `(i + 1) * ${WIDTH} + ${along} + 4` : `(${along} + 4) * ${WIDTH} + i + 1`;
  const own = pick(['c', 'd']);
  const element = (...places) => `${pick([own, own, own, 'a', 'c', 'd'])}[${at(pick(places))}]`;
  const perhaps = (statement) => (chance(0.12) ? `if (a[i] > 3) ${statement}` : statement);
  const store = (places, sources) =>
    perhaps(
      `${own}[${at(pick(places))}] ${pick(['=', '=', '+=', '-='])} ${element(...sources)} ${pick(['+', '-', '* 0.3 +'])} ${pick(['q', 'b[i]', element(...sources)])};`,
    );
  const fixed = ['0', '-1', 'm', 'p'];
  function sweep() {
    const step = pick([1, 1, 1, 2]);
    const [low, high] = [pick(['0', '1', 'p', 'p + 1']), pick(['m', 'm', 'i', 'p'])];
    const head = chance(0.3)
      ? `let j = ${high} - 1; j >= ${low}; j -= ${step}`
      : `let j = ${low}; j < ${high}; j += ${step}`;
    const moving = ['j', 'j - 1', 'j + 1', `j - ${step}`, `j + ${step}`];
    const body = [chance(0.4) ? store(fixed, ['j']) : store(['j', 'j', 'j + 1'], moving)];
    if (chance(0.3)) body.splice(below(2), 0, `b[i] += ${element(...moving, ...fixed)};`);
    if (chance(0.1)) body.splice(below(2), 0, store(moving, moving));
    if (chance(0.05)) body.splice(below(2), 0, `if (a[j] > 9) ${pick(['break', 'continue'])};`);
    return `for (${head}) { ${body.join(' ')} }`;
  }
  const plain = () =>
    perhaps(`${pick([own, 'b'])}[i] ${pick(['=', '=', '+='])} ${pick(['q', 'a[i]', 'b[i]'])};`);
  const part = () => pick([sweep, sweep, sweep, () => store(fixed, fixed)])();
  const parts = chance(0.15) ? [plain(), plain()] : Array.from({ length: 1 + below(3) }, part);
  return `for (let i = 0; i < n; i++) {\n${parts.join('\n')}\n}`;
}

function stretch({ pick }) {
  return [
    pick(['x = 0;', 'x = 0;', 'x = q;', '']),
    `for (k = 0; k < m; k++) ${pick(['x += c[k + r] * 0.3;', 'd[k + 1] += d[k];', 'x = x / 2 + d[b[k] & 7];'])}`,
    pick(['b[r] = x;', 'b[r] = Math.sqrt(x);', 'c[0] += x;', 'q = x;', 's += x;', '']),
  ].join('\n');
}

export function generateSweeps(seed) {
  const roll = dice(seed);
  const types = roll.chance(0.8)
    ? ARRAYS.map(() => roll.pick(['Float64', 'Float64', 'Float32', roll.pick(TYPES)]))
    : undefined;
  const parts = roll.chance(0.4) && [thread(roll), stretch(roll)];
  const loops = parts
    ? `for (let r = 0; r < 3; r++) {\n${(roll.chance(0.5) ? parts : parts.reverse()).join('\n')}\n}`
    : thread(roll);
  const tags = types
    ? `/** ${ARRAYS.map((name, i) => `@param {${types[i]}Array} ${name}`).join('\n * ')} */`
    : '';
  const source = `${tags}
function run(a, b, c, d, n, m, p, q, s) {
let k = 0, x = 1;
${loops}
return [${['s', 'k', 'x'].filter(() => roll.chance(0.3))}];
}`;
  return { source, types };
}
