import { parseArgs } from 'node:util';
import { readBinary } from '../../../graph/src/format/binary';
import { pictureOf } from '../../../graph/src/picture/index';
import { checkApart, writeWhole } from '../output';
import { binaryAt, onlyFile } from './files';

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({
    args,
    options: { out: { type: 'string', short: 'o' } },
    allowPositionals: true,
  });
  const path = onlyFile('show', positionals);
  const { out = `${path.replace(/\.(graph|bin)$/, '')}.svg` } = values;
  checkApart(out, path);
  const picture = pictureOf((await readBinary(await binaryAt(path))).plan);
  if (out === '-') process.stdout.write(picture);
  else writeWhole(out, picture);
  if (out !== '-') console.log(`The picture is in ${out}.`);
  return 0;
}
