import { parseArgs } from 'node:util';
import { emit, formatDiagnostics, TARGETS, type Target } from '@superstep/compiler';
import { reading, readSource } from '@superstep/unplugin-kernel';
import { LOOP_FLAGS, loopOptionsOf } from './flags';
import { requireFile } from './sources';
import { UsageError } from './usage';

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { target: { type: 'string' }, offload: LOOP_FLAGS.offload },
  });
  const target = values.target as Target;
  if (positionals.length !== 1) throw new UsageError('emit takes one file.');
  if (!TARGETS.includes(target))
    throw new UsageError(`emit needs --target, as one of ${TARGETS.join(', ')}.`);
  const filename = requireFile(positionals[0]);
  if (target === 'spirv' && process.stdout.isTTY)
    throw new UsageError('SPIR-V is binary. Send it to a file, or pipe it to spirv-dis.');
  if (target === 'wasm' && process.stdout.isTTY)
    throw new UsageError('WebAssembly is binary. Send it to a file, or pipe it to wasm2wat.');
  const { code, binary, kernels, skipped, diagnostics } = reading((readModule) =>
    emit(readSource(filename), target, {
      filename,
      readModule,
      offload: loopOptionsOf(values).offload,
    }),
  );
  if (diagnostics.length > 0) {
    console.error(formatDiagnostics(diagnostics));
    return 1;
  }
  for (const { name, features } of skipped) {
    const reason =
      features.length > 0
        ? `${target} has no ${features.join(' or ')}`
        : `its marker's targets lack ${target}`;
    console.error(`${filename}: [feature-unsupported] ${name} is left out: ${reason}.`);
  }
  if (kernels.length + skipped.length === 0)
    console.error(
      `${filename} has no /* @kernel */ function${values.offload ? ' and no offloaded loop' : '. For its loops, add --offload marked'}.`,
    );
  process.stdout.write(binary ?? code);
  return kernels.length > 0 ? 0 : 1;
}
