// Host memory that a kernel writes a few results to, which spares them an allocation and a copy.
import type { ElementType } from '../artifact';
import type { Context } from '../context';
import { Elements } from './contents';
import { classOf, sizeOf, type TypedArray } from './elements';
import { makeView, Storage } from './storage';
import { vectorOf, type Vector } from './vector';

export interface Mailbox {
  vector: Vector;
  /** It holds the results once the launch that writes `vector` has resolved. */
  array: TypedArray;
  giveBack(): void;
}

const BYTES = 32 << 10;
/** Pinning takes milliseconds, so calls that find all in use go without. */
const MOST = 2;

interface Place {
  memory: ArrayBuffer;
  /** As the last borrower wanted it. */
  mailbox?: Mailbox;
  type?: ElementType;
  isFree: boolean;
}

const places = new WeakMap<Context, Place[]>();

function freePlace(context: Context): Place | undefined {
  if (!places.has(context)) places.set(context, []);
  const all = places.get(context)!;
  const free = all.find(({ isFree }) => isFree);
  if (free || all.length === MOST) return free;
  try {
    return all[all.push({ memory: context.driver.allocatePinned!(BYTES), isFree: true }) - 1];
  } catch {
    // The caller's launch will report a device that is lost.
    return undefined;
  }
}

/** Undefined if the device has none to spare. */
export function borrowMailbox(
  context: Context,
  type: ElementType,
  length: number,
): Mailbox | undefined {
  const { driver } = context;
  const place = driver.mapPinned && length * sizeOf(type) <= BYTES && freePlace(context);
  if (!place) return undefined;
  place.isFree = false;
  if (place.type === type && place.mailbox!.array.length === length) return place.mailbox;
  const storage = Storage.over(context.main, driver.mapPinned!(place.memory), BYTES);
  place.type = type;
  return (place.mailbox = {
    vector: vectorOf(new Elements(makeView(storage, type, 0, length))),
    array: new (classOf(type))(place.memory, 0, length),
    giveBack() {
      place.isFree = true;
      if (storage.poison.parts.length > 0) place.type = undefined;
    },
  });
}
