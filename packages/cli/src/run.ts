import { realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { parseProfile } from '@superstep/compiler';
import {
  isTypeScript,
  OPTIONS_VARIABLE,
  projectOptions,
  readProfile,
  tsconfigOf,
} from '@superstep/unplugin-kernel';
import { profiled } from './profile';
import { requireFile } from './sources';
import { UsageError } from './usage';
import { runNode } from './child';
import { checkApart, checkReplaceable, isSamePlace } from './output';
import { OPTION_FLAGS, optionsOf } from './flags';
import { recorded } from './record';

const options = {
  device: { type: 'string' },
  profile: { type: 'boolean' },
  trace: { type: 'string' },
  record: { type: 'string' },
  ...OPTION_FLAGS,
} as const;

const TRACE = 'superstep-trace.json';

function runHooked(args: string[], variables: Record<string, string>): Promise<number> {
  return runNode(
    ['--import', pathToFileURL(join(__dirname, 'register.js')).href, ...args],
    variables,
  );
}

export async function run(args: string[]): Promise<number> {
  // Options after the file belong to the program.
  const { tokens } = parseArgs({ args, options, strict: false, tokens: true });
  const position = tokens.find(({ kind }) => kind === 'positional')?.index;
  if (position === undefined) throw new UsageError('run needs a file.');
  const { values } = parseArgs({ args: args.slice(0, position), options });
  const { device, profile, trace = profile ? TRACE : undefined, record } = values;
  const own = {
    [OPTIONS_VARIABLE]: JSON.stringify(optionsOf(values)),
    ...(device && { SUPERSTEP_DEVICE: device }),
  };
  const program = [requireFile(args[position]), ...args.slice(position + 1)];
  if (record) checkReplaceable(record, /^{"format":\d+,"files"/, 'a profile');
  if (trace) checkReplaceable(trace, /^{"traceEvents"/, 'a trace');
  // The program may be there to read an earlier one.
  for (const output of [record, trace]) if (output) checkApart(output, program);
  if (record && trace && isSamePlace(record, trace))
    throw new UsageError(`The profile and the trace would both be written to ${record}.`);
  // In the hook, these would fail with a stack.
  if (isTypeScript(program[0])) tsconfigOf(realpathSync(program[0]));
  const { profile: recording } = projectOptions(resolve(program[0]));
  if (recording && !record) parseProfile(readProfile(recording), recording);
  const start = (variables = {}): Promise<number> =>
    record
      ? recorded(record, (more) => runHooked(program, { ...own, ...variables, ...more }))
      : runHooked(program, { ...own, ...variables });
  return trace ? profiled(trace, start) : start();
}
