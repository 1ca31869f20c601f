import { parseArgs } from 'node:util';
import { openGraph } from 'superstep/graph';
import { readBinary } from '@superstep/graph';
import { size } from '../usage';
import { binaryAt, DEVICE_FLAG, onlyFile } from './files';

const microseconds = (ms: number): string => `${(1000 * ms).toFixed(1)} µs`.padStart(13);

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({
    args,
    options: { json: { type: 'boolean' }, ...DEVICE_FLAG },
    allowPositionals: true,
  });
  const binary = await binaryAt(onlyFile('perf', positionals), values);
  const graph = await openGraph(binary, { device: values.device });
  const { nodes, tickMs } = await graph.time();
  const { regions } = (await readBinary(binary)).plan;
  const { arenaBytes, device } = graph;
  const lines = [
    `On ${device.id}, with inputs of zeros:`,
    ...nodes.map(({ label, ms }) => `${microseconds(ms)}  ${label}`),
    `${microseconds(tickMs)}  a whole tick, without its copies`,
    '',
    ...Object.entries(regions).flatMap(([name, bytes]) =>
      bytes > 0 ? [`${size(bytes).padStart(13)}  ${name}`] : [],
    ),
    `${size(arenaBytes).padStart(13)}  the whole arena`,
  ];
  console.log(
    values.json
      ? JSON.stringify({ device: device.id, nodes, tickMs, arenaBytes, regions })
      : lines.join('\n'),
  );
  return 0;
}
