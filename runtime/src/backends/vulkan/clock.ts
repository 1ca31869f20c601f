// Device times, from timestamp queries.
import type { Mark } from '../../backend';
import { outWord } from '../ffi';
import { check, struct, vulkan, type Handle } from './bindings';
import type { Objects } from './objects';
import type { Physical } from './physical';

const TIMESTAMP = 2;
const QUERIES_PER_POOL = 256;
const BOTTOM_OF_PIPE = 0x2000;
const RESULT_64_BITS = 1;
const DOING = 'reading the time';

export class Clock {
  private readonly api = vulkan();
  private readonly spare: { pool: Handle; index: number }[] = [];
  /** The last reading. A counter of few bits wraps, so each is taken from the one before. */
  private last?: { ticks: bigint; time: number };

  constructor(
    private readonly physical: Physical,
    private readonly objects: Objects,
  ) {}

  private timeOf(ticks: bigint): number {
    const { family, nanosecondsPerTick } = this.physical;
    const { last = { ticks, time: 0 } } = this;
    const passed = Number(BigInt.asIntN(family.clockBits, ticks - last.ticks));
    this.last = { ticks, time: last.time + (passed * nanosecondsPerTick) / 1e6 };
    return this.last.time;
  }

  /** Records a timestamp. */
  stamp(commands: Handle): Required<Mark> {
    const { api, objects, spare } = this;
    const { device } = objects;
    if (spare.length === 0) {
      const info = struct('queryPool', [0, TIMESTAMP, QUERIES_PER_POOL]);
      const pool = objects.create('QueryPool', DOING, info);
      for (let index = 0; index < QUERIES_PER_POOL; index++) spare.push({ pool, index });
    }
    const { pool, index } = spare.pop()!;
    api.vkCmdResetQueryPool(commands, pool, index, 1);
    api.vkCmdWriteTimestamp(commands, BOTTOM_OF_PIPE, pool, index);
    const time = (): number => {
      const ticks = outWord();
      check(api.vkGetQueryPoolResults(device, pool, index, 1, 8, ticks, 8, RESULT_64_BITS), DOING);
      return this.timeOf(ticks[0]);
    };
    return { time, release: () => spare.push({ pool, index }) };
  }
}
