// Damages the fixtures' kernels at random. Each must then compile or get a diagnostic, and soon.
//   node .bundle/mutate.cjs --runs N --seed S      (from the repository's root)
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { compile } from '../packages/compiler/src';
import { dice } from './dice';

/** Far more than any fixture takes. A true hang is for the caller's time limit to catch. */
const PATIENCE_MS = 10_000;

const TOKENS =
  /\/\*[^]*?\*\/|\/\/.*|'[^'\n]*'|[\w$]+(?:\.\d+)?|\.\.\.|=>|[-+*/%&|^<>=!?]+|\s+|[^]/g;
const ODD = [
  '0',
  '-1',
  '1.5',
  '1e40',
  'NaN',
  '7n',
  "'a'",
  'true',
  'undefined',
  'null',
  '[]',
  '[1, 2]',
  '({})',
  '({ x: 1 })',
  '(() => 1)',
  'Math',
  'globalIdx',
  'this',
  '4294967296',
];
const OPERATORS = [
  '+',
  '-',
  '*',
  '/',
  '%',
  '**',
  '&',
  '|',
  '<<',
  '>>>',
  '&&',
  '||',
  '??',
  '<',
  '===',
  '==',
  '=',
  '+=',
  '||=',
  ',',
];
const KEYWORDS = [
  ['const', 'let', 'var'],
  ['break', 'continue', 'return'],
  [
    'i32',
    'u32',
    'f32',
    'f64',
    'i64',
    'number',
    'boolean',
    'Uint8Array',
    'Float32Array',
    'BigInt64Array',
  ],
];

function readModule(specifier, importer) {
  const filename = join(dirname(importer), `${specifier}.ts`);
  return existsSync(filename) ? { filename, source: readFileSync(filename, 'utf8') } : undefined;
}

const corpus = readdirSync('fixtures', { recursive: true })
  .filter((file) => file.endsWith('.ts'))
  .sort()
  .map((file) => ({
    filename: join('fixtures', file),
    source: readFileSync(join('fixtures', file), 'utf8').split(
      /^export const (?:cases|checks)/m,
    )[0],
  }))
  .filter(({ source }) => /^\/\* @kernel/m.test(source));

/** Most changes keep the syntax whole, so that they reach the compiler's later phases. */
function mutate(source, { pick, below, chance, weighted }) {
  const parts = source.split(/(?=^\/\* @kernel)/m);
  const kept = 1 + below(parts.length - 1);
  const before = parts.slice(0, kept).join('').replaceAll('@kernel', '');
  const after = parts
    .slice(kept + 1)
    .join('')
    .replaceAll('@kernel', '');
  // The helpers that a kernel calls mostly stand just above it.
  const reach = before.lastIndexOf('\n\n', before.length - (chance(0.5) ? 0 : below(900)));
  const end = parts[kept].indexOf('\n}\n') + 3;
  let tokens = (before.slice(Math.max(reach, 0)) + parts[kept].slice(0, end)).match(TOKENS);

  for (let changes = 1 + below(2); changes > 0; changes--) {
    const where = (test) => pick(tokens.flatMap((token, i) => (test(token) ? [i] : []))) ?? 0;
    const isKeyword = (token) =>
      /^(function|if|else|for|of|while|do|switch|case|new|type|interface|export|import|from)$/.test(
        token,
      ) || KEYWORDS.flat().includes(token);
    const isValue = (token) => /^[\w']/.test(token) && !isKeyword(token);
    const replace = (test, make) => {
      const at = where(test);
      tokens[at] = make(tokens[at]);
    };
    const lines = (change) => {
      const all = tokens.join('').split('\n');
      const statement = () =>
        pick(all.flatMap((line, i) => (/^ +.*;$/.test(line) ? [i] : []))) ?? 0;
      change(all, statement(), statement());
      tokens = all.join('\n').match(TOKENS);
    };
    const value = () => (chance(0.6) ? tokens[where(isValue)] : pick(ODD));
    weighted([
      [6, () => replace(isValue, value)],
      [
        2,
        () =>
          replace(isValue, (token) =>
            pick([
              `(${value()} ? ${token} : ${value()})`,
              `[${token}][0]`,
              `${token}[${value()}]`,
              `${token}(${value()})`,
              `(${token} ${pick(OPERATORS)} ${value()})`,
            ]),
          ),
      ],
      [
        3,
        () =>
          replace(
            (token) => OPERATORS.includes(token),
            () => pick(OPERATORS),
          ),
      ],
      [
        2,
        () =>
          replace(
            (token) => KEYWORDS.flat().includes(token),
            (token) => pick(KEYWORDS.find((group) => group.includes(token)) ?? [token]),
          ),
      ],
      [2, () => lines((all, from, to) => all.splice(to, 0, ...all.splice(from, 1)))],
      [1, () => lines((all, from) => all.splice(from, 1))],
      [
        2,
        () =>
          lines(
            (all, from) =>
              (all[from] =
                `${pick([`if (${value()})`, `while (${value()})`, `for (const e of ${value()})`, 'superstep:'])} { ${all[from]} }`),
          ),
      ],
      [0.5, () => tokens.splice(below(tokens.length), 1 + below(3))],
    ]);
  }
  return before.slice(0, Math.max(reach, 0)) + tokens.join('') + parts[kept].slice(end) + after;
}

function problemWith(source, filename) {
  const start = performance.now();
  try {
    const { diagnostics } = compile(source, { filename, readModule, verify: true });
    const crash = diagnostics.find(({ code }) => code === 'internal-error');
    if (crash) return { problem: `${crash.message}\n${crash.frame}` };
    return performance.now() - start > PATIENCE_MS
      ? { problem: 'it took too long' }
      : { outcome: diagnostics[0]?.code ?? 'compiled' };
  } catch (error) {
    return { problem: error.stack };
  }
}

const { values } = parseArgs({
  options: { runs: { type: 'string', default: '500' }, seed: { type: 'string', default: '1' } },
});
const outcomes = { compiled: 0, 'syntax-error': 0, refused: 0, crashed: 0 };
for (let seed = +values.seed; seed < +values.seed + +values.runs; seed++) {
  const roll = dice(Math.imul(seed, 0x2c1b3c6d));
  const { filename, source } = roll.pick(corpus);
  const mutant = mutate(source, roll);
  const { problem, outcome } = problemWith(mutant, filename);
  outcomes[problem ? 'crashed' : outcome in outcomes ? outcome : 'refused']++;
  const changed = mutant
    .split('\n')
    .filter((line) => !source.replaceAll('@kernel', '').includes(line.replace('@kernel', '')));
  if (problem)
    console.log(
      `CRASH with --seed ${seed} --runs 1, in ${filename}\n${changed.join('\n')}\n${problem}\n`,
    );
}
console.log(
  Object.entries(outcomes)
    .map(([name, count]) => `${count} ${name}`)
    .join(', '),
);
if (outcomes.crashed > 0) process.exitCode = 1;
