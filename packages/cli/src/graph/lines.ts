// Tensors as JSON, one object to a line.
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import type { Shapes, TensorData, Tensors } from 'superstep/graph';
import { messageOf } from '@superstep/runtime';

/** JSON has no numbers for these. */
const SPECIAL = /"(?:NaN|-?Infinity)"/;
const revive = (_: string, value: unknown): unknown =>
  typeof value === 'string' && /^(NaN|-?Infinity)$/.test(value) ? Number(value) : value;

/** `numbers` gets the number of each line that is given out, or that is refused. */
export async function* inputsIn(
  input: Readable,
  numbers: number[],
): AsyncGenerator<Record<string, TensorData>> {
  let number = 0;
  for await (const text of createInterface({ input, crlfDelay: Infinity })) {
    const line = text.trim();
    number++;
    if (!line) continue;
    numbers.push(number);
    if (line.includes('\0')) throw new Error('It is not UTF-8. Save it in that encoding.');
    let inputs: Record<string, TensorData>;
    try {
      inputs = JSON.parse(line, SPECIAL.test(line) ? revive : undefined);
    } catch (cause) {
      throw new Error(`Each line must be one JSON object. ${messageOf(cause)}`, { cause });
    }
    yield inputs;
  }
}

/** With the fewest digits that give the same f32 back. */
function numberText(value: number): string {
  if (!Number.isFinite(value)) return `"${value}"`;
  let digits = 6;
  while (Math.fround(Number(value.toPrecision(digits))) !== value && digits < 9) digits++;
  return String(Number(value.toPrecision(digits)));
}

function nested(data: Float32Array, shape: readonly number[]): string {
  if (shape.length === 0) return numberText(data[0]);
  if (shape.length === 1) return `[${Array.from(data, numberText)}]`;
  const size = data.length / shape[0];
  return `[${Array.from({ length: shape[0] }, (_, i) => nested(data.subarray(i * size, (i + 1) * size), shape.slice(1)))}]`;
}

export const lineOf = (outputs: Tensors, shapes: Shapes): string =>
  `{${Object.entries(outputs).map(([name, data]) => `${JSON.stringify(name)}:${nested(data, shapes[name])}`)}}\n`;
