import type { DeviceInfo } from './backend';
import { show, SuperstepError } from './errors';
import { IN_NODE } from './platform';

/** A device, a device's id such as `cuda:0`, or a backend's name such as `cuda`. */
export type DeviceChoice = DeviceInfo | string;

/** Undefined restores a setting's environment variable, or else its default. */
export interface Configuration {
  /** Where a launch that names no device runs. */
  device?: DeviceChoice | undefined;
  /** Backends and devices that are never loaded or used. */
  disable?: readonly string[] | undefined;
  /** The threads that `wasm` and `native:parallel` work on. With 1, that is the calling thread. */
  threads?: number | undefined;
  /** When a loop that can be offloaded is: where that `pays`, `always` or `never`. */
  loops?: 'pays' | 'always' | 'never' | undefined;
  /** When a GPU takes one of the optimiser's schedules: where that pays (`auto`), `always` or never (`off`). */
  schedule?: 'auto' | 'always' | 'off' | undefined;
  /** The bytes of freed buffers that each device keeps for reuse. */
  poolLimit?: number | undefined;
  /** The pinned buffers through which a stream's copies pass. */
  ringSize?: number | undefined;
  /** The compiled kernels that stay in memory. */
  cacheLimit?: number | undefined;
  /** Where compiled kernels are stored, or false to store none. */
  cacheDir?: string | false | undefined;
  /** The most bytes that they take there. */
  cacheBytes?: number | undefined;
}

export type Settings = Omit<Configuration, 'device'> & { device?: string };

declare const Deno: { permissions: { querySync(what: object): { state: string } } } | undefined;

/** Without the permission Deno throws, or stops to ask the user. */
export const mayUseVariable = (variable: string): boolean =>
  typeof Deno === 'undefined' ||
  Deno.permissions.querySync({ name: 'env', variable }).state === 'granted';

export const environment = (name: string): string | undefined =>
  (typeof process === 'object' && mayUseVariable(name) && process.env?.[name]?.trim()) || undefined;

export const isDebugging = (): boolean =>
  IN_NODE && (environment('SUPERSTEP_DEBUG') ?? '0') !== '0';

/** Tells what was chosen and why, if `SUPERSTEP_DEBUG` asks for that. */
export function debug(message: string): void {
  if (IN_NODE && isDebugging()) console.error(`superstep: ${message}`);
}

export function deviceId(choice: unknown): string {
  const id = typeof choice === 'object' ? (choice as DeviceInfo | null)?.id : choice;
  if (typeof id === 'string') return id;
  const hint = choice instanceof Promise ? ' Await it first.' : '';
  throw new SuperstepError(
    'invalid-argument',
    `Expected a device or its id, but got ${show(choice)}.${hint}`,
  );
}

interface Kind {
  expected: string;
  fits(value: unknown): unknown;
  parse(text: string): unknown;
}

const whole = (least: number, most: number, expected: string): Kind => ({
  expected,
  fits: (n) => typeof n === 'number' && n === Math.floor(n) && n >= least && n <= most,
  parse(text) {
    const [, digits, unit = ' '] = /^(\d+)(?:([KMG])(?:iB)?)?$/.exec(text) ?? [];
    return Number(digits) * 1024 ** ' KMG'.indexOf(unit);
  },
});

const SIZE = /* @__PURE__ */ whole(0, Infinity, 'a whole number of bytes');

const KINDS: Record<keyof Configuration, Kind> = {
  device: { expected: 'a device', fits: () => true, parse: (text) => text },
  disable: {
    expected: 'a list of names',
    fits: (list) => Array.isArray(list) && list.every((name) => typeof name === 'string'),
    parse: (text) => text.split(/[\s,]+/),
  },
  threads: /* @__PURE__ */ whole(1, 1024, 'a whole number from 1 to 1024'),
  loops: {
    expected: '"pays", "always" or "never"',
    fits: (word) => word === 'pays' || word === 'always' || word === 'never',
    parse: (text) => text,
  },
  schedule: {
    expected: '"auto", "always" or "off"',
    fits: (word) => word === 'auto' || word === 'always' || word === 'off',
    parse: (text) => text,
  },
  poolLimit: SIZE,
  ringSize: /* @__PURE__ */ whole(1, 64, 'a whole number from 1 to 64'),
  cacheLimit: /* @__PURE__ */ whole(0, Infinity, 'a whole number from 0 up'),
  cacheDir: {
    expected: "a folder's path or false",
    fits: (path) => path === false || (typeof path === 'string' && path),
    parse: (text) => text !== 'false' && text,
  },
  cacheBytes: SIZE,
};

function checked(name: string, kind: Kind, value: unknown, given = value): unknown {
  const { expected, fits } = kind;
  if (fits(value)) return value;
  const hint = kind === SIZE && given !== value ? ' It may end in K, M or G.' : '';
  throw new SuperstepError(
    'invalid-argument',
    `${name} must be ${expected}, but is ${show(given)}.${hint}`,
  );
}

let configured: Record<string, unknown> = {};
let current: Settings | undefined;

function resolve(given: Record<string, unknown>): Settings {
  const entries = Object.entries(KINDS).map(([key, kind]) => {
    if (given[key] !== undefined) return [key, checked(key, kind, given[key])];
    const variable = `SUPERSTEP_${key.replace(/[A-Z]/, '_$&').toUpperCase()}`;
    const text = environment(variable);
    return [key, text && checked(variable, kind, kind.parse(text), text)];
  });
  return Object.fromEntries(entries);
}

/** The first call reads the environment, and throws if that is wrong. */
export const settings = (): Settings => (current ??= IN_NODE ? resolve(configured) : {});

/** What must follow a change of the settings or of the devices. */
export const onChange = new Set<() => void>();

export const changed = (): void => onChange.forEach((follow) => follow());

/** Changes the settings that it is given. They override the `SUPERSTEP_` environment variables. */
export function configure(configuration: Configuration): void {
  if (typeof configuration !== 'object' || !configuration) {
    throw new SuperstepError(
      'invalid-argument',
      `configure() takes an object, but got ${show(configuration)}.`,
    );
  }
  const unknown = Object.keys(configuration).find((key) => !Object.hasOwn(KINDS, key));
  if (unknown) {
    throw new SuperstepError(
      'invalid-argument',
      `The setting "${unknown}" is unknown. The settings are ${Object.keys(KINDS).join(', ')}.`,
    );
  }
  const next = { ...configured, ...configuration };
  if (next.device !== undefined) next.device = deviceId(next.device);
  current = resolve(next);
  configured = next;
  changed();
}
