// Runs one program on a device and as plain JavaScript, and says how they differ.
import { launch } from '../runtime/src';
import { chooseVariant } from '../runtime/src/launch/plan';
import { chooseVersion, inputsOf } from '../runtime/src/launch/versions';
import { compiled, interpreted } from './build';
import { dice } from './dice';
import { copy, inputs, show, showValue } from './inputs';
import { misplaced, objectsIn } from './moves';
import { render } from './programs';

const INPUTS = 80;
const OBJECT_INPUTS = 8;
const PACKET_INPUTS = 12;
const LONGEST = 64;
/** A GPU launch costs far more than a reference run. */
const GPU_LAUNCHES = 16;
/** These may fuse a product of doubles with a sum. */
const FUSING = ['cuda', 'opencl', 'vulkan'];
const FUSED = Symbol('fused');

/** The version that a launch takes, and its values. */
export function planOf(versions, { shape, args }) {
  const artifact = chooseVersion(versions, shape, args);
  const threads = [...[shape.threads].flat(), 1, 1].slice(0, 3);
  const block = [shape.block ?? 1, 1, 1];
  const grid = threads.map((size, axis) => Math.ceil(size / block[axis]));
  const given = inputsOf(artifact, args).map((input) => input?.length ?? input);
  return { artifact, values: [...given, ...threads, ...grid, ...block] };
}

/** Whether a GPU would run widened loops. Each array here has a buffer to itself. */
const isWidened = (versions, input) =>
  !!chooseVariant({ ...planOf(versions, input), operands: [] }, false).width;

/** Whether a GPU would run this input with no read guarded. That can be checked on any device. */
function claimsSafe(versions, input) {
  const { artifact, values } = planOf(versions, input);
  const { proof, variants } = artifact;
  return !(((!proof || proof(values)) && variants.proved) || variants.general).faults;
}

/** Cuts `a` and `b` to the least lengths that the proof accepts, where an error of one shows. */
function tightened(versions, { shape, args }) {
  const long = (array) => Int32Array.from({ length: LONGEST }, (_, i) => array[i] ?? i % 7);
  const input = { shape, args: [long(args[0]), long(args[1]), ...args.slice(2)] };
  if (!versions[0].proof || !claimsSafe(versions, input)) return { shape, args };
  for (const at of [0, 1]) {
    const whole = input.args[at];
    let length = 0;
    do input.args[at] = whole.subarray(0, length++);
    while (!claimsSafe(versions, input) && length <= LONGEST);
  }
  return input;
}

async function difference(kernel, device, input, expected) {
  const args = copy(input.args);
  const held = expected.held && objectsIn(args);
  try {
    await launch(kernel, { ...input.shape, device }, ...args);
  } catch (error) {
    if (/lavapipe ends/.test(error.message)) return undefined;
    const checks = device.backend === 'check';
    if (error.code === 'out-of-range' && (expected.strayed || (checks && expected.strayWrite)))
      return undefined;
    return error.code === 'integer-wrap' && expected.overflowed ? undefined : `rejected: ${error}`;
  }
  if (expected.mustFail) return 'a read outside an array did not reject the launch';
  const at = args.findIndex((arg, i) => showValue(arg) !== showValue(expected.args[i]));
  if (at < 0 && showValue(held) !== showValue(expected.held))
    return `the old objects are ${showValue(held)}, and JavaScript gives ${showValue(expected.held)}`;
  if (at < 0) return held && misplaced({ args, held }, expected);
  if (expected.rounded && FUSING.includes(device.backend)) return FUSED;
  return `argument ${at} is ${showValue(args[at])}, and JavaScript gives ${showValue(expected.args[at])}`;
}

/** Gives `{ problem }`, `{ skipped }` with the reason, or `{ launches, widened }`. */
export async function compare(program, device) {
  const rendered = render(program);
  const { versions, kernel, diagnostics } = compiled(rendered.source, device);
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
  const run = interpreted(rendered);
  const roll = dice(program.seed);
  const most = ['wasm', 'native', 'check'].includes(device.backend) ? INPUTS : GPU_LAUNCHES;
  const { objects, packets } = rendered.profile;
  let [launches, widened, faulty] = [0, 0, 0];
  for (let i = 0; i < (objects ? OBJECT_INPUTS : packets ? PACKET_INPUTS : INPUTS); i++) {
    const drawn = inputs(roll, rendered);
    const input = i % 2 && !objects && !packets ? tightened(versions, drawn) : drawn;
    const expected = await run(input);
    if (!expected) continue;
    const failure = (what) => ({ problem: `${what}\nlaunch: ${show(input)}` });
    if (expected.mustFail && claimsSafe(versions, input))
      return failure('the range analysis proved a read that is outside its array');
    // Most launches should have results to compare.
    if (launches >= most || (expected.strayed && ++faulty > most / 4)) continue;
    launches++;
    if (isWidened(versions, input)) widened++;
    const found = await difference(kernel, device, input, expected);
    if (found === FUSED) return { skipped: 'a rounded product may have been fused' };
    if (found) return failure(found);
  }
  return launches > 0
    ? { launches, widened }
    : { skipped: 'no run ended, or kept its singles exact' };
}
