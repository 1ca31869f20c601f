import type { SuperstepError } from '../errors';
import { kernelOf, type Kernel } from '../kernel';
import type { Vector } from '../memory/vector';
import { viewOf } from '../memory/vector';
import { inputsOf, readCall, type Call } from './call';
import { launchNow } from './immediate';
import { namedDevice } from './placement';
import { launchQueued, poisonInTurn } from './queued';
import type { Shape } from './shape';

/** Arguments as the kernel sees them: a Vector is its typed array. */
type Unwrapped<Args extends unknown[]> = {
  [Position in keyof Args]: Unwrap<Args[Position]>;
};
type Unwrap<Arg> = Arg extends Vector<infer Data> ? Data : Arg;

/** Even a launch that never starts leaves its outputs without their result. */
function refuse(
  kernel: Kernel | undefined,
  inputs: unknown[],
  failure: SuperstepError,
): Promise<never> {
  const params = kernel?.artifact.params ?? [];
  const outputs = params.flatMap((param, position) => {
    const view = param.array && param.writes && viewOf(inputs[position]);
    return view ? [view] : [];
  });
  poisonInTurn(outputs, failure);
  return Promise.reject(failure);
}

/**
 * Runs a kernel on many threads. The promise resolves when the work is complete and the typed arrays
 * hold the results. Every failure rejects it.
 */
export function launch<
  Args extends unknown[],
  Fn extends (...params: NoInfer<Unwrapped<Args>>) => void,
>(
  kernel: Fn & (Args['length'] extends Parameters<Fn>['length'] ? unknown : 'too many arguments'),
  shape: Shape,
  ...args: Args
): Promise<void> {
  let found: Kernel | undefined;
  let inputs: unknown[] = args;
  let call: Call;
  try {
    found = kernelOf(kernel);
    inputs = inputsOf(found, args);
    call = readCall(found.artifact, shape, inputs);
  } catch (error) {
    // With a wrong count, nothing tells which arguments were meant as outputs.
    return refuse(
      found,
      args.length === found?.artifact.arity ? inputs : [],
      error as SuperstepError,
    );
  }
  const device = namedDevice(call);
  return launchNow(call, device) ?? launchQueued(call, device);
}
