// The flags that several commands take.
import { checkOptions, type PluginOptions } from '@superstep/compiler';
import { messageOf } from '@superstep/runtime';
import { UsageError } from './usage';

export const OPTION_FLAGS = {
  offload: { type: 'string' },
  precision: { type: 'string' },
  'dump-gpu-plan': { type: 'boolean' },
} as const;

/** A flag may be repeated, or hold several values between commas. */
export const listed = (values: string[] = []): string[] =>
  values.flatMap((value) => value.split(',')).map((value) => value.trim());

function checked(options: object, source: string): PluginOptions {
  try {
    return checkOptions(options, source);
  } catch (cause) {
    throw new UsageError(messageOf(cause), { cause });
  }
}

export const targetsOf = (targets: string[]): PluginOptions => checked({ targets }, '--targets');

export const optionsOf = (values: {
  offload?: string;
  precision?: string;
  'dump-gpu-plan'?: boolean;
}): PluginOptions =>
  checked(
    { offload: values.offload, precision: values.precision, dumpGpuPlan: values['dump-gpu-plan'] },
    'the command line',
  );
