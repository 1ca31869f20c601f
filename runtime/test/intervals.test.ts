// Sets and maps of extents, against an array with an entry for each byte.
import fc from 'fast-check';
import { IntervalMap } from '../src/memory/intervals';
import { Ranges } from '../src/memory/ranges';

// Enough for the pieces to fill several chunks.
const SIZE = 6000;
const extent = fc
  .tuple(fc.nat(SIZE - 1), fc.oneof({ arbitrary: fc.nat(3), weight: 300 }, fc.nat(SIZE / 2)))
  .map(([begin, length]) => ({ begin, end: Math.min(begin + length, SIZE) }));
const changes = fc.array(fc.tuple(extent, fc.option(fc.nat(2), { nil: undefined })), {
  minLength: 1500,
  maxLength: 2000,
});

function painted(pieces) {
  const bytes = new Array(SIZE).fill(undefined);
  pieces.forEach(({ begin, end, value = true }, i) => {
    if (begin >= end || begin < pieces[i - 1]?.end) throw new Error(`piece ${i} is out of order`);
    bytes.fill(value, begin, end);
  });
  return bytes;
}

const only = (bytes, { begin, end }) =>
  bytes.map((value, i) => (i >= begin && i < end ? value : undefined));
const property = (test) => fc.assert(fc.property(changes, extent, test), { numRuns: 15 });

test('a map has the last value of each byte', () =>
  property((all, asked) => {
    const [map, bytes] = [new IntervalMap(), painted([])];
    for (const [{ begin, end }, value] of all) {
      map.set({ begin, end }, value);
      bytes.fill(value, begin, end);
    }
    expect(painted(map.pieces)).toEqual(bytes);
    expect(painted(map.within(asked))).toEqual(only(bytes, asked));
    map.delete({ begin: 0, end: SIZE }, 1);
    expect(painted(map.pieces)).toEqual(bytes.map((value) => (value === 1 ? undefined : value)));
  }));

test('a set joins neighbours, and knows its gaps', () =>
  property((all, asked) => {
    const [set, bytes] = [new Ranges(), painted([])];
    for (const [{ begin, end }, value] of all) {
      set[value === undefined ? 'remove' : 'add']({ begin, end });
      bytes.fill(value === undefined ? undefined : true, begin, end);
    }
    expect(painted(set.parts)).toEqual(bytes);
    expect(set.parts.length).toBe(bytes.filter((value, i) => value && !bytes[i - 1]).length);
    const lacking = bytes.map((value) => (value ? undefined : true));
    expect(painted(set.gapsIn(asked))).toEqual(only(lacking, asked));
    expect(set.covers(asked)).toBe(!only(lacking, asked).includes(true));
  }));
