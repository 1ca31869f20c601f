// Compares generated loops under `offload: 'auto'` with the same code as it is written. They must agree in every bit.
//   npm run bundle
//   node .bundle/fuzz-loops.cjs [devices...] --runs N --seed S [--seconds N] [--kind nests|bigints|records|sweeps|patterns|rows|methods|trees]
// Without --kind the kinds take turns. Every second program keeps its helpers as calls.
import { inspect, parseArgs } from 'node:util';
import { compile, formatPlan } from '../../packages/compiler/src';
import * as runtime from '../../runtime/src';
import { findAdapter } from '../../runtime/src/devices';
import { argumentsFor } from './arguments';
import { bigintArguments, generateBigints } from './bigints';
import { generateMethods, methodArguments } from './methods';
import { generate } from './nests';
import { generatePatterns } from './patterns';
import { generateRecords, recordArguments } from './records';
import { generateRows, rowArguments } from './rows';
import { generateSweeps } from './sweeps';
import { generateTrees, treeArguments } from './trees';

const CALLS = 8;
const KINDS = {
  nests: [generate, argumentsFor],
  bigints: [generateBigints, bigintArguments],
  records: [generateRecords, recordArguments],
  patterns: [generatePatterns, argumentsFor],
  sweeps: [generateSweeps, argumentsFor],
  rows: [generateRows, rowArguments],
  trees: [generateTrees, treeArguments],
  methods: [generateMethods, methodArguments],
};
const TURNS = [
  'bigints',
  'nests',
  'nests',
  'records',
  'nests',
  'sweeps',
  'nests',
  'patterns',
  'patterns',
  'rows',
  'rows',
  'methods',
  'rows',
  'trees',
];

const load = (code) => new Function('require', `${code}\nreturn run;`)(() => runtime);

function outcome(run, args) {
  let result;
  try {
    result = run(...args);
  } catch (error) {
    result = [String(error)];
  }
  return [result, ...args.slice(0, 4)];
}

function difference(actual, expected) {
  for (const [i, list] of expected.entries()) {
    const show = (value) => inspect(value, { depth: 5, breakLength: Infinity });
    const differ = (a, b) => !Object.is(a, b) && show(a) !== show(b);
    if (list.length !== actual[i].length)
      return `${['result', ...'abcd'][i]} has ${actual[i].length} elements, and JavaScript gives ${list.length}`;
    // A stray write can make an ordinary array billions of elements long.
    const keys = Array.isArray(list) ? Object.keys(list) : [...list.keys()];
    const at = keys.find((k) => differ(list[k], actual[i][k]));
    if (at !== undefined)
      return `${['result', ...'abcd'][i]}[${at}] is ${show(actual[i][at])}, and JavaScript gives ${show(list[at])}`;
  }
  return undefined;
}

function compare(seed, target, kind) {
  const [makeProgram, makeArguments] = KINDS[kind];
  const { source, types } = makeProgram(seed);
  const { code, diagnostics, plan } = compile(source, {
    filename: 'fuzz.cjs',
    offload: 'auto',
    targets: [target],
    verify: true,
    forceCalls: seed % 2 === 1,
  });
  const report = (problem) => ({ problem: `${source}\n${formatPlan(plan)}\n${problem}` });
  if (diagnostics.length > 0 || /bug in Superstep/.test(formatPlan(plan)))
    return report(diagnostics[0]?.message ?? '');
  let offloaded = 0;
  for (let call = 0; call < CALLS && code !== source; call++) {
    const [args, same] = [0, 1].map(() => makeArguments(seed * CALLS + call, types));
    const before = runtime.stats().bytesToHost;
    const problem = difference(outcome(load(code), args), outcome(load(source), same));
    if (problem)
      return report(
        `${args.map((arg) => (arg.length > 9 || arg.buffer ? `${arg.constructor.name}(${arg.length})` : (arg.gain ?? arg)))}\n${problem}`,
      );
    if (runtime.stats().bytesToHost > before) offloaded++;
  }
  return { offloaded };
}

async function main() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      runs: { type: 'string', default: '200' },
      seed: { type: 'string', default: '1' },
      seconds: { type: 'string', default: 'Infinity' },
      kind: { type: 'string' },
      mismatches: { type: 'string', default: '1' },
    },
  });
  for (const id of positionals.length > 0 ? positionals : ['wasm']) {
    const { device, target } = await findAdapter(id);
    runtime.configure({ device, loops: 'always' });
    const deadline = Date.now() + values.seconds * 1000;
    let [agreed, offloaded, mismatches] = [0, 0, 0];
    for (
      let seed = +values.seed;
      seed < +values.seed + +values.runs && mismatches < values.mismatches && Date.now() < deadline;
      seed++
    ) {
      const kind = values.kind ?? TURNS[seed % TURNS.length];
      const result = compare(seed, target, kind);
      if (result.problem)
        console.log(
          `MISMATCH on ${device.id} with --seed ${seed} --runs 1 --kind ${kind}\n${result.problem}\n`,
        );
      mismatches += Number(!!result.problem);
      agreed += Number(!result.problem);
      offloaded += Number(result.offloaded > 0);
    }
    console.log(
      `${device.id}: ${agreed} programs agreed, of which ${offloaded} were offloaded; ${mismatches} mismatches`,
    );
    if (mismatches > 0) process.exitCode = 1;
  }
}

main();
