import { spawn } from 'node:child_process';
import { constants } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { profiled } from './profile';
import { requireFile } from './sources';
import { UsageError } from './usage';
import { parseProfile } from '../../compiler/src/loops/profile';
import { checkReplaceable } from './output';
import { OPTIONS_VARIABLE, projectOptions, readProfile } from '../../unplugin-kernel/src/project';
import { LOOP_FLAGS, loopOptionsOf } from './flags';
import { recorded } from './record';

const options = {
  device: { type: 'string' },
  profile: { type: 'boolean' },
  trace: { type: 'string' },
  record: { type: 'string' },
  ...LOOP_FLAGS,
} as const;

function runNode(args: string[], variables: Record<string, string>): Promise<number> {
  const hook = pathToFileURL(join(__dirname, 'register.js')).href;
  const child = spawn(process.execPath, ['--import', hook, ...args], {
    stdio: 'inherit',
    env: { ...process.env, ...variables },
  });
  // On Windows the child has had the console's Ctrl+C, and any signal would end it at once.
  for (const signal of ['SIGINT', 'SIGTERM'] as const)
    process.on(signal, () => process.platform === 'win32' || child.kill(signal));
  return new Promise((resolve, reject) => {
    child
      .on('error', reject)
      .on('exit', (code, signal) => resolve(code ?? 128 + constants.signals[signal!]));
  });
}

export async function run(args: string[]): Promise<number> {
  // Options after the file belong to the program.
  const { tokens } = parseArgs({ args, options, strict: false, tokens: true });
  const position = tokens.find(({ kind }) => kind === 'positional')?.index;
  if (position === undefined) throw new UsageError('run needs a file.');
  const { values } = parseArgs({ args: args.slice(0, position), options });
  const { device, profile, trace, record } = values;
  const own = {
    [OPTIONS_VARIABLE]: JSON.stringify(loopOptionsOf(values)),
    ...(device && { SUPERSTEP_DEVICE: device }),
  };
  const program = [requireFile(args[position]), ...args.slice(position + 1)];
  if (record) checkReplaceable(record, 'format', 'a profile');
  if (trace) checkReplaceable(trace, 'traceEvents', 'a trace');
  // In the hook, these would fail with a stack.
  const { profile: recording } = projectOptions(resolve(program[0]));
  if (recording && !record) parseProfile(readProfile(recording), recording);
  const start = (variables = {}): Promise<number> =>
    record
      ? recorded(record, (more) => runNode(program, { ...own, ...variables, ...more }))
      : runNode(program, { ...own, ...variables });
  return profile || trace ? profiled(trace ?? 'superstep-trace.json', start) : start();
}
