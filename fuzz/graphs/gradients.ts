// Random kernels with loops, jumps and local arrays. Their reverses must agree with finite differences of the plain function.
import * as runtime from 'superstep';
import { compile, formatDiagnostics } from 'superstep/compiler';
import { Tape } from 'superstep/graph';
import { assertClose } from '../../fixtures/graph/imported/compare';
import { floats } from '../../fixtures/harness/case';
import { dice } from '../dice';

const [LENGTH, THREADS] = [7, 4];

/** Each thread has two elements of `out`. It may read back what it adds up there. */
function generate(seed, withCalls) {
  const { below, chance, pick, weighted } = dice(seed);
  let [names, inHelper] = [0, false];
  const whole = ({ counters }) =>
    pick([...counters, 'i', 'n', `${pick(['i', ...counters])} + n`, String(below(5))]);
  const real = (scope, depth = 2) => {
    const inner = () => real(scope, depth - 1);
    return weighted([
      [4, () => pick(scope.reals)],
      [2, () => (chance(0.3) ? `x[i]` : `x[(${whole(scope)}) % ${LENGTH}]`)],
      [1, () => `own[(${whole(scope)}) % 3]`],
      [0.3, () => `(x[${whole(scope)} + 3] ?? 0.5)`],
      [0.5, () => pick(['0.7', '-1.3'])],
      [depth > 0 && 6, () => `(${inner()} ${pick([...'+-**'])} ${inner()})`],
      [
        depth > 0 && 2,
        () =>
          `${pick(['Math.sin', 'Math.atan', withCalls && !inHelper ? 'helper' : 'bend'])}(${inner()})`,
      ],
      [depth > 0, () => `(${test(scope)} ? ${inner()} : ${inner()})`],
    ]);
  };
  const test = (scope) =>
    chance(0.6)
      ? `(${whole(scope)}) % 3 ${pick(['===', '!=='])} ${below(3)}`
      : `${pick(scope.reals)} > ${pick([0.123, -0.321])}`;
  const block = (scope, depth) => {
    const own = { ...scope, reals: [...scope.reals] };
    return `{\n${Array.from({ length: 1 + below(4) }, () => statement(own, depth)).join('\n')}\n}`;
  };
  function loop(scope, depth) {
    const k = `k${names++}`;
    const body = block(
      { ...scope, counters: [...scope.counters, k], labels: [...scope.labels, `${k}s`] },
      depth - 1,
    );
    const bound = `(${whole(scope)}) % ${depth > 2 ? 11 : 4}`;
    return `${k}s: for (let ${k} = ${pick([`0; ${k} < ${bound}; ${k}++`, `${bound}; ${k} > 0; ${k} -= 2`, `1; ${k} <= ${bound}; ${k} *= 2`])}) ${body}`;
  }
  function statement(scope, depth) {
    const target = () => (chance(0.25) ? `own[(${whole(scope)}) % 3]` : pick(scope.reals));
    return weighted([
      [3, () => `${target()} ${pick(['=', '+=', '*='])} Math.sin(${real(scope)});`],
      [1, () => `${target()} += 0.1 * x[(${whole(scope)}) % ${LENGTH}];`],
      [1, () => [`let v${++names} = Math.atan(${real(scope)});`, scope.reals.push(`v${names}`)][0]],
      [0.5, () => `n = (n * 3 + ${whole(scope)}) % 5;`],
      [
        !inHelper,
        () => `out[2 * i + ((${whole(scope)}) & 1)] ${pick(['=', '+=', '-='])} ${real(scope, 1)};`,
      ],
      [
        depth > 0 && 1.5,
        () =>
          `if (${test(scope)}) ${block(scope, depth - 1)}${chance(0.5) ? ` else ${block(scope, depth - 1)}` : ''}`,
      ],
      [depth > 0 && 2, () => loop(scope, depth)],
      [
        scope.labels.length > 0,
        () => `if (${test(scope)}) ${pick(['break', 'continue'])} ${pick(scope.labels)};`,
      ],
      [0.15, () => `if (${test(scope)}) return${inHelper ? ' a' : ''};`],
    ]);
  }
  const scope = { reals: ['a', 'b'], counters: [], labels: [] };
  function helper() {
    inHelper = true;
    const inside = block(scope, 2);
    inHelper = false;
    return `function helper(a) { let b = x[i + 2], n = i + 1; const own = [a, 0.2, b]; ${inside} return Math.sin(a * b + own[1]); }`;
  }
  return `function bend(y) { if (y > 0.4) return Math.cos(y); for (let k = 0; k < 2; k++) y = Math.sin(y) + 0.1; return y; }
function body(x, out, i) {
${withCalls ? helper() : ''}
let a = x[i], b = 0.5 * x[i + 1], n = i + 2;
const own = [0.3, a * b, x[0]];
${block(scope, 3)}
${loop(scope, 3)}
out[2 * i] += a * b + own[0] * own[1] + own[2];
}`;
}

function differences(body, at, seed, step) {
  const loss = (x) => {
    const out = new Float64Array(seed.length);
    for (let i = 0; i < THREADS; i++) body(x, out, i);
    return out.reduce((sum, value, i) => sum + value * seed[i], 0);
  };
  const moved = (i, by) => loss(Float64Array.from(at).with(i, at[i] + by));
  return Array.from(at, (_, i) => (moved(i, step) - moved(i, -step)) / (2 * step));
}

export async function checkGradient(number, { features }, target) {
  const Type = number % 2 && features.includes('f64') ? Float64Array : Float32Array;
  const forceCalls = number % 3 === 0;
  const plain = generate(number, forceCalls);
  const source = `const { globalIdx } = require('superstep');\n${plain}
/** @kernel grad
 * @param {${Type.name}} x
 * @param {${Type.name}} out */
function kernel(x, out) { body(x, out, globalIdx.x); }`;
  const [data, seed] = [
    floats(LENGTH, -1, 1 + (number % 9) / 9, Type),
    floats(2 * THREADS, 0.5, 1.5, Type),
  ];
  const body = new Function(`${plain}; return body`)();
  const [expected, coarse] = [1e-6, 1e-4].map((step) => differences(body, data, seed, step));
  // It is too near a jump, or too steep.
  if (expected.some((slope, i) => !(Math.abs(slope - coarse[i]) < 1e-4))) return false;
  try {
    const { code, diagnostics } = compile(source, {
      filename: 'fuzz.cjs',
      targets: [target],
      verify: true,
      forceCalls,
    });
    if (diagnostics.length > 0) throw new Error(formatDiagnostics(diagnostics));
    const kernel = new Function('require', `${code}\nreturn kernel;`)(() => runtime);
    using x = runtime.Vector.from(data);
    using out = new runtime.Vector(Type, seed.length);
    using tape = new Tape();
    await runtime.launch(kernel, { threads: THREADS, tape }, x, out);
    await tape.backward(out, seed);
    assertClose(
      await tape.grad(x).read(),
      expected,
      'the gradient',
      Type === Float64Array ? 1e-6 : 1e-3,
    );
    return true;
  } catch (error) {
    throw Object.assign(error, { source });
  }
}
