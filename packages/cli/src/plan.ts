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
  console.log(
    values.json ? JSON.stringify(plans, undefined, 2) : formatPlan(plans) || 'There are no loops.',
  );
  const diagnostics = results.flatMap((result) => result.diagnostics);
  if (diagnostics.length > 0) console.error(`\n${formatDiagnostics(diagnostics)}`);
  return diagnostics.length > 0 ? 1 : 0;
}
