// Runs one program on a device and as plain JavaScript, and says how they differ.
import { getDevice, launch } from '../runtime/src';
import { chooseVariant } from '../runtime/src/launch/plan';
import { compiled, interpreted } from './build';
import { dice } from './dice';
import { copy, inputs, show, showValue } from './inputs';
import { render } from './programs';

const INPUTS = 80;
const OBJECT_INPUTS = 8;
const PACKET_INPUTS = 12;
const LONGEST = 64;
/** A GPU launch costs far more than a reference run. */
const GPU_LAUNCHES = 16;

function valuesOf({ shape, args }) {
  const threads = [...[shape.threads].flat(), 1, 1].slice(0, 3);
  const block = [shape.block ?? 1, 1, 1];
  const grid = threads.map((size, axis) => Math.ceil(size / block[axis]));
  return [...args.map((arg) => arg.length ?? arg), ...threads, ...grid, ...block];
}

/** Whether a GPU would run widened loops. Each array here has a buffer to itself. */
const isWidened = (artifact, input) =>
  !!chooseVariant({ artifact, values: valuesOf(input), operands: [] }, false).width;

/** Whether a GPU would run this input with no read guarded. That can be checked on any device. */
function claimsSafe({ proof, variants }, input) {
  const proved = !proof || proof(valuesOf(input));
  return !((proved && variants.proved) || variants.general).faults;
}

/** Cuts `a` and `b` to the least lengths that the proof accepts, where an error of one shows. */
function tightened(artifact, { shape, args }) {
  const long = (array) => Int32Array.from({ length: LONGEST }, (_, i) => array[i] ?? i % 7);
  const input = { shape, args: [long(args[0]), long(args[1]), ...args.slice(2)] };
  if (!artifact.proof || !claimsSafe(artifact, input)) return { shape, args };
  for (const at of [0, 1]) {
    const whole = input.args[at];
    let length = 0;
    do input.args[at] = whole.subarray(0, length++);
    while (!claimsSafe(artifact, input));
  }
  return input;
}

async function difference(kernel, device, input, expected) {
  const args = copy(input.args);
  try {
    await launch(kernel, { ...input.shape, device }, ...args);
  } catch (error) {
    if (/lavapipe ends/.test(error.message)) return undefined;
    const checks = device.backend === 'check';
    if (error.code === 'out-of-range' && (expected.strayed || (checks && expected.strayWrite)))
      return undefined;
    return error.code === 'integer-wrap' && expected.wrapped ? undefined : `rejected: ${error}`;
  }
  if (expected.mustFail) return 'a read outside an array did not reject the launch';
  const at = args.findIndex((arg, i) => showValue(arg) !== showValue(expected.args[i]));
  if (at >= 0)
    return `argument ${at} is ${showValue(args[at])}, and JavaScript gives ${showValue(expected.args[at])}`;
  if (device.backend !== 'check') return undefined;
  // Where `check` is silent, a device that wraps must have JavaScript's result.
  const wrapping = await difference(kernel, await getDevice('native:sequential'), input, expected);
  return wrapping && `check was silent, but on native ${wrapping}`;
}

/** Gives `{ problem }`, `{ skipped }` with the reason, or `{ launches, widened }`. */
export async function compare(program, device) {
  const rendered = render(program);
  const { artifact, kernel, diagnostics } = compiled(rendered.source, device);
  if (diagnostics) {
    const crash = diagnostics.find(({ code }) => code === 'internal-error');
    return crash
      ? { problem: crash.message }
      : {
          skipped:
            diagnostics[0].code === 'shared-object'
              ? diagnostics[0].code
              : diagnostics[0].message.replace(/`.*`/, 'x'),
        };
  }
  const run = interpreted(rendered, device.backend === 'check');
  const roll = dice(program.seed);
  const most = ['wasm', 'native', 'check'].includes(device.backend) ? INPUTS : GPU_LAUNCHES;
  const { objects, packets } = rendered.profile;
  let [launches, widened, faulty] = [0, 0, 0];
  for (let i = 0; i < (objects ? OBJECT_INPUTS : packets ? PACKET_INPUTS : INPUTS); i++) {
    const drawn = inputs(roll, rendered);
    const input = i % 2 && !objects && !packets ? tightened(artifact, drawn) : drawn;
    const expected = await run(input);
    if (!expected) continue;
    const failure = (what) => ({ problem: `${what}\nlaunch: ${show(input)}` });
    if (expected.mustFail && !expected.wrapped && claimsSafe(artifact, input))
      return failure('the range analysis proved a read that is outside its array');
    // Most launches should have results to compare.
    if (launches >= most || (expected.strayed && ++faulty > most / 4)) continue;
    launches++;
    if (isWidened(artifact, input)) widened++;
    const found = await difference(kernel, device, input, expected);
    if (found) return failure(found);
  }
  return launches > 0 ? { launches, widened } : { skipped: 'no exact run' };
}
