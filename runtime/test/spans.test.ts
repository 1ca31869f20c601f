import { ALIGNMENT, Spans } from '../src/backends/vulkan/spans';

test('spans are aligned and apart, and each block is reported once it is empty', () => {
  const BLOCK_BYTES = 1 << 16;
  let seed = 1;
  const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
  const [spans, live, owners] = [new Spans(), [], []];
  const cellsOf = ({ offset, bytes }) => [offset / ALIGNMENT, (offset + bytes) / ALIGNMENT];
  const wrong = [];

  function give() {
    const [span] = live.splice(random(live.length), 1);
    const cells = span.block.fill(0, ...cellsOf(span));
    if (spans.give(span) !== cells.every((cell) => !cell)) wrong.push('empty');
  }
  for (let round = 0; round < 20_000; round++) {
    if (live.length > 200 || (live.length > 0 && random(5) < 2)) give();
    const bytes = 1 + random(random(10) ? 2000 : 30_000);
    const span =
      spans.take(bytes) ??
      spans.takeFrom(
        (owners[owners.length] = new Uint8Array(BLOCK_BYTES / ALIGNMENT)),
        BLOCK_BYTES,
        bytes,
      );
    if (span.offset % ALIGNMENT || span.bytes < bytes || span.offset + span.bytes > BLOCK_BYTES)
      wrong.push('place');
    if (span.block.subarray(...cellsOf(span)).includes(1)) wrong.push('overlap');
    span.block.fill(1, ...cellsOf(span));
    live.push(span);
  }
  // About 500 KB are in use at a time.
  expect(owners.filter((cells) => cells.includes(1)).length).toBeLessThan(20);
  while (live.length > 0) give();
  expect([wrong, spans.take(1)]).toEqual([[], undefined]);
});
