// Runs one program on a device and as plain JavaScript, and says how they differ.
import { launch } from '../runtime/src';
import { compiled, interpreted } from './build';
import { dice } from './dice';
import { copy, inputs, show } from './inputs';
import { render } from './programs';

const INPUTS = 80;
const LONGEST = 64;
/** A GPU launch costs far more than a reference run. */
const GPU_LAUNCHES = 16;

/** Whether a GPU would run this input with no read guarded. That can be checked on any device. */
function claimsSafe({ proof, variants }, { shape, args }) {
  const threads = [...[shape.threads].flat(), 1, 1].slice(0, 3);
  const block = [shape.block ?? 1, 1, 1];
  const grid = threads.map((size, axis) => Math.ceil(size / block[axis]));
  const values = [...args.map((arg) => arg.length ?? arg), ...threads, ...grid, ...block];
  const proved = !proof || proof(values);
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
    return error.code === 'out-of-range' && expected.strayed ? undefined : `rejected: ${error}`;
  }
  if (expected.mustFail) return 'a read outside an array did not reject the launch';
  // `!==` takes -0 for 0, as integers do.
  const at = args.findIndex((arg, i) => arg.some?.((x, j) => x !== expected.args[i][j]));
  if (at < 0) return undefined;
  return `argument ${at} is [${args[at]}], and JavaScript gives [${expected.args[at]}]`;
}

/** Gives `{ problem }`, `{ skipped }` with the reason, or `{ launches }`. */
export async function compare(program, device) {
  const rendered = render(program);
  const { artifact, kernel, diagnostics } = compiled(rendered.source, device);
  if (diagnostics) {
    const crash = diagnostics.find(({ code }) => code === 'internal-error');
    return crash ? { problem: crash.message } : { skipped: diagnostics[0].code };
  }
  const run = interpreted(rendered.source, rendered.profile);
  const roll = dice(program.seed);
  const most = device.backend === 'native' ? INPUTS : GPU_LAUNCHES;
  let [launches, faulty] = [0, 0];
  for (let i = 0; i < INPUTS; i++) {
    const drawn = inputs(roll, rendered);
    const input = i % 2 ? tightened(artifact, drawn) : drawn;
    const expected = await run(input);
    if (!expected) continue;
    const failure = (what) => ({ problem: `${what}\nlaunch: ${show(input)}` });
    if (expected.mustFail && claimsSafe(artifact, input))
      return failure('the range analysis proved a read that is outside its array');
    // Most launches should have results to compare.
    if (launches >= most || (expected.strayed && ++faulty > most / 4)) continue;
    launches++;
    const found = await difference(kernel, device, input, expected);
    if (found) return failure(found);
  }
  return launches > 0 ? { launches } : { skipped: 'no exact run' };
}
