import { parseArgs } from 'node:util';
import { pictureOf, readBinary } from '@superstep/graph';
import { checkApart, isStandardOutput, writeWhole } from '../output';
import { binaryAt, onlyFile } from './files';

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({
    args,
    options: { out: { type: 'string', short: 'o' } },
    allowPositionals: true,
  });
  const path = onlyFile('show', positionals);
  const { out = `${path.replace(/\.(graph|bin)$/, '')}.svg` } = values;
  checkApart(out, [path]);
  writeWhole(out, pictureOf((await readBinary(await binaryAt(path, { output: out }))).plan));
  if (!isStandardOutput(out)) console.log(`The picture is in ${out}.`);
  return 0;
}
