import type { Device } from './backend';
import { show, SuperstepError } from './errors';

/** A device, a device's id such as `cuda:0`, or a backend's name such as `cuda`. */
export type DeviceChoice = Device | string;

export interface Configuration {
  /** Where a launch that names no device runs. Undefined restores the automatic choice. */
  device?: DeviceChoice | undefined;
}

export const environment = (name: string): string | undefined =>
  (typeof process === 'object' && process.env?.[name]?.trim()) || undefined;

/** Null until the environment has been read. */
let device: string | undefined | null = null;

export function deviceId(choice: unknown): string {
  const id = typeof choice === 'object' ? (choice as Device | null)?.id : choice;
  if (typeof id === 'string') return id;
  const hint = choice instanceof Promise ? ' Await it first.' : '';
  throw new SuperstepError(
    'invalid-argument',
    `Expected a device or its id, but got ${show(choice)}.${hint}`,
  );
}

export function configuredDevice(): string | undefined {
  if (device === null) device = environment('SUPERSTEP_DEVICE');
  return device;
}

/** Changes the settings that it is given. They override the `SUPERSTEP_` environment variables. */
export function configure(configuration: Configuration): void {
  if (typeof configuration !== 'object' || !configuration) {
    throw new SuperstepError(
      'invalid-argument',
      `configure() takes an object, but got ${show(configuration)}.`,
    );
  }
  for (const key of Object.keys(configuration)) {
    if (key !== 'device')
      throw new SuperstepError('invalid-argument', `The setting "${key}" is unknown.`);
  }
  if ('device' in configuration)
    device = configuration.device === undefined ? null : deviceId(configuration.device);
}
