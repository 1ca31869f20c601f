import { existsSync, rmSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { cacheBytes, cacheFolder, storedIn } from '@superstep/runtime';
import { count, size, UsageError } from './usage';

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { json: { type: 'boolean' }, clear: { type: 'boolean' } },
  });
  if (!['', 'show', 'clear'].includes(positionals.join(' ')))
    throw new UsageError(`cache takes "clear" or nothing, but got "${positionals.join(' ')}".`);
  const clears = values.clear || positionals[0] === 'clear';
  const folder = cacheFolder() ?? null;
  const files = folder && existsSync(folder) ? storedIn(folder) : [];
  const entries = files.filter(({ isPart }) => !isPart).length;
  const bytes = files.reduce((sum, file) => sum + file.bytes, 0);
  if (clears) for (const { path } of files) rmSync(path, { force: true });

  const held = `${count(entries, 'file')} (${size(bytes)})`;
  if (values.json) console.log(JSON.stringify({ folder, entries, bytes, limit: cacheBytes() }));
  else if (!folder) console.log('The disk cache is off.');
  else if (clears) console.log(`Removed ${held} from ${folder}.`);
  else console.log(`${folder} holds ${held}. Its limit is ${size(cacheBytes())}.`);
  return 0;
}
