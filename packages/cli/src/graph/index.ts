import { UsageError } from '../usage';

const COMMANDS: Record<string, () => Promise<{ run(args: string[]): Promise<number> }>> = {
  compile: () => import('./compile'),
  run: () => import('./run'),
  perf: () => import('./perf'),
  show: () => import('./show'),
};

export async function run([command, ...args]: string[]): Promise<number> {
  if (!Object.hasOwn(COMMANDS, command))
    throw new UsageError(
      `graph takes one of ${Object.keys(COMMANDS).join(', ')}${command ? `, but got "${command}"` : ''}.`,
    );
  return (await COMMANDS[command]()).run(args);
}
