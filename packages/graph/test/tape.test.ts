import { Vector } from 'superstep';
import { contentsOf, recorders } from 'superstep/internal';
import { Tape } from 'superstep/graph';

test('writes are followed only while a tape is open, and an idle one expires', async () => {
  new Tape().dispose();
  expect(recorders.observer).toBeUndefined();
  const [tape, x, data] = [new Tape(), new Vector(Float32Array, 2), Float32Array.of(1)];
  const { storage } = contentsOf(x).view;
  x.write(data);
  const { observer } = recorders;
  for (let i = 0; i < 260_000; i++) observer.wrote(storage, { begin: 0, end: 4 });
  expect(recorders.observer).toBeUndefined();
  await expect(tape.backward(x)).rejects.toMatchObject({
    code: 'disposed',
    message: expect.stringContaining('expired'),
  });
});
