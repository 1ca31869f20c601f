// Runs the suites that are named, or all of them, on the devices that it finds.
import { cpus } from 'node:os';
import { devices, type Device } from 'superstep';
import type { Report, Row } from './measure';
import { compileTime } from './suites/compiler';
import { cudaKernels } from './suites/cuda';
import { launchCost } from './suites/launch-cost';
import { checkedKernels, nativeKernels } from './suites/native';
import { portableSaxpy } from './suites/portable';
import { particles } from './suites/records';
import { firstLaunch } from './suites/startup';
import { transfers } from './suites/transfers';
import { vulkanKernels } from './suites/vulkan';

const SUITES: Record<string, [backend: string, (device: Device, report: Report) => Promise<void>]> =
  {
    cuda: ['cuda', cudaKernels],
    records: ['cuda', particles],
    launch: ['cuda', launchCost],
    startup: ['cuda', (_, report) => firstLaunch(report)],
    transfers: ['cuda', transfers],
    vulkan: ['vulkan', vulkanKernels],
    opencl: ['opencl', portableSaxpy],
    webgpu: ['webgpu', portableSaxpy],
    native: ['native', nativeKernels],
    check: ['check', checkedKernels],
    compiler: ['native', (_, report) => compileTime(report)],
  };

const time = (seconds?: number): string =>
  seconds === undefined
    ? ''
    : seconds < 1e-4
      ? `${(seconds * 1e6).toFixed(2)} µs`
      : `${(seconds * 1e3).toFixed(3)} ms`;

function print({ benchmark, peer, ours, theirs, target = '' }: Row): void {
  const speed = theirs === undefined ? '' : (theirs / ours).toFixed(theirs < ours / 5 ? 3 : 2);
  console.log(`| ${[benchmark, time(ours), peer, time(theirs), speed, target].join(' | ')} |`);
}

async function main(names: string[]): Promise<void> {
  const unknown = names.find((name) => !Object.hasOwn(SUITES, name));
  if (unknown)
    throw new Error(
      `"${unknown}" is not a suite. The suites are ${Object.keys(SUITES).join(', ')}.`,
    );
  const found = await devices();
  console.log(
    `Node ${process.version}, ${cpus()[0].model}; ${found.map(({ id, name }) => `${id}: ${name}`).join('; ')}\n`,
  );
  console.log(
    '| benchmark | Superstep | peer | its time | our speed | target |\n|---|---|---|---|---|---|',
  );
  for (const name of names) {
    const [backend, run] = SUITES[name];
    const device = found.find((candidate) => candidate.backend === backend);
    if (device) await run(device, print);
    else console.error(`Skipped the suite ${name}: there is no ${backend} device.`);
  }
}

main(process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SUITES)).catch((error) => {
  console.error(error);
  process.exitCode = 1;
});
