import { GEOMETRY_VALUES, type Artifact } from '../artifact';
import { asSuperstepError, show, SuperstepError } from '../errors';
import { kernelOf } from '../kernel';
import { eagerly } from '../steps';
import type { Call } from './call';
import { chooseExecutor } from './placement';
import { compilePlan, evict, markUsed, planFor } from './programs';
import { readShape, USUAL_BLOCK_THREADS, type LaunchOptions } from './shape';
import { assumes } from './versions';

/** Enough along each axis for the runtime to choose its usual block. */
const MANY = 1024;

async function prepareVersion(artifact: Artifact, options: LaunchOptions): Promise<void> {
  const { axes, wholeBlocks, block, params, variants } = artifact;
  const { stream, ...rest } = options;
  const geometry = readShape(artifact, {
    threads: options.grid === undefined ? [MANY, axes[1] ? MANY : 1] : undefined,
    block: wholeBlocks && !block ? USUAL_BLOCK_THREADS : undefined,
    ...rest,
    ...(stream && { device: stream.device }),
  });
  const values = new Array<number>(params.length + GEOMETRY_VALUES);
  const call: Call = { artifact, geometry, values, operands: [] };
  const { context } = await eagerly(chooseExecutor(call));
  for (const variant of Object.values(variants)) {
    const plan = planFor(call, context, variant);
    plan.holds++;
    try {
      await compilePlan(plan, context);
      markUsed(plan);
    } finally {
      plan.holds--;
      evict();
    }
  }
}

/** Opens the device and compiles a kernel, so that its first launch need not. The options are a launch's. */
export async function prepare(
  kernel: (...args: never[]) => void,
  options: LaunchOptions = {},
): Promise<void> {
  if (typeof options !== 'object' || !options || Array.isArray(options)) {
    throw new SuperstepError(
      'invalid-argument',
      `prepare() takes options such as { device, block }, but got ${show(options)}.`,
    );
  }
  // The version for unusual arguments is seldom needed.
  const versions = kernelOf(kernel).filter((_, i, all) => !assumes(all[i - 1]));
  const unsupported: SuperstepError[] = [];
  for (const artifact of versions) {
    await prepareVersion(artifact, options).catch((error) => {
      // A generic kernel may have versions that are of no use on this device.
      if (error.code !== 'feature-unsupported') throw asSuperstepError(error);
      unsupported.push(error);
    });
  }
  if (unsupported.length === versions.length) throw unsupported[0];
}
