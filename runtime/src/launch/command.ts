// A launch that is ready for its device, and the dispatches that it takes there.
import type { Size3 } from '../artifact';
import type { Dispatch, Limits, Queue } from '../backend';
import { asSuperstepError } from '../errors';
import type { Call } from './call';
import type { Plan } from './plan';

/** A call with its program chosen and its buffers bound. Its grid may still be too large for the device. */
export interface Command extends Dispatch<unknown> {
  call: Call;
  plan: Plan;
}

export const mayFault = ({ variant, faults }: Plan): boolean => variant.faults || !!faults;

/** The blocks that a planned launch runs. */
export function groupsOf({ artifact, values, geometry }: Call, { variant, block }: Plan): Size3 {
  const grid = artifact.params.length + 3;
  const across = variant.lanes
    ? Math.ceil(geometry.threads[0] / (variant.lanes * block[0]))
    : values[grid];
  return [across, values[grid + 1], values[grid + 2]];
}

/** Gives `queue` the command as one dispatch. A grid past the limit is folded into rows, or else split. */
export function dispatchWithin(
  { gridSize }: Limits,
  queue: Pick<Queue, 'dispatch'>,
  command: Command,
): void {
  const { groups } = command;
  const layers = command.call.scheduled?.isLayered ? 1 : gridSize[2];
  if (groups[0] <= gridSize[0] && groups[1] <= gridSize[1] && groups[2] <= layers)
    queue.dispatch(command.plan.program, command);
  else dispatchOversized([gridSize[0], gridSize[1], layers], queue, command);
}

function dispatchOversized(most: Size3, queue: Pick<Queue, 'dispatch'>, command: Command): void {
  const { artifact, program } = command.plan;
  const [x, y, z] = command.groups;
  const flat = !artifact.wholeBlocks && !artifact.axes[1];
  const rows = Math.ceil(x / most[0]);
  if (flat && y === 1 && z <= most[2] && rows <= most[1]) {
    const across = Math.ceil(x / rows);
    return queue.dispatch(program, { ...command, groups: [across, rows, z], row: across });
  }
  for (let k = 0; k < z; k += most[2]) {
    for (let j = 0; j < y; j += most[1]) {
      for (let i = 0; i < x; i += most[0]) {
        const groups: Size3 = [
          Math.min(x - i, most[0]),
          Math.min(y - j, most[1]),
          Math.min(z - k, most[2]),
        ];
        try {
          queue.dispatch(program, { ...command, groups, base: [i, j, k] });
        } catch (error) {
          if (i + j + k === 0) throw error;
          // It is no refusal, since a part will run.
          return void (command.launch.failure = asSuperstepError(error));
        }
      }
    }
  }
}
