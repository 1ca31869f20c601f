// Finding and ranking devices. A backend is loaded when it is first needed.
import type { Adapter, Backend, DeviceInfo } from './backend';
import { BACKENDS, BLOCKING } from './backends/list';
import { changed, debug, deviceId, settings, type DeviceChoice } from './config';
import { hasFailed } from './context';
import { messageOf, show, SuperstepError } from './errors';
import { IN_NODE } from './platform';
import { createStream, type Stream } from './stream';

/** Something that runs kernels. */
export interface Device extends DeviceInfo {
  /** A new stream. Work on different streams may overlap. */
  stream(): Stream;
}

export interface Survey {
  backend: string;
  adapters: Adapter[];
  /** Why it has no device, and how to get one. */
  problem?: string;
}

const PROBE_SECONDS = 30;

const surveys = new Map<string, Promise<Survey>>();
/** The surveys that have ended. */
const surveyed = new Map<string, Survey>();
const described = new WeakMap<Adapter, Device>();

const behind = /* @__PURE__ */ new WeakMap<object, Adapter>();

export const adapterBehind = (device: Device): Adapter => behind.get(device)!;

export function deviceOf(adapter: Adapter): Device {
  if (!described.has(adapter)) {
    const stream = { value: (): Stream => createStream(adapter) };
    const device = Object.defineProperty({ ...adapter.device }, 'stream', stream);
    described.set(adapter, Object.freeze(device as Device));
    behind.set(device, adapter);
  }
  return described.get(adapter)!;
}

function checkAdapters(backend: string, adapters: Adapter[]): Adapter[] {
  const isSound = (adapter: Adapter): boolean =>
    adapter?.device?.id?.split(':')[0] === backend &&
    Array.isArray(adapter.device.features) &&
    KINDS.includes(adapter.device.kind) &&
    !!(adapter.target && adapter.limits?.gridSize && adapter.open);
  if (Array.isArray(adapters) && adapters.length > 0 && adapters.every(isSound)) return adapters;
  throw new Error(
    `Its probe must give a list of adapters, each with a target, limits, open and a device whose id starts with "${backend}".`,
  );
}

async function answered<Answer>(question: Promise<Answer>): Promise<Answer> {
  let timer: ReturnType<typeof setTimeout>;
  const silent = new Promise<never>((_, reject) => {
    const error = new Error(`Its driver did not answer in ${PROBE_SECONDS} s.`);
    timer = setTimeout(reject, 1000 * PROBE_SECONDS, error);
  });
  return Promise.race([question, silent]).finally(() => clearTimeout(timer));
}

function concluded(backend: string, adapters: Adapter[], problem?: string): Survey {
  for (const { device } of adapters)
    debug(`found ${device.id}: ${device.name}, ${device.kind}, ${device.memory} bytes.`);
  if (problem) debug(`${backend} is unavailable. ${problem}`);
  const found = { backend, adapters, problem };
  surveyed.set(backend, found);
  return found;
}

async function probe(backend: string): Promise<Survey> {
  try {
    const found = BACKENDS[backend]().then((loaded) => loaded.probe());
    return concluded(backend, await (IN_NODE ? answered(found) : found));
  } catch (error) {
    return concluded(backend, [], messageOf(error));
  }
}

export const wasSurveyed = (backend: string): boolean =>
  surveyed.has(backend) || isDisabled(backend);

/** A backend's devices, found by blocking. There are none while a survey that does not block is under way. */
export function adaptersNow(backend: string): Adapter[] {
  if (isDisabled(backend)) return [];
  if (!surveys.has(backend) && Object.hasOwn(BLOCKING, backend)) {
    try {
      concluded(backend, BLOCKING[backend]());
    } catch (error) {
      concluded(backend, [], messageOf(error));
    }
    surveys.set(backend, Promise.resolve(surveyed.get(backend)!));
  }
  return surveyed.get(backend)?.adapters.filter(({ device }) => !isDisabled(device.id)) ?? [];
}

/** Every launch may ask, so it makes no strings. */
export function isDisabled(id: string): boolean {
  const { disable } = settings();
  if (!disable) return false;
  for (const name of disable)
    if (id.startsWith(name) && (id[name.length] ?? ':') === ':') return true;
  return false;
}

const DISABLED = 'It is disabled, by the setting "disable" or by SUPERSTEP_DISABLE.';

const BUILT_IN = ['cuda', 'vulkan', 'opencl', 'webgpu', 'wasm', 'native', 'check'];
const questioned = /* @__PURE__ */ new Set<string>();

/** It is no error, since the name may be that of a backend which is registered later. */
function questionDisabled(): void {
  for (const name of settings().disable ?? []) {
    const [backend] = name.split(':');
    if (!name || backend in BACKENDS || BUILT_IN.includes(backend) || questioned.has(name))
      continue;
    questioned.add(name);
    console.warn(
      `superstep: "${name}" cannot be disabled. The backends are ${Object.keys(BACKENDS).join(', ')}.`,
    );
  }
}

async function survey(backend: string): Promise<Survey> {
  if (IN_NODE) questionDisabled();
  if (isDisabled(backend)) return { backend, adapters: [], problem: DISABLED };
  if (!surveys.has(backend)) surveys.set(backend, probe(backend));
  const found = await surveys.get(backend)!;
  const adapters = found.adapters.filter(({ device }) => !isDisabled(device.id));
  return { backend, adapters, problem: found.problem ?? (adapters[0] ? undefined : DISABLED) };
}

export const surveyAll = (): Promise<Survey[]> => Promise.all(Object.keys(BACKENDS).map(survey));

/** Adds a backend, whose devices are then ranked with the others. It is experimental. */
export function registerBackend(backend: Backend): void {
  const name = backend?.name;
  if (typeof name !== 'string' || !/^[a-z][\w-]*$/i.test(name) || !backend.probe) {
    throw new SuperstepError(
      'invalid-argument',
      `registerBackend() takes { name, probe }, with one word as the name, but got ${show(backend)}.`,
    );
  }
  if (name in BACKENDS)
    throw new SuperstepError('invalid-argument', `The backend name "${name}" is taken.`);
  BACKENDS[name] = async () => ({ probe: async () => checkAdapters(name, await backend.probe()) });
  changed();
}

let preferred: Adapter | undefined;

/** Makes an adapter the only one of its backend, and the best of all. */
export function prefer(adapter: Adapter): void {
  const { backend } = adapter.device;
  surveys.set(backend, Promise.resolve(concluded(backend, [adapter])));
  preferred = adapter;
  changed();
}

const KINDS: DeviceInfo['kind'][] = ['discrete', 'integrated', 'cpu', 'software'];

const isSameCard = (a: Adapter, b: Adapter): boolean =>
  (!!a.card && a.card === b.card) || a.device.name === b.device.name;

/** Apple has deprecated OpenCL. Its GPUs come after those that Metal drives. */
const isLegacy = ({ device }: Adapter): boolean =>
  IN_NODE && device.backend === 'opencl' && process.platform === 'darwin';

export function ranked(adapters: Adapter[]): Adapter[] {
  // APIs differ a little on one card. That must not outrank the order of the backends.
  const views = (adapter: Adapter): DeviceInfo[] =>
    adapters.filter((other) => isSameCard(adapter, other)).map(({ device }) => device);
  const memory = (adapter: Adapter): number =>
    Math.max(...views(adapter).map((device) => device.memory));
  const kind = (adapter: Adapter): number => {
    const rank = adapter === preferred ? -1 : KINDS.indexOf(adapter.device.kind);
    return rank < 2 && !isLegacy(adapter) ? rank - 2 : rank;
  };
  return adapters.toSorted((a, b) => kind(a) - kind(b) || memory(b) - memory(a));
}

/** The devices for the automatic choice, best first. */
export async function* bestFirst(): AsyncGenerator<Adapter> {
  if (preferred && !isDisabled(preferred.device.id)) yield preferred;
  // WebGPU tells no memory size, so it cannot outrank a discrete GPU, and is slow to load.
  const early = await Promise.all(
    Object.keys(BACKENDS)
      .filter((name) => name !== 'webgpu' && name !== 'check')
      .map(survey),
  );
  const discrete = ranked(early.flatMap(({ adapters }) => adapters)).filter(
    (adapter) => adapter.device.kind === 'discrete' && !isLegacy(adapter),
  );
  yield* discrete;
  const all = ranked((await surveyAll()).flatMap(({ adapters }) => adapters));
  yield* all.filter((adapter) => adapter.device.kind !== 'software' && !discrete.includes(adapter));
}

/** For a backend that is unknown, disabled or surveyed. It throws if there is no such device. */
export function adapterNamed(id: string): Adapter {
  const unavailable = (reason: string): SuperstepError =>
    new SuperstepError('device-unavailable', `The device "${id}" is not available. ${reason}`);
  const [backend] = id.split(':');
  if (!isBackend(backend))
    throw unavailable(`The backends are ${Object.keys(BACKENDS).join(', ')}.`);
  if (isDisabled(id)) throw unavailable(DISABLED);
  const { adapters: all, problem } = surveyed.get(backend)!;
  const adapters = all.filter(({ device }) => !isDisabled(device.id));
  const found =
    id === backend ? ranked(adapters)[0] : adapters.find(({ device }) => device.id === id);
  if (found) return found;
  const ids = adapters.map(({ device }) => device.id).join(', ');
  throw unavailable(problem ?? (ids ? `That backend has ${ids}.` : DISABLED));
}

export const isBackend = (name: string): boolean => Object.hasOwn(BACKENDS, name);

/** The device with this id, or the best of the backend with this name. */
export async function findAdapter(id: string): Promise<Adapter> {
  const [backend] = id.split(':');
  if (isBackend(backend) && !isDisabled(id)) await survey(backend);
  return adapterNamed(id);
}

/** Every device of every backend that works here, best first. */
export async function devices(): Promise<Device[]> {
  return ranked((await surveyAll()).flatMap(({ adapters }) => adapters)).map(deviceOf);
}

export async function adapterOf(choice?: DeviceChoice): Promise<Adapter> {
  const id = choice === undefined ? settings().device : deviceId(choice);
  if (id !== undefined) return findAdapter(id);
  for await (const adapter of bestFirst())
    if (!hasFailed(adapter) && !adapter.whyNoCompiler?.()) return adapter;
  return findAdapter('native');
}

/** The device that is named. With no name, the configured one, or else the best. */
export async function getDevice(choice?: DeviceChoice): Promise<Device> {
  return deviceOf(await adapterOf(choice));
}

export const targetOf = (device: Device): Adapter['target'] => adapterBehind(device).target;
