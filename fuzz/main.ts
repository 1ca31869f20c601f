// Compares generated kernels with plain JavaScript.
//   npm run bundle
//   node .bundle/fuzz.cjs [devices...] --runs N --seed S [--profile NAME] [--seconds N] [--mismatches N] [--calls] [--show]
import { parseArgs } from 'node:util';
import fc from 'fast-check';
import { devices, getDevice } from '../runtime/src';
import { switches } from './build';
import { compare } from './compare';
import { PROFILES, programs, render } from './programs';

const SHRINK_MS = 15_000;

/** Prints the smallest failing program that fast-check finds from this seed. */
async function shrink(arbitrary, seed, device) {
  let smallest;
  const deadline = Date.now() + SHRINK_MS;
  const property = fc.asyncProperty(arbitrary, async (program) => {
    if (smallest && Date.now() > deadline) return true;
    const { problem } = await compare(program, device);
    if (problem) smallest = `${render(program).source.trim()}\n${problem}`;
    return !problem;
  });
  await fc.check(property, { seed, numRuns: 1 });
  console.log(`MISMATCH on ${device.id} with --seed ${seed} --runs 1\n${smallest}\n`);
}

async function fuzz(device, { runs, seed, seconds, mismatches: most, profile, show }) {
  // Software drivers are slow to compile `packets`, so it runs only by name.
  const arbitrary = programs(profile ?? Object.keys(PROFILES).filter((name) => name !== 'packets'));
  const deadline = Date.now() + seconds * 1000;
  const skips = {};
  let [agreed, mismatches, allLaunches, allWidened] = [0, 0, 0, 0];
  // One seed a program, so that any of them can be run again alone.
  for (let at = +seed; at < +seed + +runs && mismatches < most && Date.now() < deadline; at++) {
    const [program] = fc.sample(arbitrary, { seed: at, numRuns: 1 });
    const { problem, skipped, launches = 0, widened = 0 } = await compare(program, device);
    allLaunches += launches;
    allWidened += widened;
    if (show) console.log(render(program).source);
    if (problem) {
      mismatches++;
      await shrink(arbitrary, at, device);
    } else if (skipped) (skips[skipped] ??= []).push(at);
    else agreed++;
  }
  for (const [reason, seeds] of Object.entries(skips))
    console.log(`skipped ${seeds.length}, the first with --seed ${seeds[0]}: ${reason}`);
  if (profile?.includes('packets'))
    console.log(`${Math.round((100 * allWidened) / allLaunches)}% of launches had widened loops`);
  console.log(`${device.id}: ${agreed} programs agreed, ${mismatches} mismatches`);
  if (mismatches > 0) process.exitCode = 1;
}

async function main() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      runs: { type: 'string', default: '200' },
      seed: { type: 'string', default: '1' },
      profile: { type: 'string', multiple: true },
      calls: { type: 'boolean', default: false },
      show: { type: 'boolean' },
      seconds: { type: 'string', default: 'Infinity' },
      mismatches: { type: 'string', default: '1' },
    },
  });
  switches.forceCalls = values.calls;
  const chosen =
    positionals.length > 0
      ? await Promise.all(positionals.map((id) => getDevice(id)))
      : await devices();
  for (const device of chosen) await fuzz(device, values);
}

main();
