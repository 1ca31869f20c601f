// Sees which schedule a launch takes, from what reaches the driver's queue.
import { Context } from '../../runtime/src/context';
import { adapterBehind } from '../../runtime/src/devices';
import { artifactOfSchedule } from '../../runtime/src/launch/schedules';

function nameOf({ artifact, values, scheduled }) {
  if (!scheduled)
    return artifact.proof?.(values) === false
      ? 'none: the proof failed'
      : 'none: its needs were not met';
  const { layout, aligned } = artifact.schedules.find(
    (one) => artifactOfSchedule(artifact, one) === scheduled.artifact,
  );
  const { kind, box, nested } = layout;
  const { settings, isLayered } = scheduled;
  if (kind === 'sweep') return `gather${isLayered ? ', in layers' : ''}`;
  if (kind !== 'boxes') {
    const way = isLayered ? ', over the grid' : settings[2] ? ', held' : nested ? ', nested' : '';
    return `spread along ${kind}${way}`;
  }
  if (settings.length > 0) return `tiles of ${box.join(' x ')}`;
  if (scheduled.artifact.shared.length > 0) return 'transpose';
  return `boxes${aligned ? ', in words' : ''}`;
}

/** Gives a function that names the schedule of the last launch since its own last call. */
export async function watchSchedules(device) {
  const { queue } = (await Context.of(adapterBehind(device))).main;
  const dispatch = queue.dispatch.bind(queue);
  let name;
  queue.dispatch = (program, command) => {
    name = nameOf(command.call);
    return dispatch(program, command);
  };
  return () => {
    const last = name;
    name = undefined;
    return last;
  };
}
