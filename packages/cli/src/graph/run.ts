import { createReadStream, statSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { openGraph } from 'superstep/graph';
import { messageOf } from '@superstep/runtime';
import { requireFile } from '../sources';
import { UsageError } from '../usage';
import { binaryAt, DEVICE_FLAG } from './files';
import { inputsIn, lineOf } from './lines';

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({ args, options: DEVICE_FLAG, allowPositionals: true });
  const [path, inputs = '-', extra] = positionals;
  if (!path || extra)
    throw new UsageError(
      'graph run takes a binary or a spec, and then a file of inputs if they are not on standard input.',
    );
  if (inputs !== '-' && !statSync(inputs, { throwIfNoEntry: false })?.isFIFO()) requireFile(inputs);
  const graph = await openGraph(await binaryAt(requireFile(path), values), values);
  const input = inputs === '-' ? process.stdin : createReadStream(inputs);
  const numbers: number[] = [];
  try {
    for await (const outputs of graph.stream(inputsIn(input, numbers))) {
      numbers.shift();
      // The reader may be slow, or gone.
      if (
        await new Promise((resolve) =>
          process.stdout.write(lineOf(outputs, graph.outputs), resolve),
        )
      )
        break;
    }
  } catch (cause) {
    throw new Error(
      `${inputs === '-' ? 'line ' : `${inputs}:`}${numbers[0] ?? 1}: ${messageOf(cause)}`,
      { cause },
    );
  } finally {
    input.destroy();
  }
  return 0;
}
