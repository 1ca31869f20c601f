// Kernels in which a thread passes over a line of its own, once or several times: a row, a column or a segment.
import { FEW, isFloat, LONG } from './draft';

const LINES = [1, 1, 2, 3, 5, 8, 17, 33, 65, 257, 300];

/** Each gives the variables with their first values, and a round's lines. The last variable is the result. */
const FOLDS = [
  [6, (v, k, s) => [{ [s]: 0 }, `${s} += ${v};`]],
  [1, (v, k, s) => [{ [s]: 5 }, `${s} -= ${v};`]],
  [1, (v, k, s) => [{ [s]: '-0' }, `${s} = ${v} + ${s};`]],
  [1, (v, k, s) => [{ [s]: 'r' }, `${s} = ${s} + ${v} + 1;`]],
  [1, (v, k, s) => [{ [s]: 0 }, `if (${v} > 0) ${s} += ${v}; else ${s} -= 1;`]],
  [1, (v, k, s) => [{ [s]: 0 }, `if (${v} >= 2) ${s}++;`]],
  [1, (v, k, s) => [{ [s]: 7 }, `${s} = (${s} + Math.imul(${v}, ${k} + 123456789)) | 0;`]],
  [1, (v, k, s) => [{ [s]: 9 }, `${s} ^= ${v} << (${k} & 15);`]],
  [0.5, (v, k, s) => [{ [s]: 0 }, `${s} |= 1 << (${v} & 15);`]],
  [0.5, (v, k, s) => [{ [s]: -1 }, `${s} &= ~(1 << (${v} & 15));`]],
  [2, (v, k, s) => [{ [s]: '-Infinity' }, `${s} = Math.max(${s}, ${v});`]],
  [1, (v, k, s) => [{ [s]: 3 }, `${s} = Math.min(${v}, ${s});`]],
  [1, (v, k, s) => [{ [s]: -100 }, `if (${v} > ${s}) ${s} = ${v};`]],
  [1, (v, k, s) => [{ [s]: 0 }, `${s} = ${v} <= ${s} ? ${v} : ${s};`]],
  [0.5, (v, k, s) => [{ [s]: 0 }, `${s} = ${s} > ${v} ? ${s} : ${v};`]],
  ...['>', '>=', '<', '<='].map((test) => [
    1.2,
    (v, k, s, roll) => [
      { [`${s}best`]: roll.pick([test[0] === '>' ? '-Infinity' : 'Infinity', 0, 4, -4]), [s]: -1 },
      `if (${roll.pick(['', '', `${k} % 3 > 0 && `])}${roll.pick([`${v} ${test} ${s}best`, `${s}best ${test} ${v}`])}) {`,
      ...roll.pick([
        [`${s}best = ${v};`, `${s} = ${k};`],
        [`${s} = ${k};`, `${s}best = ${v};`],
      ]),
      '}',
    ],
  ]),
  [1, (v, k, s) => [{ [s]: -1 }, `if (${v} === 3) ${s} = ${k};`]],
  [
    0.5,
    (v, k, s) => [{ [s]: -1 }, `if (${v} === 3) ${s} = ${k};`, `if (${v} < -3) ${s} = -${k} - 2;`],
  ],
  [0.5, (v, k, s) => [{ [s]: -1 }, `if (${v} === 3 && ${s} < 0) ${s} = ${k};`]],
  [1, (v, k, s) => [{ [`${s}at`]: 3, [s]: 0 }, `${s} += ${v} * (${s}at++ & 3);`]],
  [0.5, (v, k, s) => [{ [`${s}at`]: 'r', [s]: 0 }, `${s}at += 2;`, `${s} += ${v} * (${s}at & 7);`]],
  [0.5, (v, k, s) => [{ [s]: 1 }, `${s} = ${v};`]],
  [1, (v, k, s) => [{ [s]: false }, `if (${v} === 4 && ${k} % 50 === 7) ${s} = true;`]],
  [0.5, (v, k, s) => [{ [s]: true }, `${s} = ${s} && ${v} > -4;`]],
  [0.5, (v, k, s) => [{ [s]: false }, `${s} ||= ${v} !== ${v};`]],
  // These look like folds, and are none.
  [0.3, (v, k, s) => [{ [s]: 0 }, `${s} = Math.max(0, ${s} + ${v});`]],
  [0.3, (v, k, s) => [{ [s]: 0 }, `${s} = ${v} - ${s};`]],
  [0.3, (v, k, s) => [{ [s]: 0 }, `if (${v} === 0) ${s} = 0; else ${s} += 1;`]],
  [0.3, (v, k, s) => [{ [s]: 0 }, `if (${s} < 50) ${s} += ${v};`]],
  [0.3, (v, k, s) => [{ [`${s}old`]: 0, [s]: 0 }, `${s}old += ${v};`, `${s} = ${s}old;`]],
  [
    0.3,
    (v, k, s) => [{ [`${s}best`]: 0, [s]: 0 }, `if (${v} > ${s}best) { ${s}best = ${v}; ${s}++; }`],
  ],
  [
    0.3,
    (v, k, s) => [
      { [s]: 0 },
      `const ${s}old = ${s};`,
      `${s} += 1;`,
      `if (${v} > 2) ${s} = ${s}old + ${v};`,
    ],
  ],
  [0.3, (v, k, s) => [{ [s]: 0 }, `if (${v} === 4) break;`, `${s} += ${v};`]],
];

/** Where a thread's elements are. */
function lineOf(draft) {
  const { roll } = draft;
  const whole = { from: '0', to: 'n', length: 'm * n', first: 'r * n' };
  return roll.weighted([
    [6, () => ({ ...whole, at: (k) => `r * n + ${k}` })],
    [1, () => (draft.add('const base = r * n;'), { ...whole, at: (k) => `base + ${k}` })],
    [4, () => ({ ...whole, at: (k) => `${k} * m + r` })],
    [1, () => ({ ...whole, length: '2 * m * n', at: (k) => `2 * (r * n + ${k}) + 1` })],
    [1, () => ({ ...whole, from: 'r * n', to: '(r + 1) * n', at: (k) => k })],
    [0.7, () => ({ ...whole, from: 'r', at: (k) => `r * n + ${k}` })],
    [0.7, () => ({ ...whole, to: 'Math.min(r + 1, n)', at: (k) => `r * n + ${k}` })],
    [0.5, () => ({ ...whole, from: '-3', to: 'n - 3', at: (k) => `r * n + ${k} + 3` })],
    [
      2,
      () => {
        draft.array('starts', roll.pick(['i32', 'i32', 'u32']), 'm + 1', {
          fill: 'rising',
          below: 'm * n',
        });
        if (roll.chance(0.5))
          return { ...whole, from: 'starts[r]', to: 'starts[r + 1]', at: (k) => k };
        draft.add('const start = starts[r];', 'const stop = starts[r + 1];');
        return { ...whole, from: 'start', to: 'stop', at: (k) => k };
      },
    ],
  ]);
}

class Passes {
  /** Small values that earlier passes have found. */
  known = [];

  constructor(
    readonly draft,
    readonly type,
    readonly line,
    readonly mayRewrite,
  ) {}

  output(length) {
    const { draft, type } = this;
    return draft.array(
      draft.fresh('y'),
      type === 'f64' ? type : draft.roll.pick(['f32', 'f32', 'i32']),
      length,
      { out: true },
    );
  }

  head(k) {
    const { draft, line } = this;
    return draft.roll.weighted([
      [12, () => draft.loop(k, line.from, line.to)],
      [1, () => draft.loop(k, `${line.from} + 1`, line.to)],
      [
        1,
        () =>
          `for (let ${k} = ${line.from}; ${k} < ${line.to}; ${k} += ${draft.roll.pick([2, 3])}) {`,
      ],
      [
        0.7,
        () =>
          `for (let ${k} = ${line.from}; ${k} < ${line.to}; ${k} += ${draft.size('step', [1, 2, 7], { mayBeConstant: false })}) {`,
      ],
      [
        1,
        () => `for (let ${k} = ${line.from}, ${k}n = ${k}; ${k}n < ${line.to}; ${k}n++, ${k}++) {`,
      ],
      [0.2, () => `for (let ${k} = ${line.to} - 1; ${k} >= ${line.from}; ${k}--) {`],
    ]);
  }

  term(k) {
    const { draft, line, type, known } = this;
    const { roll } = draft;
    const own = `x[${line.at(k)}]`;
    const picked = () =>
      `${draft.array('picks', 'i32', line.length, { below: 37 })}[${line.at(k)}]`;
    return roll.weighted([
      [6, () => own],
      [1.5, () => `((${own} - 1) ** 2)`],
      [known.length > 0 && 5, () => `(${own} - ${roll.pick(known)})`],
      [2, () => `(${own} * ${draft.array('w', type, `${line.length} + 3`)}[${k} + 3])`],
      [1, () => `(${own} * ${draft.array('table', type, 37)}[${picked()}])`],
      [0.5, () => `(table[${draft.array('table', type, 37) && picked()} + 5] ?? 1)`],
      [this.written && 3, () => `${this.written}[${line.at(k)}]`],
      [0.7, () => `x[${line.at(`(${line.to} - 1 - ${k} + ${line.from})`)}]`],
      [0.7, () => `x[${line.at(`Math.max(${k} - 1, ${line.from})`)}]`],
    ]);
  }

  fold(store) {
    const { draft } = this;
    const { roll } = draft;
    const k = draft.fresh('k');
    const isNamed = roll.chance(0.6);
    const term = this.term(k);
    const folds = Array.from({ length: roll.pick([1, 1, 1, 2, 3]) }, () =>
      roll.weighted(
        FOLDS.map(([weight, make]) => [
          weight,
          () => make(isNamed ? 'v' : term, k, draft.fresh('s'), roll),
        ]),
      ),
    );
    const variables = folds.flatMap(([own]) => Object.entries(own));
    draft.add(...variables.map(([name, first]) => `let ${name} = ${first};`));
    draft.add(this.head(k), isNamed && `const v = ${term};`);
    if (roll.chance(0.1)) draft.add(`if (${isNamed ? 'v' : term} === 1) continue;`);
    draft.add(...folds.flatMap(([, ...round]) => round));
    if (roll.chance(0.15)) this.write(k, isNamed ? 'v' : term);
    draft.add('}');
    const values = variables.map(([name, first]) =>
      typeof first === 'boolean' ? `(${name} ? 1 : 0)` : name,
    );
    const small = draft.fresh('c');
    draft.add(`const ${small} = ${values.at(-1)} ${roll.pick(['& 3', '> 1 ? 2 : -1'])};`);
    this.known.push(small);
    return values.slice(-2).map((value) => store(value));
  }

  write(k, value) {
    const { draft, line } = this;
    const target =
      this.mayRewrite && draft.roll.chance(0.5) ? 'x' : (this.written ?? this.output(line.length));
    if (target === 'x') draft.arrays.x.out = true;
    else this.written = target;
    const test = draft.roll.chance(0.15) ? `if (${value} > 0) ` : '';
    draft.add(`${test}${target}[${line.at(k)}] = Math.min(Math.max(${value}, -5), 5);`);
  }

  map() {
    const k = this.draft.fresh('k');
    this.draft.add(this.head(k));
    this.write(k, this.term(k));
    this.draft.add('}');
  }

  /** A recurrence that writes as it goes, forwards or backwards. */
  scan() {
    const { draft, line } = this;
    const { roll } = draft;
    const [k, s] = [draft.fresh('k'), draft.fresh('s')];
    const backwards = `for (let ${k} = ${line.to} - 1; ${k} ${roll.pick(['>=', '>'])} ${line.from}; ${k}--) {`;
    draft.add(
      `let ${s} = ${roll.pick([0, ...this.known])};`,
      roll.chance(0.3) ? backwards : this.head(k),
    );
    const term = this.term(k);
    const steps = [
      `${s} += ${term};`,
      `${s} = ${term} - ${s};`,
      `${s} = (${s} * 3 + ${term}) & 63;`,
    ];
    const target = this.output(line.length);
    if (roll.chance(0.2)) draft.arrays[target].type = roll.pick(['u8', 'u8c', 'i16']);
    const lines = [roll.pick(steps), `${target}[${line.at(k)}] = ${s};`];
    if (roll.chance(0.15)) lines.splice(1, 0, `if (${term} === 2) continue;`);
    draft.add(...(roll.chance(0.3) ? lines.reverse() : lines), '}');
    if (roll.chance(0.2))
      draft.add(`if (${line.from} < ${line.to}) ${target}[${line.at(line.from)}] = 9;`);
  }

  /** A recurrence through memory: a round reads what earlier ones wrote, or what later ones will. */
  inPlace() {
    const { draft, line } = this;
    const { roll } = draft;
    const k = draft.fresh('k');
    const fresh = () => this.output(line.length);
    const y = this.mayRewrite && roll.chance(0.5) ? 'x' : (this.written ??= fresh());
    draft.arrays[y].out = true;
    const isTested = roll.chance(0.25);
    const reach = roll.pick([1, 1, 1, 2, 3, 5]);
    const [from, to] = isTested
      ? [line.from, line.to]
      : [`${line.from} + ${reach}`, `${line.to} - ${reach}`];
    const near = () => {
      const by = roll.pick([-reach, -1, -1, 0, 1, reach]);
      const element = `${y}[${line.at(`(${k} + ${by})`)}]`;
      const exists = by < 0 ? `${k} >= ${line.from} + ${-by}` : `${k} + ${by} < ${line.to}`;
      return isTested ? `(${exists} ? ${element} : 1)` : element;
    };
    if (roll.chance(0.4))
      draft.add(`if (${line.from} < ${line.to}) ${y}[${line.at(line.from)}] = 2;`);
    draft.add(
      roll.weighted([
        [5, () => draft.loop(k, from, to)],
        [3, () => `for (let ${k} = ${to} - 1; ${k} >= ${from}; ${k}--) {`],
        [1, () => `for (let ${k} = ${from}; ${k} < ${to}; ${k} += 2) {`],
      ]),
    );
    const value = [near(), roll.chance(0.6) && near(), roll.chance(0.6) && this.term(k)].filter(
      Boolean,
    );
    const test = roll.chance(0.1) ? `if (${near()} !== 1) ` : '';
    draft.add(`${test}${y}[${line.at(k)}] = ((${value.join(' + ')}) & 7) - 2;`);
    if (roll.chance(0.3)) draft.add(`${fresh()}[${line.at(k)}] = ${near()} - ${near()};`);
    draft.add('}');
  }

  intoMemory() {
    const { draft } = this;
    const [k, y] = [draft.fresh('k'), this.output('m')];
    draft.add(draft.roll.pick([`${y}[r] = 0;`, `${y}[r] = 1;`, '']), this.head(k));
    const term = this.term(k);
    const steps = [
      `${y}[r] += ${term};`,
      `${y}[r] = Math.max(${y}[r], ${term});`,
      `if (${term} > 1) ${y}[r]++;`,
    ];
    draft.add(
      draft.roll.pick(
        [...steps, `atomic.add(${y}, ${k} & 0, ${term} & 1);`].slice(
          0,
          draft.roll.chance(0.8) ? 3 : 4,
        ),
      ),
      '}',
    );
  }

  /** Code between two passes. */
  between() {
    const { draft, line, known } = this;
    const { roll } = draft;
    const value = roll.pick([...known, '(r & 3)']);
    const first = `x[${line.at(line.from)}]`;
    const exists = `${line.from} < ${line.to}`;
    roll.weighted([
      [2, () => draft.add(`if (${value} === 2) return;`)],
      [1, () => draft.add(`${this.output('m')}[r] += ${value};`)],
      [
        1,
        () =>
          draft.add(`atomic.add(${draft.array('total', 'i32', 1, { out: true })}, 0, ${value});`),
      ],
      [
        this.mayRewrite && 1,
        () => ((draft.arrays.x.out = true), draft.add(`if (${exists}) ${first} = ${value};`)),
      ],
      [
        2,
        () =>
          draft.add(`const ${known[known.push(draft.fresh('c')) - 1]} = ${exists} ? ${first} : 0;`),
      ],
    ]);
  }

  run(count, place) {
    const { draft } = this;
    const later = [];
    for (let i = 0; i < count; i++) {
      if (draft.roll.chance(0.2)) this.between();
      const store = (value) => `${this.output(place.length)}[${place.index}] = ${value};`;
      draft.roll.weighted([
        [
          6,
          () =>
            draft.roll.chance(0.3)
              ? draft.add(...this.fold(store))
              : later.push(...this.fold(store)),
        ],
        [i > 0 ? 5 : 0.5, () => this.map()],
        [1, () => this.intoMemory()],
        [1.5, () => this.scan()],
        [2, () => this.inPlace()],
      ]);
    }
    draft.add(...later);
  }
}

export function lines(draft) {
  const { roll } = draft;
  const type = roll.pick(['f32', 'f32', 'f32', 'f32', 'i32', 'i32', 'u8', 'f64']);
  if (roll.chance(0.05)) draft.markers.push('strict');
  let end;
  if (roll.chance(0.2)) {
    end = draft.place(
      ['p', draft.size('across', [1, 3, 8, 9, 33])],
      ['q', draft.size('down', FEW)],
    );
    draft.add('const m = across * down;', 'const r = q * across + p;');
    draft.derived = { m: 'across * down' };
  } else end = draft.place(['r', draft.size('m', LINES)]);
  draft.size('n', LONG);
  draft.work = 'm * n * 4';
  const line = lineOf(draft);
  draft.array('x', type, line.length, {
    fill: isFloat(type) && roll.chance(0.5) ? 'odd' : 'small',
  });
  const passes = new Passes(draft, type, line, roll.chance(0.4));
  if (roll.chance(0.1)) {
    draft.add(`if (r % 3 !== ${roll.below(3)}) {`);
    end.unshift(`} else ${passes.output('m')}[r] += 1;`);
  }
  if (roll.chance(0.1)) {
    draft.add('let tail = 3;', `if (${roll.pick(['r % 4 !== 1', 'n > 5', 'r < 2'])}) {`, 'tail++;');
    end.unshift('}', `${passes.output('m')}[r] = tail;`);
  }
  if (roll.chance(0.18)) {
    draft.size('steps', [1, 2, 3, 19]);
    draft.work += ' * steps';
    draft.add('let carried = 0;', draft.loop('t', 0, 'steps'));
    passes.known.push('(t & 3)', '(carried & 3)');
    passes.run(
      1 + roll.below(2),
      roll.pick([
        { index: 'r', length: 'm' },
        { index: 'r * steps + t', length: 'm * steps' },
      ]),
    );
    draft.add(
      `carried = (carried + ${passes.known.at(-1)}) & 1023;`,
      '}',
      `${passes.output('m')}[r] = carried;`,
    );
  } else passes.run(roll.pick([1, 1, 2, 2, 3]), { index: 'r', length: 'm' });
  draft.add(...end);
}

/** A line of lines: the nearest of some points, or a sum over a plane. */
export function nests(draft) {
  const { roll } = draft;
  const type = roll.pick(['f32', 'f32', 'i32']);
  const end = draft.place(['r', draft.size('m', LINES)]);
  draft.size('n', [1, 3, 17, 40, 300, 1031]);
  draft.size('d', [1, 2, 3, 17, 40, 300]);
  draft.work = 'm * n * d';
  draft.array('x', type, 'm * n * d');
  const other = () => `${draft.array('w', type, 'n * d')}[j * d + k]`;
  const term = roll.weighted([
    [2, () => 'x[(r * n + j) * d + k]'],
    [1, () => 'x[(k * n + j) * m + r]'],
    [2, () => `Math.abs(x[r * d + k] - ${other()})`],
  ]);
  const [variables, ...round] = roll.weighted(
    FOLDS.map(([weight, make]) => [weight, () => make('inner', 'j', 's', roll)]),
  );
  const isFlat = roll.chance(0.4);
  draft.add(
    ...Object.entries(variables).map(([name, first]) => `let ${name} = ${first};`),
    draft.loop('j', 0, 'n'),
  );
  if (isFlat) draft.add(draft.loop('k', 0, 'd'), `const inner = ${term};`, ...round, '}');
  else
    draft.add(
      'let inner = 0;',
      draft.loop('k', 0, roll.pick(['d', 'd', 'Math.min(j, d)'])),
      `inner += ${term};`,
      '}',
      ...round,
    );
  if (!isFlat && roll.chance(0.3))
    draft.add(`${draft.array('each', type, 'm * n', { out: true })}[r * n + j] = inner;`);
  const result = typeof variables.s === 'boolean' ? 's ? 1 : 0' : 's';
  draft.add('}', `${draft.array('y', type, 'm', { out: true })}[r] = ${result};`, ...end);
}
