import { openGraph, writeSafetensors } from 'superstep/graph';
import { buildGraph, compileGraph, parseGraph } from 'superstep/graph/compiler';

const WEIGHTS = writeSafetensors({
  'layer0.w': {
    shape: [2, 2],
    data: [
      [1, 2],
      [3, 4],
    ],
  },
  'layer1.w': { shape: [2, 2], data: [0, 1, 1, 0] },
  linear: { shape: [2, 3], data: [1, 2, 3, 4, 5, 6] },
  bias: { shape: [2], data: [10, 20] },
});
const read = (text) =>
  parseGraph(text, {
    filename: 'm.graph',
    readFile: (path) => (path === 'w.st' ? WEIGHTS : Uint8Array.of(1)),
  });
const binaryOf = (model) => compileGraph(model, { targets: ['js'] });

const LINES = [
  'input x: f32[2]',
  'param w: f32[2, 2] = [[1, -2], [3, 4]]',
  'state total: f32[2] = 0',
  'h = relu(matmul(x, w)) # the hidden layer',
  'next total = add(total, h)',
  'output y = add(total, h)',
];

const built = buildGraph((g) => {
  const h = g.name('h', g.relu(g.matmul(g.input('x', [2]), g.param('w', [2, 2], [1, -2, 3, 4]))));
  const total = g.state('total', [2], 0);
  g.next(total, g.add(total, h));
  g.output('y', g.add(total, h));
});

test.each([
  ['as it is', LINES.join('\n')],
  ['backwards', LINES.toReversed().join('\n')],
  [
    'with a BOM, CRLF, tabs and blank lines',
    `\uFEFF\r\n${LINES.join(' \t\r\n\r\n\t').replaceAll(' ', '\t')}\r\n`,
  ],
  [
    'with CR, and lists over several lines',
    LINES.join('\r').replaceAll(', ', ',\r').replace(']]', '],\r]'),
  ],
  ['with dead nodes', `${LINES.join('\n')}\nparam unused: f32[9] = 1; dead = exp(unused)`],
])('a spec %s gives the binary that the builder does', async (_, text) => {
  expect(await binaryOf(await read(text))).toEqual(await binaryOf(built));
});

test('a model cannot be changed', () => {
  expect(built).toEqual({
    inputs: { x: [2] },
    params: { w: [2, 2] },
    states: { total: [2] },
    outputs: { y: [2] },
  });
  expect([built, built.inputs, built.inputs.x].every(Object.isFrozen)).toBe(true);
});

test('repeats nest, and load their weights', async () => {
  const model = await read(`output y = add(h[2, 0], bias)
    param bias: f32[2] = load("w.st")
    repeat i in 0..2 {
      param w[i]: f32[2, 2] = load('w.st', "layer{i}.w")
      repeat j in 0..2 { h[i, j + 1] = add(h[i, j], j) }
      h[i + 1, 0] = matmul(h[i, 2], w[i])
    }
    input x: f32[2]
    h[0, 0] = x`);
  const graph = await openGraph(await binaryOf(model));
  // (1, 2) + 1 gives (11, 16) through the first matrix. That + 1 is swapped by the second.
  expect([...(await graph.tick({ x: [1, 2] })).y]).toEqual([17 + 10, 12 + 20]);
});

test('a matrix is transposed as it is loaded', async () => {
  const model = await read('param w: f32[3, 2] = load("w.st", "linear", transpose=true)\noutput w');
  expect([...(await (await openGraph(await binaryOf(model))).tick({})).w]).toEqual([
    1, 4, 2, 5, 3, 6,
  ]);
});

test.each([
  ['[2097152]', '[2097152]'],
  ['[4, 262144]', '[262144, 16]'],
])('a long product of %s and %s keeps its digits', async (a, b) => {
  const model = await read(
    `param a: f32${a} = 0.1; param b: f32${b} = 0.1; output y = matmul(a, b)`,
  );
  const graph = await openGraph(await compileGraph(model, { targets: ['wasm'] }), {
    device: 'wasm',
  });
  expect((await graph.tick({})).y[0] / (0.01 * JSON.parse(b)[0])).toBeCloseTo(1, 4);
});

test('a chain may be deeper than the stack', async () => {
  const model = await read(
    'output y = h[9000]\nrepeat i in 0..9000 { h[9000 - i] = neg(h[8999 - i]) }\ninput h[0]: f32',
  );
  const graph = await openGraph(await binaryOf(model));
  expect([...(await graph.tick({ 'h[0]': 3 })).y]).toEqual([3]);
});

const X = 'input x: f32[2, 3]\n';

// The error must be reported where the spec has a ▸.
test.each([
  ['▸', 'no output and no state'],
  ['input x: ▸i32[2]', 'Expected f32'],
  ['input x▸\n', 'a type'],
  ['input ▸x: f32[0]', 'whole numbers from 1 up'],
  ['input ▸x: f32[65536, 65536]', 'at most 268435456 elements'],
  ['input x: f32[▸n]', 'n is not the counter'],
  ['▸inptu x: f32[2]', 'starts no statement'],
  [`${X}y = x ▸+ x`, 'write add(a, b)'],
  [`${X}y = relu(x▸`, 'the end of the file'],
  [`${X}\r\n\ty = relu(▸z)`, 'z is not defined'],
  [`${X}y = ▸rleu(x)`, 'no operation rleu'],
  [`${X}▸x = 1`, 'defined twice, first on line 1'],
  [`${X}a = add(x, b)\nb = relu(▸a)`, 'cycle: a needs b needs a'],
  [`${X}y = relu(▸matmul(x, x))`, 'cannot multiply f32[2, 3] by f32[2, 3]'],
  [`${X}input v: f32[2]\ny = ▸add(x, v)`, 'cannot broadcast'],
  [`${X}y = ▸sum(x, axis=2)`, 'no axis 2'],
  [`${X}y = ▸sum(x, 1)`, 'axis=1'],
  [`${X}y = ▸softmax(x, dim=1)`, 'no option "dim"'],
  [`${X}y = ▸reshape(x, [5])`, 'needs a shape of 6 elements'],
  [`${X}▸y: f32[3] = relu(x)`, 'declared as f32[3]'],
  [`${X}next ▸x = x`, 'x is not a state'],
  [`${X}state s: f32[2] = 0\nnext ▸s = x`, 'its next value is f32[2, 3]'],
  ['state ▸s: f32[2] = 0\noutput s', 'has no next value'],
  ['param ▸w: f32[2, 2] = [[1, 2], [3]]', 'the length of w[1] is 1'],
  ['param w: f32[1] = [▸1e39]', 'too large'],
  ['param w: f32[2] = ▸load("w.st")', 'no tensor "w". It has layer0.w'],
  ['param bias: f32[3] = ▸load("w.st")', 'is f32[2]'],
  ['param w: f32[2] = ▸load("other")', 'cut short'],
  ['repeat i in 0..2 { param ▸w[i]: f32[268435456] = 1 }', 'which is the limit'],
  ['repeat ▸i in 0..1000000000000 { }', 'repeats too often'],
  ['repeat i in 0..2 { ▸y = 1 }', 'defined twice'],
  [`${X}repeat ▸x in 0..2 { output h[x] = relu(x) }`, 'cannot count a repeat'],
  ['h[0]▸[1] = 1', 'as h[i, j]'],
  ['▸// note', 'starts with #'],
  ['▸\uFFFD\uFFFDi\0', 'as UTF-8'],
  ['input x: f32[2]\ny = ▸crossEntropy(x, 2)', 'classes 0 to 1, but got the label 2'],
  [`${X}param l: f32[2] = [0, 1.5]\ny = ▸crossEntropy(x, l)`, 'the label 1.5'],
  ['param bias: f32[2] = ▸load("w.st", transpose=true)', 'Only a matrix'],
  ['import { k } from ▸"./k.ts"', 'Pass importModule'],
  [`y = ${'neg('.repeat(64)}neg▸(1`, 'nest at most'],
])('%j is refused', async (marked, message) => {
  const before = marked.slice(0, marked.indexOf('▸')).split('\n');
  const [line, column] = [before.length, before.at(-1).length + 1];
  const error = await read(marked.replace('▸', '')).catch((thrown) => thrown);
  expect(error).toMatchObject({
    code: 'invalid-graph',
    line,
    column,
    message: expect.stringContaining(message),
  });
  expect(error.message).toMatch(`m.graph:${line}:${column}: `);
});
