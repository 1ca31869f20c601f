// Generates loops over arrays of records, and their arguments. Now and then a record is shared, frozen or incomplete.
import { dice } from '../dice';

const TAGS = ["'disc'", "'box'", "''"];

class Writer {
  /** The variables that hold a record, and those that may be null too. */
  records = ['p'];
  optional = [];
  /** Those that hold what `p.at` was. */
  places = [];
  numbers = ['i', 'o.gain'];
  flags = [];
  count = 0;

  constructor(roll) {
    Object.assign(this, roll);
  }

  record() {
    return this.weighted([
      [6, () => this.pick(this.records)],
      [3, () => this.pick(['b[i]', 'b[0]', 'b[(i + 1) % b.length]', 'b[c[i]]'])],
      [1, () => `(${this.test(0)} ? b[i] : b[c[i]])`],
      [
        1,
        () => `(${this.test(0)} ? ${this.pick(this.records)} : ${this.pick(['b[i]', 'o.owner'])})`,
      ],
      [0.3, () => `nearest(b, ${this.number(0)})`],
    ]);
  }

  member(record) {
    return `${record}${this.pick(['.x', '.x', '.y', '.at.x', '.pair[0]', '.pair[1]'])}`;
  }

  number(depth) {
    const inner = () => this.number(depth - 1);
    return this.weighted([
      [4, () => this.member(this.pick([...this.records, 'b[i]']))],
      [2, () => this.pick([...this.numbers, '2', '0.5'])],
      [depth > 0 && 2, () => this.member(this.record())],
      [depth > 0 && 5, () => `(${inner()} ${this.pick(['+', '-', '*'])} ${inner()})`],
      [depth > 0 && 1, () => `(${this.test(depth - 1)} ? ${inner()} : ${inner()})`],
      [depth > 0 && 1, () => `(${this.member('p')} ${this.pick(['=', '+='])} ${inner()})`],
      [depth > 0 && 0.5, () => `bump(p, ${inner()})`],
      [depth > 0 && 0.5, () => `(${this.record()}.link?.x ?? 3)`],
      [this.optional.length > 0 && 1, () => `(${this.pick(this.optional)}?.y ?? -1)`],
      [this.places.length > 0 && 2, () => `${this.pick(this.places)}.x`],
      [0.5, () => '(b[i - 1]?.y ?? (d[i] || 4))'],
      [0.5, () => '(b[i].extra ?? 2)'],
      [0.1, () => this.pick(['p.extra', 'p.on', 'o.owner.x'])],
    ]);
  }

  anything() {
    const own = () => this.pick([...this.records, 'b[i]']);
    return this.weighted([
      [3, () => `${own()}${this.pick(['.kind', '.on', '.link'])}`],
      [2, () => this.pick([...TAGS, 'true', 'false', 'null', 'undefined', 'o.kind'])],
      [this.flags.length > 0 && 1, () => this.pick(this.flags)],
      [1, () => `(${this.number(0)} > 0.5${this.pick(['', " ? 'disc' : 'box'"])})`],
    ]);
  }

  test(depth) {
    const equals = this.pick(['===', '!==']);
    return this.weighted([
      [3, () => `${this.number(depth)} < ${this.number(0)}`],
      [2, () => `${this.pick(['', '!'])}p${this.pick(['.on', '.kind', '.link', '.x'])}`],
      [1, () => `p.link?.x${this.pick(['', ` ${equals} p.x`, ` ${equals} undefined`])}`],
      [2, () => `p${this.pick(['.kind', '.on', '.link'])} ${equals} ${this.anything()}`],
      [1, () => `${this.pick(this.records)} ${equals} ${this.pick(['b[i]', 'o.owner', 'p.link'])}`],
      [
        this.optional.length > 0 && 2,
        () => this.pick(this.optional) + this.pick(['', ' === null']),
      ],
      [depth > 0 && 1, () => `(${this.test(0)} ${this.pick(['&&', '||'])} ${this.test(0)})`],
    ]);
  }

  made() {
    const more = this.pick([
      '',
      '',
      `, with: ${this.anything()}`,
      `, in: { of: ${this.record()} }`,
    ]);
    return `{ x: ${this.number(1)}${more} }`;
  }

  assignment() {
    return this.weighted([
      [4, () => `${this.member('p')} ${this.pick(['=', '+=', '*='])} ${this.number(2)};`],
      [1, () => `${this.member('p')}++;`],
      [0.5, () => `(${this.test(0)} ? p : ${this.pick(['p.at', 'b[i]'])}).x -= ${this.number(1)};`],
      [1, () => `[${this.member('p')}, p.y] = [${this.number(1)}, ${this.number(0)}];`],
      [2, () => `p${this.pick(['.kind', '.on'])} = ${this.anything()};`],
      [0.5, () => `p.link = ${this.pick([...this.records, ...this.optional, 'b[0]', 'null'])};`],
      [1.5, () => `p.at = ${this.made()};`],
      [0.5, () => `p.pair = [${this.number(1)}, ${this.number(0)}];`],
      [0.5, () => `p.link = ${this.test(0)} ? ${this.made()} : null;`],
      [1, () => `made.push(${this.pick([this.made(), this.record(), this.anything()])});`],
      [1, () => `o.last = ${this.number(1)}, d[i] += o.last;`],
      [0.5, () => `o.most = Math.max(o.most, ${this.number(1)});`],
      [2, () => `d[i] += ${this.number(2)};`],
      [0.5, () => `s = Math.max(s, ${this.number(1)});`],
    ]);
  }

  statement() {
    const name = `v${this.count++}`;
    const declared = (text, list) => (list.push(name), text);
    return this.weighted([
      [4, () => this.assignment()],
      [3, () => `if (${this.test(1)}) ${this.assignment()} else ${this.assignment()}`],
      [2, () => declared(`const ${name} = ${this.record()};`, this.records)],
      [0.7, () => declared(`const ${name} = p.at;`, this.places)],
      [1, () => declared(`const { x: ${name} } = p${this.pick(['', '.at'])};`, this.numbers)],
      [1, () => declared(`const ${name} = ${this.anything()};`, this.flags)],
      [
        1,
        () =>
          declared(
            `let ${name} = ${this.pick(['null', 'undefined'])};
for (const q of b) if (q.x < ${this.number(1)}) ${name} = q;`,
            this.optional,
          ),
      ],
    ]);
  }
}

export function generateRecords(seed) {
  const roll = dice(seed);
  const writer = new Writer(roll);
  const body = Array.from({ length: 1 + roll.below(5) }, () => writer.statement());
  const loop = `for (let i = 0; i < a.length; i++) {\nconst p = a[i];\n${body.join('\n')}\n}`;
  const source = `'use strict';
function bump(p, by) { const old = p.x; p.x += by; return old; }
function nearest(all, x) {
let best = all[0];
for (const one of all) if (Math.abs(one.y - x) < Math.abs(best.y - x)) best = one;
return best;
}
function run(a, b, c, d, o) {
let s = 0;
const made = [], old = a.map((p) => p?.at);
${roll.chance(0.2) ? `for (let t = 0; t < 3; t++) {\n${loop}\nb[0].x += a[0].y;\n[a, b] = [b, a];\n}` : loop}
return [s, made, old, o.last, o.most];
}`;
  return { source };
}

export function recordArguments(seed) {
  const { below, chance, pick } = dice(seed);
  const number = () => (chance(0.97) ? below(40) / 16 - 1 : pick([NaN, -0, 2 ** 60]));
  const length = 2 + below(5);
  const record = () => ({
    x: number(),
    y: number(),
    at: { x: number() },
    pair: [number(), number()],
    kind: pick(['disc', 'box', 'other', '']),
    on: pick([true, false, true, false, 0, 1, null, NaN, -0]),
    extra: pick([undefined, null, number()]),
    link: pick([null, undefined, { x: number() }]),
  });
  const [a, b] = [0, 1].map(() => Array.from({ length }, record));
  const o = { gain: number(), kind: pick(['box', true, 1, NaN]), owner: b[1], last: 0, most: 0 };
  const oddities = [
    () => (a[0] = a[1]),
    () => (b[0] = a[1]),
    () => (b[1].at = a[0].at),
    () => (a[0].at = a[1]),
    () => (b[0].link = a[1]),
    () => (a[1].link = b[0]),
    () => (a[1].pair = a[0].pair),
    () => (o.owner = a[0]),
    () => Object.freeze(a[1]),
    () => delete pick(a)[pick(['x', 'y', 'on', 'kind', 'link'])],
    () => (pick(b)[pick(['x', 'y', 'at', 'kind'])] = pick(['1', null, true, -0, NaN])),
    () => Object.defineProperty(a[1], 'y', { get: () => a[0].x }),
  ];
  if (chance(0.4)) pick(oddities)();
  const c = Int32Array.from({ length }, () => below(length + chance(0.03)));
  return [a, chance(0.04) ? a : b, c, Float64Array.from({ length }, number), o];
}
