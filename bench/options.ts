// The command line.
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { reasonOf } from './errors';

export interface Options {
  suites: string[];
  /** Ids and backends. With none, any device will do. */
  devices: string[];
  filter: RegExp;
  out: string;
  peers: boolean;
  small: boolean;
  help: boolean;
}

export class UsageError extends Error {}

export const usage = (suites: string[]): string => `Usage: npm run bench -- [SUITE...] [OPTION...]

Suites: ${suites.join(', ')}. With none named, all run.

  --filter REGEXP  run only the benchmarks whose names match
  --device LIST    use only these devices or backends, such as cuda,opencl:0.0
  --out DIR        where results.json and chart.svg go; bench-results by default
  --no-peers       time Superstep alone
  --small          use tiny sizes, to try things out; targets are meant for full sizes
  --help           show this`;

const FLAGS = {
  filter: { type: 'string', default: '' },
  device: { type: 'string', default: '' },
  out: { type: 'string', default: 'bench-results' },
  'no-peers': { type: 'boolean', default: false },
  small: { type: 'boolean', default: false },
  help: { type: 'boolean', short: 'h', default: false },
} as const;

function parse(args: string[], suites: string[]): Options {
  // Node's own message for an unknown flag gives advice that does not apply here.
  for (const token of parseArgs({ args, options: FLAGS, strict: false, tokens: true }).tokens)
    if (token.kind === 'option' && !Object.hasOwn(FLAGS, token.name))
      throw new Error(`"${token.rawName}" is not an option.`);
  const { values, positionals } = parseArgs({ args, options: FLAGS, allowPositionals: true });
  const unknown = positionals.find((name) => !suites.includes(name));
  if (unknown !== undefined) throw new Error(`"${unknown}" is not a suite.`);
  return {
    suites: positionals.length > 0 ? [...new Set(positionals)] : suites,
    devices: values.device.split(',').filter(Boolean),
    filter: new RegExp(values.filter, 'i'),
    // npm runs a script in the package's folder, and says where it was called.
    out: resolve(process.env.INIT_CWD ?? '.', values.out),
    peers: !values['no-peers'],
    small: values.small,
    help: values.help,
  };
}

export function parseOptions(args: string[], suites: string[]): Options {
  try {
    return parse(args, suites);
  } catch (error) {
    throw new UsageError(reasonOf(error));
  }
}
