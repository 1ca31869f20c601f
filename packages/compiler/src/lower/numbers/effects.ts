// Types what a statement hands to memory, to other threads or to the host.
import type { Logged } from '@superstep/runtime';
import { assign, constant, convert, declare, int, load, op, read, variable } from '../../ir/build';
import type {
  ArrayVariable,
  Atomic,
  Effect,
  Expr,
  Narrow,
  Print,
  Stmt,
  Type,
  Variable,
  WarpOp,
} from '../../ir/nodes';
import { clampedByte, type Typer } from './expressions';
import { typeOf } from './kinds';

/** An `i32` as a narrow integer element holds it. */
export function wrapped(value: Expr, narrow?: Narrow): Expr {
  if (!narrow) return value;
  const bits = narrow.includes('8') ? 8 : 16;
  if (narrow[0] !== 'i') return op('bitAnd', [value, int(2 ** bits - 1)]);
  return op('shr', [op('shl', [value, int(32 - bits)]), int(32 - bits)]);
}

/** A value for what is declared as an `i32` or a `u32`. */
export function fitted(typer: Typer, value: Expr, type: Type): Expr {
  const { unchecked, wraps } = typer.options;
  if (unchecked || wraps) return convert(typer.wrapped(value), type);
  return op('fit', [typer.number(value)], type, value.at ?? typer.at);
}

/** A value as an element of the array holds it. */
export function stored(typer: Typer, value: Expr, array: ArrayVariable): Expr {
  const { element, narrow } = array;
  // Only a typed array converts in JavaScript.
  if (
    (array.owner || array.space === 'shared') &&
    (array.annotation === 'i32' || array.annotation === 'u32')
  )
    return fitted(typer, value, element);
  if (array.literal || array.owner) return typer.as(value, element);
  if (narrow !== 'f16' && narrow !== 'u8c') return wrapped(typer.as(value, element), narrow);
  const number = typer.number(value);
  return narrow === 'f16' ? op('halfBits', [number], 'i32') : clampedByte(number);
}

/** Lets a statement give a result of its own type, which then goes to the variable that wants it. */
function giving(stmt: Atomic | WarpOp, type: Type, target?: Variable): Stmt[] {
  if (!target) return [stmt];
  const result = variable(target.name, type);
  const value =
    target.type === 'bool' ? op('ne', [read(result), int(0)]) : convert(read(result), target.type);
  return [
    declare(result, constant(0, type)),
    { ...stmt, result, like: undefined },
    assign(target, value),
  ];
}

function typeWarp(typer: Typer, stmt: WarpOp): Stmt[] {
  const { args, result } = stmt;
  if (stmt.op === 'ballot')
    return giving({ ...stmt, args: [typer.condition(args[0])] }, 'u32', result);
  if (stmt.op === 'match')
    return giving({ ...stmt, args: args.map((arg) => typer.as(arg, 'i32')) }, 'u32', result);
  const type = result!.type === 'bool' ? 'i32' : result!.type;
  const moved = [typer.as(args[0], type), typer.as(args[1], 'i32')];
  return giving({ ...stmt, args: moved }, type, result);
}

function typePrint(typer: Typer, stmt: Print): Print {
  const given = stmt.args.values();
  const args: Expr[] = [];
  function fill(part: Logged): Logged {
    if (typeof part === 'string') return part;
    if ('joined' in part) return { joined: part.joined.map(fill) };
    if ('items' in part) return { items: part.items.map(fill) };
    if ('members' in part)
      return { members: part.members.map(([name, member]) => [name, fill(member)]) };
    const value = given.next().value as Expr;
    const kind = typer.kinds.of(value);
    const type = typeOf(kind);
    args.push(typer.as(value, type));
    return { type: kind === 'text' ? kind : (type as Exclude<Type, 'wide' | 'any'>) };
  }
  return { ...stmt, template: stmt.template.map(fill), args };
}

export function typeEffect(typer: Typer, stmt: Effect): Stmt[] {
  switch (stmt.kind) {
    case 'atomic': {
      const { array, result } = stmt;
      const args = stmt.args.map((arg) => stored(typer, arg, array));
      return giving({ ...stmt, index: typer.index(stmt.index), args }, array.element, result);
    }
    case 'warp':
      return typeWarp(typer, stmt);
    case 'multiply': {
      const args = stmt.args.map((arg, i) =>
        arg.kind === 'load' && [0, 1, 3].includes(i)
          ? load(arg.array, typer.index(arg.index))
          : typer.index(arg),
      );
      return [{ ...stmt, args }];
    }
    case 'print':
      return [typePrint(typer, stmt)];
    default:
      return [{ ...stmt, args: stmt.args.map((arg) => typer.index(arg)) }];
  }
}
