// Sharing a GPUDevice and its buffers with an app that renders.
import type { ObjectLayout } from '../../artifact';
import { Context } from '../../context';
import { deviceOf, findAdapter, prefer, type Device } from '../../devices';
import { show, SuperstepError } from '../../errors';
import { Elements, Records } from '../../memory/contents';
import { elementNamed, sizeOf, type TypedArray, type TypedArrayClass } from '../../memory/elements';
import { lend } from '../../memory/lend';
import { makeView, Storage } from '../../memory/storage';
import { inTurn } from '../../memory/turns';
import {
  contentsOf,
  disposedError,
  vectorOf,
  type Vector,
  type VectorData,
} from '../../memory/vector';

import { adapterFor } from './backend';
import { requireUsage, type WebGpuDriver } from './driver';
import { USAGE } from './usage';

/** A WebGPU interface, if the program's TypeScript library has it. */
type WebGpu<Name extends string> =
  typeof globalThis extends Record<Name, { prototype: infer Type }> ? Type : object;

/** Where a Vector's data lies. It can be used as the resource of a bind group's entry. */
export interface GpuBufferView {
  device: WebGpu<'GPUDevice'>;
  buffer: WebGpu<'GPUBuffer'>;
  /** In bytes. */
  offset: number;
  size: number;
}

const invalid = (message: string): SuperstepError =>
  new SuperstepError('invalid-argument', message);

const contexts = new WeakMap<GPUDevice, Promise<Context>>();
/** Two Vectors of one buffer must be known to overlap. */
const storages = new WeakMap<GPUBuffer, Storage>();
let adopted: Context | undefined;

/** Makes the app's own GPUDevice the device `webgpu`, and the default. */
export async function adoptGpuDevice(device: WebGpu<'GPUDevice'>): Promise<Device> {
  if (typeof device?.createComputePipelineAsync !== 'function')
    throw invalid(`adoptGpuDevice() takes a GPUDevice, but got ${show(device)}.`);
  if (!contexts.has(device)) {
    const { limits, features, adapterInfo: info = {} as GPUAdapterInfo } = device;
    contexts.set(device, Context.of(adapterFor({ info, limits, features }, async () => device)));
  }
  adopted = await contexts.get(device)!;
  prefer(adopted.adapter);
  return deviceOf(adopted.adapter);
}

/** A Vector over a buffer of the adopted GPUDevice, with no copy. The buffer stays the app's to destroy. */
export function wrapGpuBuffer<Data extends TypedArray>(
  buffer: WebGpu<'GPUBuffer'>,
  type: TypedArrayClass<Data>,
): Vector<Data> {
  const element = typeof type === 'function' && elementNamed((type as TypedArrayClass<Data>).name);
  if (typeof buffer?.mapAsync !== 'function' || !element)
    throw invalid(
      `wrapGpuBuffer() takes a GPUBuffer and a typed array class, but got ${show(buffer)} and ${show(type)}.`,
    );
  if (!adopted)
    throw invalid("wrapGpuBuffer() needs the buffer's device. Await adoptGpuDevice() first.");
  requireUsage(buffer, USAGE.storage, 'STORAGE');
  const { size } = buffer;
  const { arrayBytes } = adopted.adapter.limits;
  if (size === 0 || size > arrayBytes || size % 4 !== 0)
    throw invalid(
      `The GPUBuffer's size must be a multiple of 4 from 4 to ${arrayBytes}, but is ${size}.`,
    );
  let storage = storages.get(buffer);
  if (!storage || storage.disposed) {
    storage = Storage.over(adopted.main, buffer, size);
    storage.shared = 'borrowed';
    storages.set(buffer, storage);
  }
  return vectorOf(new Elements(makeView(storage, element, 0, Math.floor(size / sizeOf(element)))));
}

function longNumberIn({ members }: ObjectLayout): string | undefined {
  return members.find(([, member]) =>
    'offset' in member ? member.isNumber && member.type === 'f64' : longNumberIn(member),
  )?.[0];
}

/**
 * The buffer that holds a Vector on the device `webgpu`. Commands that the app submits afterwards
 * see what all earlier calls wrote. The buffer lasts until the Vector is disposed or collected.
 */
export async function gpuBufferOf<Data extends VectorData>(
  vector: Vector<Data>,
): Promise<GpuBufferView> {
  const contents = contentsOf(vector);
  if (!contents) throw invalid(`gpuBufferOf() takes a Vector, but got ${show(vector)}.`);
  const { view } = contents;
  const { storage } = view;
  if (storage.disposed) throw disposedError('This Vector');
  if (contents instanceof Records && !contents.store.isBound)
    throw invalid('Records have no layout until a kernel has taken them. Launch one first.');
  const long = contents instanceof Records && longNumberIn(contents.store.layout);
  if (long)
    throw invalid(
      `The member ${long} is a number, which takes 8 bytes, and a shader reads 4. Declare it as f32, or mark the kernels f32.`,
    );
  return inTurn([storage.whole], async () => {
    const { context } = storage.shared
      ? storage.home!
      : (await Context.of(await findAdapter('webgpu'))).main;
    const buffer = (await lend(view, context)) as GPUBuffer;
    const driver = context.driver as WebGpuDriver;
    storages.set(buffer, storage);
    contexts.set(driver.device, Promise.resolve(context));
    driver.flush();
    return { device: driver.device, buffer, offset: view.begin, size: view.end - view.begin };
  });
}
