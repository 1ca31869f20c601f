// Copies of variables and private arrays, from which earlier values come back.
import { assign, countedLoop, int, load, op, read, store, variable } from '../../ir/build';
import type { ArrayVariable, Const, Expr, Stmt } from '../../ir/nodes';
import type { Slot } from '../../ir/walk';

export function eachElement(array: ArrayVariable, visit: (index: Expr) => Stmt): Stmt[] {
  const index = variable('index', 'i32');
  return countedLoop(index, [int(0), array.length!, int(1)], [visit(read(index))]);
}

export const sizeOf = (slot: Slot): number =>
  slot.kind === 'array' ? (slot.length as Const).value : 1;

/** Room for `depth` values of a slot. */
export class Copies {
  readonly room: Slot;

  constructor(
    private readonly slot: Slot,
    depth = 1,
  ) {
    const name = `old_${slot.name}`;
    const element = slot.kind === 'array' ? slot.element : slot.type;
    // As a literal, it rounds nothing.
    this.room =
      slot.kind === 'variable' && depth === 1
        ? variable(name, element)
        : {
            kind: 'array',
            name,
            space: 'private',
            element,
            literal: true,
            length: int(depth * sizeOf(slot)),
          };
  }

  private placeOf(level: Expr, index: Expr): Expr {
    return op('add', [op('mul', [level, int(sizeOf(this.slot))]), index]);
  }

  save(level: Expr = int(0)): Stmt[] {
    const { slot, room } = this;
    if (slot.kind === 'variable')
      return [room.kind === 'array' ? store(room, level, read(slot)) : assign(room, read(slot))];
    return eachElement(slot, (i) =>
      store(room as ArrayVariable, this.placeOf(level, i), load(slot, i)),
    );
  }

  value(level: Expr = int(0), index: Expr = int(0)): Expr {
    const { room } = this;
    return room.kind === 'array' ? load(room, this.placeOf(level, index)) : read(room);
  }

  restore(level?: Expr): Stmt[] {
    const { slot } = this;
    return slot.kind === 'variable'
      ? [assign(slot, this.value(level))]
      : eachElement(slot, (i) => store(slot, i, this.value(level, i)));
  }
}
