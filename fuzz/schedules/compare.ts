// Runs each schedule of one kernel on a device, and says how it differs from plain JavaScript.
import * as reference from '../../fixtures/harness/reference';
import { configure, defineKernel, launch, Vector } from '../../runtime/src';
import { compiled, switches } from '../build';
import { planOf } from '../compare';
import { argumentsOf, describe, inputOf } from './inputs';

const TRIES = 3;

function plainly(source) {
  const untyped = source.replace(/: (\w+Array|i32|number)(?=[,)])/g, '');
  const kernel = new Function('{ atomic, globalDim, globalIdx }', `${untyped}\nreturn kernel;`)(
    reference,
  );
  return async (input) => {
    const buffers = input.buffers.map((data) => data.slice());
    await reference.launch(kernel, input.threads, ...argumentsOf(input, buffers));
    return { buffers };
  };
}

async function onDevice(kernel, input, device, schedule) {
  configure({ schedule });
  const vectors = input.buffers.map((data) => Vector.from(data));
  try {
    await launch(kernel, { threads: input.threads, device }, ...argumentsOf(input, vectors));
    return { buffers: await Promise.all(vectors.map((vector) => vector.read())) };
  } catch (error) {
    return { error };
  } finally {
    for (const vector of vectors) vector.dispose();
  }
}

const show = (value) => (Object.is(value, -0) ? '-0' : value);

function difference(input, actual, expected, device) {
  for (const [i, data] of actual.buffers.entries()) {
    const wanted = expected.buffers[i];
    // Lavapipe takes `0 + x` for `x` in doubles.
    const losesSign = data instanceof Float64Array && /llvmpipe/.test(device.name);
    const differs = (value, at) =>
      !Object.is(value, wanted[at]) && !(losesSign && value === wanted[at]);
    const at = data.findIndex(differs);
    if (at < 0) continue;
    const view = input.views.find(
      ({ buffer, start, length }) => buffer === i && at >= start && at < start + length,
    );
    const place = view
      ? `${view.name}[${at - view.start}]`
      : `element ${at} of buffer ${i}, which is in no argument,`;
    return `${place} is ${show(data[at])}, and JavaScript gives ${show(wanted[at])}; ${data.filter(differs).length} differ`;
  }
  return undefined;
}

/** Threads may fault at several lines, and any of them may be first. */
function isSameError(a, b, source) {
  const [first, second] = [a, b].map(({ message }) => /:(\d+):\d+: /.exec(message));
  if (a.code !== b.code || !first || !second) return a.message === b.message;
  const uses = source.split('\n').filter((line) => /\b(picks|rows|keys\d+|cell)\b[^:]/.test(line));
  return first[1] === second[1] || uses.length > 1;
}

/** The schedules whose needs a launch meets, by number. Undefined if it fails the kernel's proof. */
function schedulesFor(versions, input) {
  const shape = { threads: input.threads };
  const { artifact, values } = planOf(versions, { shape, args: argumentsOf(input, input.buffers) });
  if (artifact.proof?.(values) === false) return undefined;
  return (artifact.schedules ?? []).flatMap(({ sizes }, i) => (sizes(values)[0] > 0 ? i : []));
}

/** Gives `{ problem }`, `{ skipped }` with the reason, or nothing. Launches add their schedules to `taken`. */
export async function compare(draft, device, { launches, work, schedule, taken, note }) {
  const source = draft.render();
  switches.forceCalls = !!draft.keepsCalls;
  const { versions, diagnostics } = compiled(source, device);
  if (diagnostics) {
    const [{ code, message }] = diagnostics;
    return code === 'internal-error'
      ? { source, problem: message }
      : { source, skipped: message.replace(/`.*`/, 'x') };
  }
  // The CPU's schedule is part of the kernel's one routine.
  const isOnCpu = /^(wasm|native)$/.test(device.backend);
  const count = isOnCpu ? 1 : Math.max(...versions.map(({ schedules = [] }) => schedules.length));
  if (count === 0) return { source, skipped: 'it has no schedule' };
  const forced = Array.from({ length: count }, (_, i) =>
    defineKernel(...versions.map((one) => ({ ...one, schedules: one.schedules?.slice(i, i + 1) }))),
  );
  const run = plainly(source);
  let [made, proved, unscheduled] = [0, 0];
  for (let i = 0; i < TRIES * launches && made < launches; i++) {
    const input = inputOf(draft, draft.roll, work);
    // A launch that takes no schedule would cost a compilation, and show nothing.
    const numbers = isOnCpu ? [0] : schedulesFor(versions, input);
    if (numbers) proved++;
    if (!numbers?.length) continue;
    made++;
    const expected = await run(input);
    for (const number of numbers) {
      taken.length = 0;
      const actual = await onDevice(forced[number], input, device, schedule);
      const [name] = isOnCpu ? ['on the CPU'] : taken;
      note(name && actual.error ? `${name}, rejected` : name);
      const isStray = input.strays && !actual.error;
      const found = actual.error ?? difference(input, actual, expected, device);
      if ((!name && !actual.error) || !(found || isStray) || /lavapipe ends/.test(found)) continue;
      unscheduled ??= compiled(source.replace('@kernel', '@kernel schedule=off'), device).kernel;
      const usual = await onDevice(unscheduled, input, device, schedule);
      if (/lavapipe ends/.test(usual.error)) continue;
      if (actual.error && usual.error && isSameError(actual.error, usual.error, source)) continue;
      if (!found && !usual.error) continue;
      const without = usual.error ?? difference(input, usual, expected, device);
      if (!actual.error && !usual.error && !difference(input, actual, usual, device))
        return {
          source,
          skipped: 'it differs from JavaScript with no schedule too',
          detail: found,
        };
      return {
        source,
        problem: `schedule ${number + 1} (${name}): ${found ?? 'no error'}\nwith no schedule: ${without ?? 'right'}\nlaunch ${i}: ${describe(input)}`,
      };
    }
  }
  if (made > 0) return { source };
  return {
    source,
    skipped: proved > 0 ? 'no launch met the needs of a schedule' : 'no launch passed the proof',
  };
}
