// Compares every schedule of generated kernels with plain JavaScript.
//   node .bundle/fuzz-schedules.cjs DEVICE... --runs N --seed S [--kind NAME] [--launches N] [--work N]
//     [--schedule always|auto] [--seconds N] [--mismatches N] [--without f64,i64] [--show]
import { parseArgs } from 'node:util';
import { watchSchedules } from '../../fixtures/harness/schedules';
import { getDevice } from '../../runtime/src';
import { compare } from './compare';
import { draftOf, KINDS } from './programs';

async function fuzz(device, { runs, seed, kind, seconds, mismatches: most, show, ...given }) {
  const kinds = kind ?? KINDS;
  const deadline = Date.now() + seconds * 1000;
  const [skips, counts] = [{}, {}];
  const note = (name = 'no schedule') => (counts[name] = (counts[name] ?? 0) + 1);
  const options = { ...given, note, taken: [] };
  await watchSchedules(device, options.taken);
  let [agreed, mismatches] = [0, 0];
  for (let at = +seed; at < +seed + +runs && mismatches < most && Date.now() < deadline; at++) {
    const name = kinds[at % kinds.length];
    const draft = draftOf(name, at);
    const { source, problem, skipped, detail } = await compare(draft, device, options);
    const again = `--kind ${name} --seed ${at} --runs 1`;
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
      without: { type: 'string', default: '' },
      show: { type: 'boolean' },
    },
  });
  for (const id of positionals) {
    const device = await getDevice(id);
    const kept = device.features.filter((feature) => !values.without.split(',').includes(feature));
    device.features.splice(0, Infinity, ...kept);
    await fuzz(device, values);
  }
}

main();
