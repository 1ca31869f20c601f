import type { DeviceChoice } from '../config';
import { Context } from '../context';
import { adapterOf } from '../devices';
import { asSuperstepError, show, SuperstepError } from '../errors';
import { nextTurn } from '../waiting';
import { linger, noteGrowth, whenCollected } from './collector';
import {
  classOf,
  elementNamed,
  MAX_LENGTH,
  sizeOf,
  type TypedArray,
  type TypedArrayClass,
} from './elements';

/**
 * A zeroed typed array that a device copies to and from at full speed. It is an ordinary one if the
 * device has no such memory, and is freed on collection.
 */
export async function pinnedArray<Data extends TypedArray>(
  type: TypedArrayClass<Data>,
  length: number,
  device?: DeviceChoice,
): Promise<Data> {
  const element = typeof type === 'function' && elementNamed((type as TypedArrayClass<Data>).name);
  if (!element || !Number.isInteger(length) || length < 0 || length > MAX_LENGTH) {
    throw new SuperstepError(
      'invalid-argument',
      `pinnedArray() takes a typed array class and a length up to ${MAX_LENGTH}, but got ${show(type)} and ${show(length)}.`,
    );
  }
  const { driver, pinned } = await Context.of(await adapterOf(device));
  const bytes = length * sizeOf(element);
  try {
    const memory = bytes > 0 ? driver.allocatePinned?.(bytes) : undefined;
    if (memory) {
      pinned.add(memory);
      void linger(bytes, whenCollected(memory));
      noteGrowth();
      // Forgotten ones are freed only between turns of the event loop.
      await nextTurn();
    }
    return new (classOf(element))(memory ?? new ArrayBuffer(bytes), 0, length) as Data;
  } catch (error) {
    throw asSuperstepError(error);
  }
}
