// What every generated kernel has: its arrays, its helpers and its fused maps.
import type { Size3 } from 'superstep/internal';
import type { Task } from '../fuse';
import type { Edge, Load, Mapping, Prim } from '../lower/prims';
import type { Position } from './position';

/** A kernel in the kernel language. It takes its result, and then what its task reads. */
export interface Generated {
  source: string;
  threads: Size3;
  block?: Size3;
}

const IMPORTS =
  "import { barrier, blockIdx, f32, globalIdx, i32, shared, threadIdx } from 'superstep';";

export class Writer {
  private readonly arrays: Prim[];
  private readonly variables = new Map<Prim, string>();
  private readonly helpers = new Map<string, string>();

  constructor(readonly task: Task) {
    this.arrays = [...task.reads];
  }

  loader(prim: Prim): Load {
    return (index) =>
      prim.kind === 'formula' ? prim.element(index) : `a${this.arrays.indexOf(prim)}[${index}]`;
  }

  private helperOf({ helper }: Mapping): string {
    if (helper && !this.helpers.has(helper)) this.helpers.set(helper, `helper${this.helpers.size}`);
    return this.helpers.get(helper!) ?? '';
  }

  /** Statements that compute the maps, and then the value of `last`. `known` is a variable that holds a prim already. */
  compute(
    maps: Mapping[],
    last: Prim,
    position: Position,
    known?: [Prim, string],
  ): [string[], string] {
    const { variables } = this;
    variables.clear();
    if (known) variables.set(...known);
    const statements = maps.map((map) => {
      const valueOf = (edge: Edge): string =>
        variables.get(edge.prim) ??
        this.loader(edge.prim)(edge.index?.(position) ?? position.within(edge.shape, map.shape));
      const code = map.code(map.args.map(valueOf), position.flat, this.helperOf(map));
      variables.set(map, `v${variables.size}`);
      return `const ${variables.get(map)}: f32 = ${code};`;
    });
    return [statements, variables.get(last) ?? this.loader(last)(position.flat)];
  }

  /** Stores the result at a position. `total` holds the anchor's value. */
  finish(position: Position, total?: string): string[] {
    const { after, root, anchor } = this.task;
    const [statements, value] = this.compute(after, root, position, anchor && [anchor, total!]);
    return [...statements, `out[${position.flat}] = ${value};`];
  }

  source(name: string, body: string[], block?: Size3): string {
    const params = this.arrays.map(
      (prim, i) =>
        `a${i}: ${prim.kind === 'given' && prim.part === 'levels' ? 'Int8Array' : 'Float32Array'}`,
    );
    return [
      IMPORTS,
      ...[...this.helpers].map(([source, helper]) => `const ${helper} = ${source};`),
      `/* @kernel unchecked${block ? ` block=${block.join('x')}` : ''} */`,
      `export function ${name}(${['out: Float32Array', ...params].join(', ')}) {`,
      ...body,
      '}',
    ].join('\n');
  }
}

/** Narrower rows would leave lanes idle. */
export const LEAST_WIDTH = 8;

/** Declares `row`, `column` and `i` for a thread that has one element. */
export function elementGrid(rows: number, columns: number): [string[], threads: Size3] {
  if (columns >= LEAST_WIDTH && rows > 1)
    return [
      [`const row = globalIdx.y, column = globalIdx.x, i: i32 = row * ${columns} + column;`],
      [columns, rows, 1],
    ];
  return [
    [`const i = globalIdx.x;`, splitting(rows, columns)],
    [rows * columns, 1, 1],
  ];
}

/** Declares `row` and `column` from `i`. */
export function splitting(rows: number, columns: number): string {
  if (rows === 1 || columns === 1)
    return rows === 1 ? 'const row = 0, column = i;' : 'const row = i, column = 0;';
  return `const row: i32 = Math.floor(i / ${columns}), column = i % ${columns};`;
}
