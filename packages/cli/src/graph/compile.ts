import { createReadStream } from 'node:fs';
import { parseArgs } from 'node:util';
import type { Model } from 'superstep/graph/compiler';
import { arenaBytes, checkInputs, readBinary } from '@superstep/graph';
import { messageOf } from '@superstep/runtime';
import { listed, targetsOf } from '../flags';
import { checkApart, isStandardOutput, writeWhole } from '../output';
import { requireFile } from '../sources';
import { count, size, UsageError } from '../usage';
import { compiler, DEVICE_FLAG, onlyFile, readSpec } from './files';
import { inputsIn } from './lines';

const OPTIONS = {
  out: { type: 'string', short: 'o' },
  targets: { type: 'string', multiple: true },
  outputs: { type: 'string', multiple: true },
  quantise: { type: 'boolean' },
  samples: { type: 'string' },
  tolerance: { type: 'string' },
  loss: { type: 'string' },
  'no-fuse': { type: 'boolean' },
  'no-spare': { type: 'boolean' },
  ...DEVICE_FLAG,
} as const;

type Flags = Partial<Record<'samples' | 'tolerance' | 'loss' | 'device', string>>;

async function optimised(
  model: Model,
  { samples: path, tolerance, loss, device }: Flags,
  tell: (line: string) => void,
): Promise<Model> {
  const samples = [];
  const numbers: number[] = [];
  const inputs = Object.entries(model.inputs).map(([name, shape]) => ({ name, shape }));
  try {
    for await (const sample of inputsIn(createReadStream(path!), numbers)) {
      checkInputs(sample, inputs);
      samples.push(sample);
    }
  } catch (cause) {
    throw new Error(`${path}:${numbers.at(-1) ?? 1}: ${messageOf(cause)}`, { cause });
  }
  const { model: smaller, rewrites } = await compiler().optimiseGraph(model, {
    samples,
    tolerance: Number(tolerance),
    loss,
    device,
  });
  for (const { kind, nodes, change, applied } of rewrites)
    tell(
      `${applied ? 'applied' : 'refused'}: ${kind} ${nodes}; the loss ${applied ? 'has changed' : 'would change'} by ${Number(change.toPrecision(3))}`,
    );
  if (rewrites.length === 0) tell('There is nothing to merge or quantise.');
  return smaller;
}

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  const path = onlyFile('compile', positionals);
  const { out = `${path.replace(/\.graph$/, '')}.bin`, samples, tolerance } = values;
  checkApart(out, samples === undefined ? [path] : [path, samples]);
  const tell = isStandardOutput(out) ? console.error : console.log;
  if (
    samples === undefined
      ? (tolerance ?? values.loss) !== undefined
      : !(tolerance?.trim() && Number(tolerance) >= 0)
  )
    throw new UsageError(
      '--samples and --tolerance, which is a number from 0 up, go together. --loss needs both.',
    );
  if (samples !== undefined && values.quantise)
    throw new UsageError('With --samples, what is quantised is measured. Leave --quantise out.');
  const { targets } = values.targets ? targetsOf(listed(values.targets)) : { targets: undefined };

  if (samples !== undefined) requireFile(samples);
  let model = await readSpec(path, out);
  if (samples !== undefined) model = await optimised(model, values, tell);
  if (values.outputs) model = compiler().selectOutputs(model, listed(values.outputs));
  if (values.quantise) model = compiler().quantiseGraph(model);
  const binary = await compiler().compileGraph(model, {
    targets,
    fuse: !values['no-fuse'],
    spare: !values['no-spare'],
  });
  writeWhole(out, binary);
  const { plan } = await readBinary(binary);
  if (values.quantise && !plan.params.some((param) => param.scales !== undefined))
    console.error('Nothing was quantised: no param is read by matmul or conv1d alone.');
  tell(
    `${out === '-' ? 'The binary' : out} has ${size(binary.length)}. A tick runs ${count(plan.steps.length, 'kernel')}, in an arena of ${size(arenaBytes(plan))}.`,
  );
  return 0;
}
