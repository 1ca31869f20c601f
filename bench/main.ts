// Runs the suites that are named, or all of them, on the devices that it finds.
import { mkdirSync } from 'node:fs';
import { devices, type Device } from 'superstep';
import { reasonOf } from './errors';
import { describeMachine, driverVersion } from './machine';
import { parseOptions, usage, UsageError, type Options } from './options';
import { Recorder } from './output/recorder';
import { stopWorkers } from './peers/worker';
import { hasFailed } from './results';
import { Run } from './run';
import { SUITES } from './suites/index';

const isNamed = ({ id, backend }: Device, name: string): boolean => name === id || name === backend;

function allowedDevices(found: Device[], names: string[]): Device[] {
  const absent = names.find((name) => !found.some((device) => isNamed(device, name)));
  if (absent) {
    const ids = found.map(({ id }) => id).join(', ');
    throw new UsageError(`"${absent}" is not a device here. The devices are ${ids}.`);
  }
  return found.filter((device) => !names.length || names.some((name) => isNamed(device, name)));
}

async function runSuite(
  suite: string,
  allowed: Device[],
  options: Options,
  recorder: Recorder,
): Promise<void> {
  const { backends, run } = SUITES[suite];
  const chosen = backends.flatMap((name) => allowed.find((device) => isNamed(device, name)) ?? []);
  if (chosen.length === 0) {
    const among = options.devices.length > 0 ? ' among those named' : '';
    recorder.skip({ suite }, `There is no ${backends.join(' or ')} device${among}.`);
  }
  for (const device of chosen) {
    const before = recorder.started;
    await run(new Run(suite, device, options, recorder)).catch((error) =>
      recorder.trouble({ suite, device: device.id }, error),
    );
    if (recorder.started > before)
      recorder.results.machine.drivers[device.id] ??= await driverVersion(device);
  }
}

async function main(): Promise<void> {
  const options = parseOptions(process.argv.slice(2), Object.keys(SUITES));
  if (options.help) return console.log(usage(Object.keys(SUITES)));
  const found = await devices();
  const allowed = allowedDevices(found, options.devices);
  try {
    mkdirSync(options.out, { recursive: true });
  } catch (error) {
    throw new UsageError(`--out needs a folder. ${reasonOf(error)}`);
  }
  const recorder = new Recorder(options, describeMachine(found));
  for (const suite of options.suites) {
    recorder.beginSuite(suite);
    await runSuite(suite, allowed, options, recorder);
  }
  recorder.finish();
  if (hasFailed(recorder.results)) process.exitCode = 1;
}

main()
  .catch((error) => {
    const isUsage = error instanceof UsageError;
    console.error(isUsage ? `${error.message}\n\n${usage(Object.keys(SUITES))}` : error);
    process.exitCode = isUsage ? 2 : 1;
  })
  .finally(stopWorkers);
