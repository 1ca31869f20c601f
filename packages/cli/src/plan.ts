import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { compile, formatDiagnostics, formatPlan } from '@superstep/compiler';
import {
  announced,
  projectOptions,
  reading,
  readProfile,
  readSource,
} from '@superstep/unplugin-kernel';
import { OPTION_FLAGS, optionsOf } from './flags';
import { sourceFiles } from './sources';
import { UsageError } from './usage';

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({
    args,
    options: { json: { type: 'boolean' }, ...OPTION_FLAGS },
    allowPositionals: true,
  });
  if (positionals.length === 0) throw new UsageError('plan needs at least one file or folder.');
  const results = positionals.flatMap(sourceFiles).map((filename) => {
    const options = {
      ...projectOptions(resolve(filename)),
      ...optionsOf(values),
      dumpGpuPlan: true,
    };
    return announced(
      reading((readModule) =>
        compile(readSource(filename), { ...options, filename, readModule, readFile: readProfile }),
      ),
      {},
    );
  });
  const plans = results.flatMap(({ plan }) => plan);
  // The version for unusual arguments always has doubles.
  const advice = results
    .flatMap(({ kernels }) => kernels)
    .flatMap(({ artifacts }) =>
      artifacts.filter((_, i) => !(artifacts[i - 1]?.suits ?? artifacts[i - 1]?.fits)),
    )
    .flatMap(({ file, line, name, advice }) =>
      advice ? `${file}:${line}: ${name} ${advice}` : [],
    );
  const schedules = results
    .flatMap(({ kernels }) => kernels)
    .flatMap(({ name, line, artifacts: [{ file }], schedules: own }) => [
      `${file}:${line}: kernel ${name}`,
      ...own().map((one) => `    ${one}`),
    ]);
  // A kernel's schedules say what becomes of its loops.
  const loops = formatPlan(plans.filter(({ reason }) => reason !== 'it is part of a kernel'));
  const lines = [loops || [], schedules, [...new Set(advice)]].flat();
  const text = lines.join('\n') || 'There are no loops and no kernels.';
  console.log(values.json ? JSON.stringify(plans, undefined, 2) : text);
  const diagnostics = results.flatMap((result) => result.diagnostics);
  if (diagnostics.length > 0) console.error(`\n${formatDiagnostics(diagnostics)}`);
  return diagnostics.length > 0 ? 1 : 0;
}
