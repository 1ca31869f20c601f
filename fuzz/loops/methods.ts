// Generates classes, and loops that call their methods. Now and then an object's method is not the one in the source.
import { dice } from '../dice';

const LAYOUTS = [
  'this.data[y * this.w + x]',
  'this.data[x * this.h + y]',
  'this.rows[y][x]',
  'this.data[this.index(x, y)]',
];

/** One class in one of the ways to write it. Each member is a name, parameters and a body. */
function spelled({ pick }, name, parent, members) {
  const method = ([key, params, body]) => `${key}(${params}) { ${body} }`;
  const style =
    members.some(([, , body]) => /super/.test(body)) || parent
      ? 'class'
      : pick(['class', 'prototype', 'literal']);
  if (style === 'class')
    return `class ${name} ${parent ? `extends ${parent} ` : ''}{\n${members.map(method).join('\n')}\n}`;
  if (style === 'literal')
    return `function ${name}() {}\n${name}.prototype = {\n${members.map(method).join(',\n')}\n};`;
  const assigned = members.map(([key, params, body]) => {
    const [kind, accessor] = key.split(' ');
    return accessor
      ? `Object.defineProperty(${name}.prototype, '${accessor}', { configurable: true, ${kind}: function (${params}) { ${body} } });`
      : `${name}.prototype.${key} = function (${params}) { ${body} };`;
  });
  return [`function ${name}() {}`, ...assigned].join('\n');
}

function classes(roll) {
  const { pick, chance } = roll;
  const grid = (element) => [
    ['get', 'x, y', `return ${element}${pick(['', ' * GAIN', ' + half(x)', ' + this.bias'])};`],
    [
      'set',
      'x, y, v',
      `${pick(['', "if (v > 40) throw new Error('large'); "])}${element} = v; return this;`,
    ],
  ];
  const shared = [
    ['index', 'x, y', `return ${pick(['y * this.w + x', '(this.h - 1 - y) * this.w + x'])};`],
    ['get height', '', 'return this.h;'],
    ['sum', 'y', 'let s = 0; for (let x = 0; x < this.w; x++) s += this.get(x, y); return s;'],
  ];
  const override = pick([
    [['get', 'x, y', 'return super.get(x, y) + 1;']],
    [['index', 'x, y', 'return x * this.h + y;']],
    grid(pick(LAYOUTS)),
  ]);
  const particle = [
    ['move', 'dt', `this.x += this.v * dt; ${chance(0.5) ? 'if (this.x > 3) this.turn();' : ''}`],
    ['turn', '', 'this.v = -this.v;'],
    ['get energy', '', 'return this.v * this.v;'],
    ['set speed', 'v', 'this.v = v * GAIN;'],
  ];
  return [
    spelled(roll, 'Grid', undefined, [...grid(pick(LAYOUTS)), ...shared]),
    spelled(roll, 'Other', 'Grid', override),
    spelled(roll, 'Dot', undefined, particle),
    spelled(roll, 'Fast', 'Dot', [
      pick([
        ['move', 'dt', 'super.move(2 * dt);'],
        ['turn', '', 'this.v = 0;'],
      ]),
    ]),
  ].join('\n');
}

/** What a program does to its objects before the loop. The build must not see these as definitions. */
const FLAWS = `[
() => patch(Grid.prototype, 'get', 'return x - y'),
() => patch(Grid.prototype, 'index', 'return x'),
() => patch(Other.prototype, 'get', 'return 3'),
() => patch(b, 'get', 'return this.data[x * this.w + y] * 3'),
() => patch(a, 'set', 'this.data[0] += x'),
() => patch(dots[1], 'move', 'this.x = 9'),
() => patch(Dot.prototype, 'turn', 'this.v++'),
() => { b['g' + 'et'] = new Function('GAIN', 'half', 'return ' + String(b.get).replace(/^get/, 'function'))(5, Math.abs); },
() => Object.defineProperty(b, 'hei' + 'ght', { value: 2 }),
() => Object.defineProperty(dots[0], 'ene' + 'rgy', { value: 2 }),
() => Object.defineProperty(dots[2], 'spe' + 'ed', { value: 2, writable: true }),
() => { dots[1] = { ...dots[1] }; },
() => { dots[1] = dots[2]; },
() => { b.data = a.data; b.rows = a.rows; },
() => { b = null; },
]`;

export function generateMethods(seed) {
  const roll = dice(seed);
  const { pick, weighted, below } = roll;
  const number = (depth, x) =>
    weighted([
      [
        4,
        () =>
          `${pick(['b', 'b', 'b', 'a', 'o.inner'])}.get(${pick([x, x, '0', `w - 1 - ${x}`])}, y)`,
      ],
      [
        1,
        () =>
          pick(['b.sum(y)', 'b.height', 'dots[y].energy', 'y', '(o.mask ? o.mask.get(0, y) : 1)']),
      ],
      [
        depth > 0 && 4,
        () => `(${number(depth - 1, x)} ${pick(['+', '-'])} ${number(depth - 1, x)})`,
      ],
    ]);
  const statement = () =>
    weighted([
      [4, () => `for (let x = 0; x < w; x++) a.set(x, y, ${number(2, 'x')});`],
      [2, () => `dots[y].move(${number(1, '1')});`],
      [1, () => `dots[y].speed = ${number(1, '1')};`],
      [2, () => `out[y] = ${number(2, '1')};`],
    ]);
  const body = Array.from({ length: 1 + below(2) }, statement).join('\n');
  const loop = `for (let y = 0; y < ${pick(['b.height', 'dots.length'])}; y++) {\n${body}\n}`;
  const source = `'use strict';
const GAIN = 2;
function half(v) { return v / 2; }
${classes(roll)}
function patch(object, name, body) { object[name] = new Function('x', 'y', body); }
function work(a, b, dots, out, o, w) {
${roll.chance(0.2) ? `for (let t = 0; t < 3; t++) {\n${loop}\n[a, b] = [b, a];\n}` : loop}
}
function run(first, second, points, out, { w, h, kinds, flaw }) {
const sized = (data) => ({ data, w, h, bias: 1, rows: Array.from({ length: h }, (_, y) => data.subarray(y * w, y * w + w)) });
let a = kinds[0] ? new Other() : new Grid(), b = kinds[1] ? new Other() : new Grid();
Object.assign(a, sized(first));
Object.assign(b, sized(second));
const dots = points.map((point, i) => Object.assign(kinds[2] && i % 2 ? new Fast() : new Dot(), point));
const o = { inner: b, mask: kinds[3] ? b : null };
${FLAWS}[flaw]?.();
work(a, b, dots, out, o, w);
return dots.map(({ x, v }) => [x, v]);
}`;
  return { source };
}

export function methodArguments(seed) {
  const { below, chance } = dice(seed);
  const [w, h] = [3 + below(4), 3 + below(4)];
  const numbers = (length) => Float64Array.from({ length }, () => below(16) / 4);
  const points = Array.from({ length: h }, () => ({ x: below(8) / 2, v: below(5) - 2 }));
  const kinds = Array.from({ length: 4 }, () => chance(0.4));
  return [numbers(w * h), numbers(w * h), points, numbers(h), { w, h, kinds, flaw: below(30) }];
}
