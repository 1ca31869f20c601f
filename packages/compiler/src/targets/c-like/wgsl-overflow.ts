// What is too large for a WGSL module goes into two buffers of the runtime's: one for constant tables, and one for private
// arrays. In the second, the threads of a dispatch take turns word by word, so that neighbours' accesses coalesce.
import { usageOf } from '../../analysis/usage';
import { bytesOf, privateArraysOf, totalBytesOf } from '../../ir/layout';
import type { ArrayVariable, Kernel } from '../../ir/nodes';
import type { CompiledKernel } from '../../pipeline';
import { spilledArrays } from '../legalise/spill';
import type { Names } from '../names';
import { Tables } from '../tables';
import { isLongTable, spaceForArrays } from './wgsl-limits';
import { pairAccessors, type Words } from './wgsl-words';

/** WebGPU promises 8 storage buffers, and one is for faults. */
export const PROMISED_BINDINGS = 7;
/** Private arrays that are smaller in all overflow only beside a thousand variables. */
const MAY_OVERFLOW_BYTES = 1024;

/** About how many of the two buffers a kernel needs, before it is legalised. */
export const likelyOverflowBuffers = ({ kernel, usage }: CompiledKernel): number =>
  Number([...usage.read].some(isLongTable)) +
  Number(totalBytesOf(privateArraysOf(kernel)) > MAY_OVERFLOW_BYTES);

/** The contents of those buffers. The modules with and without subgroups share them. */
export class Overflow {
  readonly tables = new Tables((table) => !isLongTable(table));
  threadBytes = 0;

  get buffers(): number {
    return Number(!!this.tables.bytes) + Number(this.threadBytes > 0);
  }
}

/** The two buffers in one module. */
export class OverflowBindings {
  readonly declarations: string[] = [];
  private tables?: Words;
  private spilled?: Words;
  private thread?: string;

  constructor(
    private readonly overflow: Overflow,
    private readonly names: Names,
    private readonly firstBinding: number,
  ) {}

  private bind(words: Words, binding: number, isWritten: boolean): Words {
    this.declarations.push(
      `@group(0) @binding(${binding}) var<storage, ${isWritten ? 'read_write' : 'read'}> ${words.name}: array<u32>;`,
      ...pairAccessors(words, isWritten),
    );
    return words;
  }

  private bindSpilled(): Words {
    const [name, thread, interleaved] = ['ss_spilled', 'ss_spiller', 'ss_interleaved'].map((hint) =>
      this.names.claim(hint),
    );
    this.thread = thread;
    this.declarations.push(
      `// This thread's number in its dispatch, and the count of threads.\nvar<private> ${thread}: vec2u;`,
      `fn ${interleaved}(word: i32) -> u32 { return u32(word) * ${thread}.y + ${thread}.x; }`,
    );
    return this.bind({ name, interleaved }, this.firstBinding + 1, true);
  }

  /** Where the long tables of a legalised kernel lie, and its largest private arrays, until the rest fit. */
  place(kernel: Kernel): Map<ArrayVariable, Words> {
    const { overflow } = this;
    const placed = new Map<ArrayVariable, Words>();
    for (const table of [...usageOf(kernel).read].filter(isLongTable)) {
      this.tables ??= this.bind({ name: this.names.claim('ss_tables') }, this.firstBinding, false);
      const start = (overflow.tables.place(table)! * bytesOf(table.element)) / 4;
      placed.set(table, { ...this.tables, start });
    }
    const { starts, threadBytes } = spilledArrays(kernel, spaceForArrays(kernel));
    for (const [array, start] of starts)
      placed.set(array, { ...(this.spilled ??= this.bindSpilled()), start: start / 4 });
    overflow.threadBytes = Math.max(overflow.threadBytes, threadBytes);
    return placed;
  }

  /** The line that numbers a thread, from the built-in `ss_blocks`. */
  numbering([x, y, z]: string[]): string {
    const block = '(ss_block.z * ss_blocks.y + ss_block.y) * ss_blocks.x + ss_block.x';
    const thread = `(((${block}) * u32(${z}) + ss_thread.z) * u32(${y}) + ss_thread.y) * u32(${x}) + ss_thread.x`;
    return `${this.thread} = vec2u(${thread}, ss_blocks.x * ss_blocks.y * ss_blocks.z * u32(${x} * ${y} * ${z}));`;
  }
}
