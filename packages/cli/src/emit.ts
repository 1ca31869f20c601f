import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { emit, emitIr, formatDiagnostics, TARGETS, type Target } from '@superstep/compiler';
import { projectOptions, reading, readSource } from '@superstep/unplugin-kernel';
import { OPTION_FLAGS, optionsOf } from './flags';
import { requireFile } from './sources';
import { UsageError } from './usage';

const nothingIn = (filename: string, offload?: string): string =>
  `${filename} has no /* @kernel */ function${offload ? ' and no offloaded loop' : '. For its loops, add --offload marked'}.`;

function printIr(filename: string, options: NonNullable<Parameters<typeof emitIr>[1]>): number {
  const { code, passes, diagnostics } = reading((readModule) =>
    emitIr(readSource(filename), {
      ...options,
      offload: options.offload ?? 'off',
      filename,
      readModule,
    }),
  );
  process.stdout.write(code);
  if (diagnostics.length > 0) console.error(formatDiagnostics(diagnostics));
  else if (passes.length === 0) console.error(nothingIn(filename, options.offload));
  else if (!code && options.after)
    throw new UsageError(
      `No pass "${options.after}" ran. These did: ${passes.join(', ')}.${options.target ? '' : " A kernel's passes for one target need --target."}`,
    );
  else if (!code) console.error(`${filename} has no kernel that ${options.target} can run.`);
  return code && diagnostics.length === 0 ? 0 : 1;
}

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      target: { type: 'string' },
      ir: { type: 'boolean' },
      after: { type: 'string' },
      offload: OPTION_FLAGS.offload,
      precision: OPTION_FLAGS.precision,
    },
  });
  const target = values.target as Target;
  if (positionals.length !== 1) throw new UsageError('emit takes one file.');
  if (values.after !== undefined && !values.ir) throw new UsageError('--after needs --ir.');
  if (!TARGETS.includes(target) && !(values.ir && target === undefined))
    throw new UsageError(`emit needs --target, as one of ${TARGETS.join(', ')}.`);
  const filename = requireFile(positionals[0]);
  const { offload, precision = projectOptions(resolve(filename)).precision } = optionsOf(values);
  if (values.ir) return printIr(filename, { target, after: values.after, offload, precision });
  if (target === 'spirv' && process.stdout.isTTY)
    throw new UsageError('SPIR-V is binary. Send it to a file, or pipe it to spirv-dis.');
  if (target === 'wasm' && process.stdout.isTTY)
    throw new UsageError('WebAssembly is binary. Send it to a file, or pipe it to wasm2wat.');
  const { code, binary, kernels, skipped, diagnostics } = reading((readModule) =>
    emit(readSource(filename), target, {
      filename,
      readModule,
      offload,
      precision,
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
  if (kernels.length + skipped.length === 0) console.error(nothingIn(filename, values.offload));
  process.stdout.write(binary ?? code);
  return kernels.length > 0 ? 0 : 1;
}
