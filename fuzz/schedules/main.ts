// Compares every schedule of generated kernels with plain JavaScript.
//   node .bundle/fuzz-schedules.cjs DEVICE... --runs N --seed S [--kind NAME] [--launches N] [--work N]
//     [--schedule always|auto] [--seconds N] [--mismatches N] [--calls] [--show]
import { parseArgs } from 'node:util';
import { getDevice } from '../../runtime/src';
import { switches } from '../build';
import { dice } from '../dice';
import { atomics } from './atomics';
import { compare } from './compare';
import { Draft } from './draft';
import { lines, nests } from './lines';
import { layer, product } from './products';
import { pixels, stencil, transpose } from './stencils';
import { watchSchedules } from './taken';

/** Consecutive seeds go through these in turn. */
const KINDS = [
  lines,
  product,
  atomics,
  stencil,
  lines,
  transpose,
  pixels,
  layer,
  lines,
  nests,
  stencil,
  atomics,
];

async function fuzz(device, { runs, seed, kind, seconds, mismatches: most, show, ...given }) {
  const kinds = KINDS.filter(({ name }) => !kind || kind.includes(name));
  const deadline = Date.now() + seconds * 1000;
  const [skips, counts] = [{}, {}];
  const note = (name = 'no schedule') => (counts[name] = (counts[name] ?? 0) + 1);
  const options = { ...given, note, taken: await watchSchedules(device) };
  let [agreed, mismatches] = [0, 0];
  for (let at = +seed; at < +seed + +runs && mismatches < most && Date.now() < deadline; at++) {
    const draft = new Draft(dice(at * 7919));
    const write = kinds[at % kinds.length];
    write(draft);
    const { source, problem, skipped, detail } = await compare(draft, device, options);
    const again = `--kind ${write.name} --seed ${at} --runs 1`;
    if (show) console.log(`${source}\n${detail ?? skipped ?? ''}`);
    if (problem) {
      mismatches++;
      console.log(`MISMATCH on ${device.id} with ${again}\n${source}\n${problem}\n`);
    } else if (skipped) (skips[skipped] ??= []).push(again);
    else agreed++;
  }
  for (const [reason, seeds] of Object.entries(skips))
    console.log(`skipped ${seeds.length}, the first with ${seeds[0]}: ${reason}`);
  for (const name of Object.keys(counts).sort()) console.log(`${counts[name]} launches: ${name}`);
  console.log(`${device.id}: ${agreed} programs agreed, ${mismatches} mismatches`);
  if (mismatches > 0) process.exitCode = 1;
}

async function main() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      runs: { type: 'string', default: '200' },
      seed: { type: 'string', default: '1' },
      kind: { type: 'string', multiple: true },
      launches: { type: 'string', default: '6' },
      work: { type: 'string', default: '600000' },
      schedule: { type: 'string', default: 'always' },
      seconds: { type: 'string', default: 'Infinity' },
      mismatches: { type: 'string', default: '1' },
      calls: { type: 'boolean', default: false },
      show: { type: 'boolean' },
    },
  });
  switches.forceCalls = values.calls;
  for (const id of positionals) await fuzz(await getDevice(id), values);
}

main();
