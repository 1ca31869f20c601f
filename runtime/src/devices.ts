// Finding and ranking devices. A backend is loaded when it is first needed.
import type { Adapter, Device } from './backend';
import { BACKENDS } from './backends/list';
import { configuredDevice, deviceId, type DeviceChoice } from './config';
import { messageOf, SuperstepError } from './errors';

export interface Survey {
  backend: string;
  adapters: Adapter[];
  /** Why it has no device, and how to get one. */
  problem?: string;
}

const surveys = new Map<string, Promise<Survey>>();

function survey(backend: string): Promise<Survey> {
  if (!surveys.has(backend)) {
    const found = BACKENDS[backend]()
      .then((loaded) => loaded.probe())
      .then(
        (adapters) => ({ backend, adapters }),
        (error) => ({ backend, adapters: [], problem: messageOf(error) }),
      );
    surveys.set(backend, found);
  }
  return surveys.get(backend)!;
}

export const surveyAll = (): Promise<Survey[]> => Promise.all(Object.keys(BACKENDS).map(survey));

let preferred: Adapter | undefined;

/** Makes an adapter the only one of its backend, and the best of all. */
export function prefer(adapter: Adapter): void {
  const { backend } = adapter.device;
  surveys.set(backend, Promise.resolve({ backend, adapters: [adapter] }));
  preferred = adapter;
}

const KINDS: Device['kind'][] = ['discrete', 'integrated', 'cpu', 'software'];

function ranked(adapters: Adapter[]): Adapter[] {
  // APIs differ a little on one card's memory. That must not outrank the order of the backends.
  const memory = ({ device }: Adapter): number =>
    Math.max(
      ...adapters.map((other) => (other.device.name === device.name ? other.device.memory : 0)),
    );
  const kind = (adapter: Adapter): number =>
    adapter === preferred ? -1 : KINDS.indexOf(adapter.device.kind);
  return adapters.toSorted((a, b) => kind(a) - kind(b) || memory(b) - memory(a));
}

/** The devices for the automatic choice, best first. */
export async function* bestFirst(): AsyncGenerator<Adapter> {
  if (preferred) yield preferred;
  // WebGPU tells no memory size, so it cannot outrank a discrete GPU, and is slow to load.
  const early = await Promise.all(
    Object.keys(BACKENDS)
      .filter((name) => name !== 'webgpu' && name !== 'check')
      .map(survey),
  );
  const discrete = ranked(early.flatMap(({ adapters }) => adapters)).filter(
    ({ device }) => device.kind === 'discrete',
  );
  yield* discrete;
  const all = ranked((await surveyAll()).flatMap(({ adapters }) => adapters));
  yield* all.filter((adapter) => adapter.device.kind !== 'software' && !discrete.includes(adapter));
}

/** The device with this id, or the best of the backend with this name. */
export async function findAdapter(id: string): Promise<Adapter> {
  const unavailable = (reason: string): SuperstepError =>
    new SuperstepError('device-unavailable', `The device "${id}" is not available. ${reason}`);
  const [backend] = id.split(':');
  if (!Object.hasOwn(BACKENDS, backend))
    throw unavailable(`The backends are ${Object.keys(BACKENDS).join(', ')}.`);
  const { adapters, problem } = await survey(backend);
  const found =
    id === backend ? ranked(adapters)[0] : adapters.find(({ device }) => device.id === id);
  if (found) return found;
  throw unavailable(
    problem ?? `That backend has ${adapters.map(({ device }) => device.id).join(', ')}.`,
  );
}

/** Every device of every backend that works here, best first. */
export async function devices(): Promise<Device[]> {
  return ranked((await surveyAll()).flatMap(({ adapters }) => adapters)).map(
    ({ device }) => device,
  );
}

/** The device that is named. With no name, the configured one, or else the best. */
export async function getDevice(choice?: DeviceChoice): Promise<Device> {
  const id = choice === undefined ? configuredDevice() : deviceId(choice);
  if (id !== undefined) return (await findAdapter(id)).device;
  for await (const adapter of bestFirst()) if (!adapter.whyNoCompiler?.()) return adapter.device;
  return (await findAdapter('native')).device;
}
