import type { Context } from '../context';
import { eagerly } from '../steps';
import type { View } from './storage';

/** Brings all of a Vector to a device for good, and gives its buffer to the app. It needs a turn on the whole. */
export async function lend(view: View, { main }: Context): Promise<unknown> {
  const { storage } = view;
  const all = { begin: 0, end: storage.byteLength };
  await eagerly(storage.place(main, all, true));
  if (storage.poison.causeIn(view)) await storage.settle(view);
  const cause = storage.poison.causeIn(view);
  if (cause) throw cause;
  // The app may change it, so no other copy can stay valid.
  const buffer = storage.use(main, all, true);
  main.track();
  storage.shared ??= 'lent';
  return buffer;
}
