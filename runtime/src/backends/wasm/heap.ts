// The one memory that holds every buffer of the device. It grows, and never shrinks.
import { WASM_MARGIN } from '../../artifact';
import { SuperstepError } from '../../errors';
import { Ranges } from '../../memory/ranges';

const PAGE_BYTES = 65536;
/** Two workers must not write to one cache line. */
export const aligned = (bytes: number): number => Math.ceil(bytes / 64) * 64;

/** Only small blocks lie below this. One that stays would otherwise split the memory, just after the first large one. */
const SMALL_ZONE_BYTES = 4 << 20;

function take(free: Ranges, bytes: number): number | undefined {
  const least = bytes > SMALL_ZONE_BYTES / 16 ? SMALL_ZONE_BYTES : 0;
  const part = free.find(
    { begin: least, end: Infinity },
    ({ begin, end }) => end - Math.max(begin, least) >= aligned(bytes),
  );
  const begin = part && Math.max(part.begin, least);
  if (begin) free.remove({ begin, end: begin + aligned(bytes) });
  return begin;
}

export class Heap {
  private made?: WebAssembly.Memory;
  private readonly free: Ranges;

  constructor(readonly bytes: number) {
    this.free = new Ranges([{ begin: WASM_MARGIN, end: bytes - WASM_MARGIN }]);
  }

  /** It is shared even where no worker can have it, because growing any other would detach its arrays. */
  get memory(): WebAssembly.Memory {
    return (this.made ??= new WebAssembly.Memory({
      initial: 1,
      maximum: this.bytes / PAGE_BYTES,
      shared: true,
    }));
  }

  /** A new object for the whole memory, which no other array has. Growing gives one, even by nothing. */
  bufferOfItsOwn(): ArrayBufferLike {
    const { memory } = this;
    memory.grow(0);
    const { buffer } = memory;
    memory.grow(0);
    return buffer;
  }

  hasRoom(sizes: number[]): boolean {
    const places = sizes.map((length) => ({ byteOffset: take(this.free, length)!, length }));
    for (const place of places) if (place.byteOffset) this.release(place);
    return places.every(({ byteOffset }) => byteOffset);
  }

  allocate(bytes: number): Uint8Array {
    const { memory } = this;
    const begin = take(this.free, bytes);
    if (!begin)
      throw new SuperstepError(
        'out-of-memory',
        'The memory of WebAssembly has no free stretch that long. The device "native" gives each array its own.',
      );
    const lacking = begin + bytes + WASM_MARGIN - memory.buffer.byteLength;
    try {
      if (lacking > 0) memory.grow(Math.ceil(lacking / PAGE_BYTES));
    } catch (error) {
      this.release({ byteOffset: begin, length: bytes });
      throw error;
    }
    return new Uint8Array(memory.buffer, begin, bytes);
  }

  release({ byteOffset, length }: Pick<Uint8Array, 'byteOffset' | 'length'>): void {
    this.free.add({ begin: byteOffset, end: byteOffset + aligned(length) });
  }
}
