import { spawn } from 'node:child_process';
import { constants } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { requireFile } from './sources';
import { UsageError } from './usage';

const options = { device: { type: 'string' } } as const;

export async function run(args: string[]): Promise<number> {
  // Options after the file belong to the program.
  const { tokens } = parseArgs({ args, options, strict: false, tokens: true });
  const position = tokens.find(({ kind }) => kind === 'positional')?.index;
  if (position === undefined) throw new UsageError('run needs a file.');
  const { device } = parseArgs({ args: args.slice(0, position), options }).values;
  const hook = pathToFileURL(join(__dirname, 'register.js')).href;
  const child = spawn(
    process.execPath,
    ['--import', hook, requireFile(args[position]), ...args.slice(position + 1)],
    {
      stdio: 'inherit',
      env: { ...process.env, ...(device && { SUPERSTEP_DEVICE: device }) },
    },
  );
  for (const signal of ['SIGINT', 'SIGTERM'] as const) process.on(signal, () => child.kill(signal));
  return new Promise((resolve, reject) => {
    child
      .on('error', reject)
      .on('exit', (code, signal) => resolve(code ?? 128 + constants.signals[signal!]));
  });
}
