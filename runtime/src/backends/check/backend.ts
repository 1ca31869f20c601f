// The `check` device runs an instrumented closure on the calling thread, on copies of the arrays.
import type { Adapter, Dispatch, ProgramSpec } from '../../backend';
import { SuperstepError } from '../../errors';
import { callsTo, faultError } from '../../faults';
import { Stopped } from '../cpu/boxes';
import type { HostBuffer } from '../cpu/buffers';
import { CPU_FEATURES, CPU_LIMITS } from '../cpu/limits';
import { ClosureDriver, type Runner } from '../native/sequential';
import { atOnce, opening } from '../work';
import { Probe } from './probe';

function runnerFor(
  Watcher: typeof Probe,
  { artifact, constants }: ProgramSpec,
  { values, launch }: Dispatch<HostBuffer>,
): Runner {
  const stop = (failure: SuperstepError): never => {
    launch.failure = failure;
    throw new Stopped();
  };
  const sharedLength = Math.max(
    0,
    ...Object.values(constants),
    ...artifact.shared.map(({ length }) => (typeof length === 'number' ? length : 0)),
  );
  const watching = new Watcher(artifact, values, sharedLength, (code, message, site = 0) =>
    stop(new SuperstepError(code, message + callsTo(artifact, site))),
  );
  return {
    closure: artifact.check!.closure(watching),
    fail: (index, length, site) =>
      stop(faultError(artifact, { site, index, length }, watching.who())),
  };
}

export function probeNow(): Adapter[] {
  // A bundler that knows this to be true leaves the probe out.
  const Watcher = process.env.NODE_ENV === 'production' ? undefined : Probe;
  if (!Watcher) throw new Error('It is left out when NODE_ENV is "production".');
  const device = {
    id: 'check',
    backend: 'check',
    name: 'JavaScript that looks for bugs',
    kind: 'software',
    memory: 0,
    features: [...CPU_FEATURES, 'progress'],
  } as const;
  const open = (): ClosureDriver =>
    new ClosureDriver((spec, dispatch) => runnerFor(Watcher, spec, dispatch));
  return [{ device, target: 'check', limits: CPU_LIMITS, ...opening(() => atOnce(open)) }];
}

export const probe = async (): Promise<Adapter[]> => probeNow();
