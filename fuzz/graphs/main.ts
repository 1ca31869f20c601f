// Generated graphs, gradients and damaged files.
//   npm run bundle
//   node .bundle/fuzz-graphs.cjs graphs|gradients|readers [devices...] --runs N --seed S [--seconds N]
import { parseArgs } from 'node:util';
import { configure } from 'superstep';
import { findAdapter } from '../../runtime/src/devices';
import { checkGradient } from './gradients';
import { checkGraph } from './models';
import { checkReaders } from './readers';

const KINDS = { graphs: checkGraph, gradients: checkGradient, readers: checkReaders };

async function main() {
  const {
    values,
    positionals: [kind, ...ids],
  } = parseArgs({
    allowPositionals: true,
    options: {
      runs: { type: 'string', default: '100' },
      seed: { type: 'string', default: '1' },
      seconds: { type: 'string', default: 'Infinity' },
    },
  });
  if (!Object.hasOwn(KINDS, kind)) throw new Error(`Name one of ${Object.keys(KINDS).join(', ')}.`);
  for (const id of ids.length > 0 ? ids : ['wasm']) {
    const { device, target } = await findAdapter(id);
    configure({ device, cacheDir: false });
    let [passed, failed] = [0, 0];
    const [end, deadline] = [+values.seed + +values.runs, Date.now() + 1000 * +values.seconds];
    for (let seed = +values.seed; seed < end && failed < 3 && Date.now() < deadline; seed++) {
      try {
        // False for a case that shows nothing.
        passed += Number((await KINDS[kind](seed, device, target)) !== false);
      } catch (error) {
        console.log(
          `FAILED on ${device.id} with --seed ${seed} --runs 1\n${error.stack}\n${error.source ?? ''}`,
        );
        failed++;
      }
    }
    console.log(`${device.id}: ${passed} passed, ${failed} failed`);
    if (failed > 0) process.exitCode = 1;
  }
}

main();
