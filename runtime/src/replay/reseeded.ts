// A backend's recording fixes every argument. So a replay with a launch that needs a new seed dispatches each run anew.
import type { RecordedDispatch, Recording } from '../backend';
import type { Command } from '../launch/command';
import { isUnseeded, seeded } from '../launch/seed';

export const reseeded = (command: Command): Command =>
  isUnseeded(command.call) ? { ...command, values: seeded(command.call, command.values) } : command;

export const withNewSeeds = (dispatches: RecordedDispatch[]): Recording => ({
  run(queue, times): void {
    while (times-- > 0) {
      // The dispatches of one command share its values, and so its seed.
      const renewed = new Map<Command['values'], Command['values']>();
      for (const { program, dispatch } of dispatches) {
        const { values } = dispatch;
        if (!renewed.has(values)) renewed.set(values, reseeded(dispatch as Command).values);
        queue.dispatch(program, { ...dispatch, values: renewed.get(values)! });
      }
    }
  },
  release(): void {},
});
