// Writes what lets an entry point pause and resume, as analysis/pauses.ts describes. Locals are saved
// in the scratch memory, after the tables.
import { FUEL, type Pause, type Pauses } from '../../analysis/pauses';
import {
  access,
  assemble,
  instruction,
  scalarConstant,
  word,
  type Code,
  type Register,
} from './code';
import { get, SCRATCH, SCRATCH_START, set } from './module';
import type { Held, Registers } from './values';

const SLOT_BYTES = 16;

export class Resuming {
  private readonly fuel: number;
  /** The locals that a pause here would save. */
  private readonly saved: [local: number, register: Register][] = [];
  private slots = 0;

  /** `site` and `mayPause` are the entry point's parameters. */
  constructor(
    private readonly cx: Registers,
    readonly pauses: Pauses,
    mayPause: number,
    private readonly site: number,
  ) {
    this.fuel = cx.body.lasting('i64');
    const [some, plenty] = [FUEL, 2 ** 62].map((fuel) => scalarConstant('i64', fuel));
    cx.body.emit(assemble('$0 $1 $2 select', some, plenty, get(mayPause)), set(this.fuel));
  }

  /** Of the scratch memory, in whole cache lines. It is known once all code is written. */
  get bytes(): number {
    return Math.ceil((this.slots * SLOT_BYTES) / 64) * 64;
  }

  private slot(name: string, position: number, value: Code = []): Code {
    const start = assemble('$0 $1 i32.add', SCRATCH_START, this.cx.module.tableBytes);
    return [start, value, access(name, SCRATCH.tables + position * SLOT_BYTES)];
  }

  /** Whether the code is running, or is on its way to a site up to this one. */
  isAtMost(site: number): Code {
    return assemble('$0 $1 i32.le_s', get(this.site), word(site));
  }

  /** On the way to a site, `prelude` is skipped, and what it gives is restored for `then`. */
  after(prelude: () => Held[], then: () => void): void {
    const { cx, saved } = this;
    const { length } = saved;
    const run = (): void => {
      for (const { type, stride, locals } of prelude()) {
        const registers = cx.registersFor(type, stride);
        locals.forEach((local, i) => saved.push([local, registers[i]]));
      }
    };
    const restore = (): void => {
      for (let i = length; i < saved.length; i++)
        cx.body.emit(this.slot(`${saved[i][1]}.load`, i), set(saved[i][0]));
    };
    cx.body.when(this.isAtMost(0), run, restore);
    this.slots = Math.max(this.slots, saved.length);
    then();
    saved.length = length;
  }

  /** Comes before the loop. */
  arrive({ site }: Pause, isInnermost: boolean): void {
    const { body } = this.cx;
    const arrive = (): void => body.emit(word(0), set(this.site));
    if (isInnermost) arrive();
    else body.when(assemble('$0 $1 i32.eq', get(this.site), word(site)), arrive);
  }

  /** Comes at the end of a round. It gives whether fuel is left. */
  burn({ cost }: Pause): Code {
    const { cx, fuel } = this;
    cx.body.emit(assemble('$0 $1 i64.sub', get(fuel), scalarConstant('i64', cost)), set(fuel));
    return assemble('$0 i64.const:0 i64.ge_s', get(fuel));
  }

  leave({ site }: Pause): void {
    const { body } = this.cx;
    this.saved.forEach(([local, register], i) =>
      body.emit(this.slot(`${register}.store`, i, get(local))),
    );
    body.emit(word(site), instruction('return'));
  }
}
