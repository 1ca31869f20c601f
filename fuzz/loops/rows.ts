// Generates loops over arrays of arrays, and their arguments. Now and then a row is shared, short, frozen or missing.
import { dice } from '../dice';

class Writer {
  /** The variables that hold a row, and the indexes that are in scope. */
  rows = [];
  columns = ['0', '1', 'i'];
  numbers = ['i', '2', '0.5', 'x[i]'];
  count = 0;
  isMaking = false;

  constructor(roll) {
    Object.assign(this, roll);
  }

  row() {
    return this.weighted([
      [6, () => `${this.pick(['a', 'b', 'b', 'o.data'])}[i]`],
      [this.rows.length > 0 && 4, () => this.pick(this.rows)],
      [2, () => `b[${this.pick(['0', 'n - 1 - i', 'to[i]', '(i + 1) % n', this.columns.at(-1)])}]`],
      [1, () => `o.cube[${this.pick(['i', '1', 'to[i]'])}][${this.column()}]`],
      [0.5, () => `o.records[i].list`],
      [0.5, () => `(i % 2 ? b[i] : ${this.pick(['o.data[i]', 'x'])})`],
      [0.3, () => `a[${this.pick(['i - 1', '0', 'to[i]'])}]`],
    ]);
  }

  column() {
    const last = this.columns.at(-1);
    return this.weighted([
      [8, () => last],
      [2, () => this.pick(this.columns)],
      [1, () => this.pick([`to[${last}]`, `n - 1 - ${last}`, `${last} >> 1`])],
      [0.3, () => this.pick([`${last} + 1`, `${last} - 1`, `${last} / 2`])],
    ]);
  }

  number(depth) {
    const inner = () => this.number(depth - 1);
    const last = this.columns.at(-1);
    return this.weighted([
      [5, () => `${this.row()}[${this.column()}]`],
      [2, () => this.pick(this.numbers)],
      [0.5, () => `${this.row()}.length`],
      [0.5, () => `(${last} > 0 ? ${this.row()}[${last} - 1] : 3)`],
      [0.5, () => `(b[i + 1]?.[${last} + 1] ?? 7)`],
      [
        0.3,
        () =>
          `${this.row()}.${this.pick(['reduce((p, q) => p + q, 0)', 'indexOf(2)', 'at(-1)', `at(${last} - 1)`, 'reduce((p) => p + 1, 0)'])}`,
      ],
      [0.3, () => `at(b, i, ${this.column()})`],
      [depth > 0 && 5, () => `(${inner()} ${this.pick(['+', '-', '*'])} ${inner()})`],
    ]);
  }

  store(target) {
    // A store past the end could lengthen the row that bounds its loop, for ever.
    const element = `${target}[${this.column().replace('+ 1', '')}]`;
    return this.weighted([
      [6, () => `${element} ${this.pick(['=', '=', '+=', '*='])} ${this.number(2)};`],
      [1, () => `${element} = 0; ${element} += ${this.number(1)};`],
      [1, () => `if (${this.number(0)} > 2) ${element} = ${this.number(1)};`],
      [0.5, () => `${element}++;`],
      [0.5, () => `s = Math.max(s, ${this.number(1)});`],
      [0.5, () => `x[i] += ${this.number(1)};`],
      [0.3, () => `${target}.fill(${this.number(0)});`],
      [0.3, () => `${target}.set(${this.row()}${this.pick(['', '.subarray(0, 2), 1'])});`],
      [
        0.3,
        () =>
          `${this.pick([`a[${this.columns.at(-1)}][i]`, 'o.cube[i][0][1]', 'a[to[i]][1]'])} += 1;`,
      ],
    ]);
  }

  loop(statement, depth) {
    const j = `j${this.count++}`;
    const bound = this.pick([
      'n',
      'n',
      'm',
      'b[0].length',
      'b[i].length',
      'a[i].length',
      'i',
      'i + 1',
    ]);
    const rows = this.rows.length;
    this.columns.push(j);
    const body = this.statements(statement, depth + 1);
    this.columns.pop();
    this.rows.length = rows;
    const [end, last] = this.isMaking ? [`, ${j}End = ${bound}`, `${j}End`] : ['', bound];
    return `for (let ${j} = ${this.pick(['0', '0', '0', '1', 'i'])}${end}; ${j} < ${last}; ${j}++) {\n${body}\n}`;
  }

  statements(statement, depth) {
    const one = () =>
      this.weighted([
        [depth > 0 ? 6 : 1, statement],
        [[6, 1, 0][depth], () => this.loop(statement, depth)],
        [
          1,
          () => {
            const text = `const r${this.count} = ${this.row()};`;
            this.rows.push(`r${this.count++}`);
            return `${text}\n${statement()}`;
          },
        ],
      ]);
    return Array.from({ length: 1 + this.below(2) }, one).join('\n');
  }

  /** An iteration that makes its row. */
  making() {
    this.isMaking = true;
    const fresh = this.pick([
      '[]',
      '[]',
      'new Array(n)',
      'new Array(m).fill(0)',
      'new Float32Array(m)',
      'new Array(b[i].length)',
      '[i, x[i]]',
    ]);
    const into = this.pick(['out', 'out', 'out', 'a']);
    const [before, target, after] = this.pick([
      [`${into}[i] = ${fresh};`, `${into}[i]`, ''],
      [`${into}.push(${fresh});`, `${into}[i]`, ''],
      [`const row = ${into}[i] = ${fresh};`, 'row', ''],
      [`const row = ${fresh};`, 'row', `${into}[i] = row;`],
      [`const row = ${fresh};`, 'row', `${into}.push(row);`],
    ]);
    const pushes = this.pick([0, 0, 0.5, 1]);
    const statement = () =>
      this.chance(pushes) ? `${target}.push(${this.number(1)});` : this.store(target);
    return [
      before,
      this.statements(statement, 0),
      this.chance(0.05) ? 'if (i === 2) continue;' : '',
      after,
    ].join('\n');
  }
}

export function generateRows(seed) {
  const roll = dice(seed);
  const writer = new Writer(roll);
  const body = roll.chance(0.3)
    ? writer.making()
    : writer.statements(() => writer.store('a[i]'), 0);
  const loop = `for (let i = ${roll.pick([0, 0, 0, 1])}; i < ${writer.isMaking ? 'n' : roll.pick(['n', 'b.length'])}; i++) {\n${body}\n}`;
  const source = `'use strict';
function at(rows, y, x) { return rows[y][x]; }
function run(a, b, x, out, to, o, n, m) {
let s = 0;
${roll.chance(0.2) ? `for (let t = 0; t < 3; t++) {\n${loop}\nb[0][1] += a[1][0];\n[a, b] = [b, a];\n}` : loop}
return [s, o.cube, o.data];
}`;
  return { source };
}

export function rowArguments(seed) {
  const { below, chance, pick } = dice(seed);
  const n = 3 + below(5);
  const m = n + below(3);
  const number = () => (chance(0.98) ? below(24) / pick([1, 4]) - 1 : pick([NaN, -0, 2 ** 40]));
  const anyType = () =>
    pick([Array, Array, Float64Array, Float32Array, Int16Array, Uint8ClampedArray]);
  const common = chance(0.7) && anyType();
  const matrix = (Type = common || anyType(), ragged = chance(0.15) ? 3 : 1) =>
    Array.from({ length: n }, () => Type.from({ length: m + below(ragged) }, number));
  const [a, b, data] = [matrix(), matrix(), matrix()];
  const o = {
    data,
    cube: Array.from({ length: n }, () => matrix(common || Array)),
    records: matrix().map((list) => ({ list })),
  };
  const args = [a, b, Float64Array.from({ length: m + 3 }, number), []];
  const buffer = Float64Array.from({ length: 2 * n * m }, number);
  const views = (rows, start, step) =>
    rows.forEach((_, i) => (rows[i] = buffer.subarray(start + i * step, start + i * step + m)));
  const flaws = [
    () => (a[0] = a[2]),
    () => (b[1] = a[2]),
    () => (b[2] = b[0]),
    () => (args[1] = a),
    () => (args[2] = pick([a, b])[1]),
    () => (args[3] = pick([a, b, matrix(), Object.freeze([])])),
    () => (o.data = pick([a, [...a].reverse()])),
    () => (o.cube[1] = pick([a, o.cube[0]])),
    () => (o.records[0].list = a[1]),
    () => views(a, 0, pick([m, m - 1])),
    () => (views(a, 0, m), views(b, pick([1, n * m]), m)),
    () => (views(pick([a, b]), 0, m), (args[2] = buffer)),
    () => (pick([a, b])[1] = pick([undefined, null, 'text', 5, { length: m }, new Int32Array(m)])),
    () => (pick([a, b])[2] = a[2].slice(0, below(m))),
    () => pick([a, b]).pop(),
    () => Array.isArray(a[1]) && Object.freeze(a[1]),
    () =>
      Array.isArray(b[1]) &&
      pick([() => delete b[1][1], () => (b[1][1] = pick(['2', true, null]))])(),
    () => a.forEach((_, i) => (a[i] = pick([[], []]))),
    () => a.forEach((_, i) => (a[i] = new Array(m))),
    () => (b[1].reduce = () => 5),
  ];
  if (chance(0.45)) pick(flaws)();
  return [...args, Int32Array.from({ length: m + 3 }, () => below(n + chance(0.01))), o, n, m];
}
