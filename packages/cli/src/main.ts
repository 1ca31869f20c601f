#!/usr/bin/env node
import { messageOf } from '@superstep/runtime';
import { version } from '../../../package.json';
import { USAGE, UsageError } from './usage';

const COMMANDS: Record<string, () => Promise<{ run(args: string[]): Promise<number> }>> = {
  devices: () => import('./devices'),
  run: () => import('./run'),
  check: () => import('./check'),
  plan: () => import('./plan'),
  emit: () => import('./emit'),
  build: () => import('./build/index'),
  graph: () => import('./graph/index'),
  cache: () => import('./cache'),
};

const asksForHelp = (word?: string): boolean => word === '--help' || word === '-h';

async function main([command, ...args]: string[]): Promise<number> {
  if (command === '--version') console.log(version);
  else if (
    command === 'help' ||
    asksForHelp(command) ||
    asksForHelp(args[0]) ||
    (command === 'graph' && asksForHelp(args[1]))
  )
    console.log(USAGE);
  else if (Object.hasOwn(COMMANDS, command)) return (await COMMANDS[command]()).run(args);
  else throw new UsageError(command ? `"${command}" is not a command.` : 'Name a command.');
  return 0;
}

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

main(process.argv.slice(2)).then(
  (code) => (process.exitCode = code),
  (error: NodeJS.ErrnoException) => {
    const misused = error instanceof UsageError || error.code?.startsWith('ERR_PARSE_ARGS');
    const help = Object.hasOwn(COMMANDS, process.argv[2])
      ? '\nSee `superstep --help`.'
      : `\n\n${USAGE}`;
    console.error(`superstep: ${messageOf(error)}${misused ? help : ''}`);
    process.exitCode = misused ? 2 : 1;
  },
);
