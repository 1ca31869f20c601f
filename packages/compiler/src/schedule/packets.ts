// What the passes that make packets, and the targets that print them, share.
import { int, isOp, load, op, plain, store } from '../ir/build';
import type { ArrayVariable, Const, Expr, Kernel, Packet, Stmt } from '../ir/nodes';
import { rewriteStatements, visitStatements } from '../ir/walk';

export function lanesFor({ name, element, narrow }: ArrayVariable, width: number): ArrayVariable {
  return {
    kind: 'array',
    name: `${name}_lanes`,
    space: 'private',
    element,
    narrow,
    length: int(width),
    packet: true,
  };
}

export const widthOf = (lanes: ArrayVariable): number => (lanes.length as Const).value;

export function packetsIn(body: Stmt[]): Packet[] {
  const packets: Packet[] = [];
  visitStatements(body, (stmt) => stmt.kind === 'packet' && packets.push(stmt));
  return packets;
}

/** Moves the packets that a target has no access for one element at a time. */
export function splitPackets(kernel: Kernel, isWhole: (packet: Packet) => boolean): Kernel {
  const body = rewriteStatements(kernel.body, (stmt) => {
    if (stmt.kind !== 'packet' || isWhole(stmt)) return stmt;
    const { array, lanes, index, direction } = stmt;
    return Array.from({ length: widthOf(lanes) }, (_, lane) => {
      const place = plain('add', index, int(lane));
      return direction === 'load'
        ? store(lanes, int(lane), load(array, place))
        : store(array, place, load(lanes, int(lane)));
    });
  });
  return { ...kernel, body };
}

/** Counts packets in place of elements. Constant terms stay apart, so that they reach the address. */
export function inPackets(index: Expr, width: number): Expr {
  const exactly = (expr: Expr): Expr | undefined => {
    if (expr.kind === 'const') return expr.value % width ? undefined : int(expr.value / width);
    const factor = isOp(expr, 'mul') && expr.plain && exactly(expr.args[1]);
    return factor ? plain('mul', expr.args[0], factor) : undefined;
  };
  const whole = exactly(index);
  if (whole) return whole;
  if (isOp(index, 'add') && index.plain && index.args.some(exactly))
    return plain('add', ...index.args.map((term) => inPackets(term, width)));
  return op('shr', [index, int(Math.log2(width))]);
}
