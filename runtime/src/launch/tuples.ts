// Refuses a tuple with an iterator of its own, for a kernel that destructures tuples.
import type { Artifact, ObjectLayout } from '../artifact';
import { linked } from '../helpers';
import { iteratesPlainly, ownIterator } from '../memory/iterators';
import { isObject } from '../memory/records';
import type { Lent } from './sharing';

const isPlain = (layout: ObjectLayout, item: unknown): boolean =>
  !isObject(item) ||
  !!layout.holds ||
  ((!layout.tuple || iteratesPlainly(item)) &&
    layout.members.every(([name, member]) => 'offset' in member || isPlain(member, item[name])));

export function checkTuples({ tuples, name }: Artifact, args: unknown[], arrays: Lent[]): void {
  for (const [path, tuple] of tuples!(args, linked))
    if (isObject(tuple) && !iteratesPlainly(tuple)) throw ownIterator(`${path} of ${name}`);
  for (const { param, items, what } of arrays.filter(({ param }) => typeof param.type !== 'string'))
    for (let i = 0; i < items.length; i++)
      if (!isPlain(param.type as ObjectLayout, items[i]))
        throw ownIterator(`${what} holds a tuple at [${i}] that`);
}
