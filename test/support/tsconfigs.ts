// Small projects whose meaning depends on their tsconfig. Each exports as `result` what `tsc`'s output of it gives.
const config = (compilerOptions, more = {}) =>
  JSON.stringify({ compilerOptions: { types: [], lib: ['es5'], ...compilerOptions }, ...more });

const KERNEL = '/* @kernel */ export function one(o: Int32Array) { o[0] = 1; }';

const FIELDS = `${KERNEL}
class Base { constructor() { Object.assign(this, { gain: 2 }); } }
class Job extends Base { gain!: number; static last = Job; }
export const result = [new Job().gain, Job.name].join();`;

const USING = `${KERNEL}
const log: string[] = [];
const held = (name: string) => ({ [Symbol.dispose]: () => void log.push(name) });
const later = (name: string) => ({ [Symbol.asyncDispose]: async () => void log.push(name) });
const risk = (i: number) => { if (i === 0) throw new Error('failed'); };
async function rounds() {
  for (const i of [0, 1]) try { using a = held('a'); risk(i); } catch { log.push('!'); }
  for (const i of [0, 1]) try { await using b = later('b'); risk(i); } catch { log.push('!'); }
  for (const i of [0, 1]) try { for (using c of [held('c')]) { using d = held('d'); risk(i); } } catch { log.push('!'); }
  return log.join('');
}
export const result = rounds();`;

const JSX_RUNTIME =
  'exports.jsx = (tag, { children }) => "automatic " + tag + children; exports.jsxs = exports.jsx;';

export const PROJECTS = {
  using: ['a!ab!bdc!dc', { 'main.ts': USING }],
  assigned: ['2,Job', { 'tsconfig.json': config({ target: 'ES2021' }), 'main.ts': FIELDS }],
  defined: [',Job', { 'tsconfig.json': config({ target: 'ES2022' }), 'main.ts': FIELDS }],
  referenced: [
    '2,Job',
    {
      'tsconfig.json':
        '{ "files": [], "references": [{ "path": "./tools" }, { "path": "./tsconfig.app.json" }] }',
      'tools/tsconfig.json': config({ target: 'esnext' }),
      'tsconfig.base.json': `\uFEFF// A comment\r\n${config({ useDefineForClassFields: false })}`,
      'tsconfig.app.json': config({}, { extends: './tsconfig.base', include: ['*.ts'] }),
      'main.ts': FIELDS,
    },
  ],
  standard: [
    'method run',
    {
      'tsconfig.json': config({ isolatedModules: true }),
      'main.ts': `export let result: string;
        const note = (_: unknown, { kind, name }: any) => void (result = kind + ' ' + name);
        class Job { @note run() {} }`,
    },
  ],
  metadata: [
    'run 0 Store,Object,Number,String',
    {
      'tsconfig.json': config({ experimentalDecorators: true, emitDecoratorMetadata: true }),
      'store.ts': 'export class Store {} export interface Shape {} export type Name = string;',
      'main.ts': `import { Store, Shape, Name } from './store.js';
        ${KERNEL}
        let [place, types] = ['', ''];
        (Reflect as any).metadata = (key: string, value: any) => () => {
          if (key === 'design:paramtypes') types = value.map((type: any) => type.name).join();
        };
        const note = (_: unknown, key: string, index: number) => void (place = key + ' ' + index);
        class Job { run(@note store: Store, shape: Shape, size: number, name: Name) {} }
        export const result = place + ' ' + types;`,
    },
  ],
  erased: [
    '3 7 5 Up',
    {
      'tsconfig.json': config({}),
      'global.d.ts': 'declare const enum Colour { Red = 3 }',
      'modes.d.ts': 'export const enum Mode { Fast = 7 }',
      'inner.ts': 'export interface Shape {} export const enum Level { High = 5 }',
      'all.ts': "export { Shape, Level } from './inner.js';",
      'words.ts': "export enum Word { Up = 'up' }",
      'way.ts': "import { Word } from './words.js'; export enum Way { Up = Word.Up }",
      'red.ts': 'export const red = Colour.Red;',
      'fast.ts': "import { Mode } from './modes.js'; export const fast = Mode.Fast;",
      'main.ts': `import { Level } from './all.js'; import { red } from './red.js'; import { fast } from './fast.js';
        import { Way } from './way.js';
        export const result = [red, fast, Level.High, Object.keys(Way)].join(' ');`,
    },
  ],
  verbatim: [
    'loaded',
    {
      'tsconfig.json': config({ verbatimModuleSyntax: true }),
      'effect.ts': "(globalThis as any).effect = 'loaded'; export const unused = 1;",
      'main.ts':
        "import { unused } from './effect.js'; export const result = (globalThis as any).effect;",
    },
  ],
  jsx: [
    'automatic bx',
    {
      'tsconfig.json': config({ jsx: 'react-jsx', jsxImportSource: 'tags' }),
      '../node_modules/tags/package.json': '{ "exports": { "./jsx-runtime": "./jsx.js" } }',
      '../node_modules/tags/jsx.js': JSX_RUNTIME,
      'view.tsx': 'export const result = <b>x</b>;',
      'main.ts': "export { result } from './view.js';",
    },
  ],
  factory: [
    'classic bx',
    {
      'tsconfig.json': config({ jsx: 'react', jsxFactory: 'h' }),
      'view.tsx':
        "const h = (tag: string, _: null, text: string) => 'classic ' + tag + text; export const result = <b>x</b>;",
      'main.ts': "export { result } from './view.js';",
    },
  ],
};

/** Each project in a folder of its name, and `all.ts`, whose `results` are by name. */
export function filesOf(names) {
  const files = names.flatMap((name) =>
    Object.entries(PROJECTS[name][1]).map(([path, text]) => [`${name}/${path}`, text]),
  );
  const all = `${names.map((name) => `import { result as $${name} } from './${name}/main.js';`).join('\n')}
    export const results = async () => ({ ${names.map((name) => `${name}: await $${name}`)} });`;
  return { ...Object.fromEntries(files), 'all.ts': all };
}

export const resultsOf = (names) =>
  Object.fromEntries(names.map((name) => [name, PROJECTS[name][0]]));
