// The flags about loops that several commands take.
import { messageOf } from '../../../runtime/src/errors';
import { checkOptions, type PluginOptions } from '../../compiler/src/options';
import { UsageError } from './usage';

export const LOOP_FLAGS = {
  offload: { type: 'string' },
  'dump-gpu-plan': { type: 'boolean' },
} as const;

export function loopOptionsOf(values: {
  offload?: string;
  'dump-gpu-plan'?: boolean;
}): PluginOptions {
  try {
    return checkOptions(
      { offload: values.offload, dumpGpuPlan: values['dump-gpu-plan'] },
      'the command line',
    );
  } catch (cause) {
    throw new UsageError(messageOf(cause), { cause });
  }
}
