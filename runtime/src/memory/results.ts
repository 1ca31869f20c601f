// Brings the few results of a launch to the host with one wait, where `read` takes two.
import type { ElementType } from '../artifact';
import type { Context } from '../context';
import { Elements } from './contents';
import { bytesOf, classOf, sizeOf, type TypedArray } from './elements';
import { makeView, Storage, type View } from './storage';
import { inTurn } from './turns';
import { vectorOf, type Vector } from './vector';

/** Copies right behind the launch. The caller must learn from that whether it failed. */
export async function readBehind(view: View & { type: ElementType }): Promise<TypedArray> {
  const array = new (classOf(view.type))(view.length);
  await inTurn([view], () => view.storage.read(view.begin, bytesOf(array)));
  return array;
}

/** Host memory that a kernel writes to, which spares the results an allocation and a copy. */
export interface Mailbox {
  vector: Vector;
  /** It holds the results once the launch that writes `vector` has resolved. */
  array: TypedArray;
  giveBack(): void;
}

const BYTES = 32 << 10;
/** Pinning takes milliseconds whatever the size, so mailboxes are made in rows. */
const IN_ROW = 32;
const MOST_ROWS = 8;

interface Place {
  bytes: Uint8Array;
  /** As the last borrower wanted it. */
  mailbox?: Mailbox;
  type?: ElementType;
}

const offices = new WeakMap<Context, { free: Place[]; rows: number }>();

function freePlaces(context: Context): Place[] {
  if (!offices.has(context)) offices.set(context, { free: [], rows: 0 });
  const office = offices.get(context)!;
  if (office.free.length > 0 || office.rows++ >= MOST_ROWS) return office.free;
  try {
    const row = context.driver.allocatePinned!(IN_ROW * BYTES);
    for (let i = 0; i < IN_ROW; i++)
      office.free.push({ bytes: new Uint8Array(row, i * BYTES, BYTES) });
  } catch {
    // The caller's launch will report a device that is lost.
  }
  return office.free;
}

/** Undefined if the device has none to spare. */
export function borrowMailbox(
  context: Context,
  type: ElementType,
  length: number,
): Mailbox | undefined {
  const { driver } = context;
  const free = driver.mapPinned && length * sizeOf(type) <= BYTES ? freePlaces(context) : [];
  const place = free.pop();
  if (!place) return undefined;
  if (place.type === type && place.mailbox!.array.length === length) return place.mailbox;
  const { bytes } = place;
  const storage = Storage.over(context.main, driver.mapPinned!(bytes), BYTES);
  place.type = type;
  return (place.mailbox = {
    vector: vectorOf(new Elements(makeView(storage, type, 0, length))),
    array: new (classOf(type))(bytes.buffer, bytes.byteOffset, length),
    giveBack() {
      if (!storage.poison.isEmpty) place.type = undefined;
      free.push(place);
    },
  });
}
