// Finds the serial stretches between a host loop's kernels that one thread of the device should run. The host would
// wait for the device at each element.
//
//   for serial (k …) {                           for serial (k …) {
//     norm = 0                                     for grid (once = 0; once < 1) {
//     for serial (i …) { norm += a[…] }    =>        norm = 0;  for serial (i …) { norm += a[…] };  r[k] = norm
//     r[k] = norm                                  }
//     for grid (j …) { … }                         for grid (j …) { … }
//   }                                            }
import { literal, local, numberIn } from '../../ir/formulas';
import type { For, Stmt } from '../../ir/nodes';
import { loadedIn, storedIn } from '../../ir/uses';
import { bodiesOf, isLoop } from '../../ir/walk';

/** How deeply its loops of more than a few rounds are nested. */
export const depthOf = (body: Stmt[]): number =>
  Math.max(
    0,
    ...body.map(
      (stmt) =>
        Number(isLoop(stmt) && !(stmt.kind === 'for' && numberIn(stmt.to)! <= 8)) +
        depthOf(bodiesOf(stmt).flat()),
    ),
  );

/** The statements, with each run of those that hold no kernel as one group. */
export function stretchesOf(body: Stmt[], holdsKernel: (stmt: Stmt) => boolean): Stmt[][] {
  const stretches: Stmt[][] = [];
  body.forEach((stmt, i) => {
    if (i === 0 || holdsKernel(stmt) || holdsKernel(body[i - 1])) stretches.push([stmt]);
    else stretches.at(-1)!.push(stmt);
  });
  return stretches;
}

/** Whether it loops over what the device changes, and is still a small part of the loop around it. */
export function suitsOneThread(stretch: Stmt[], { body }: For): boolean {
  const loops = stretch.filter((stmt) => depthOf([stmt]) > 0);
  const changed = storedIn(body);
  return (
    [...loadedIn(loops), ...storedIn(loops)].some((array) => changed.includes(array)) &&
    depthOf(stretch) < depthOf(body)
  );
}

/** A loop of one round, whose place is a copy of that of the stretch's first loop. */
export const once = (stretch: Stmt[]): For => ({
  kind: 'for',
  label: { name: 'once' },
  counter: local('once'),
  from: literal(0),
  test: 'lt',
  to: literal(1),
  step: literal(1),
  schedule: 'serial',
  body: stretch,
  at: { ...stretch.find((stmt) => depthOf([stmt]) > 0 && stmt.at)!.at! },
});
