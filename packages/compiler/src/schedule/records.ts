// A kernel that changes only each thread's own record loads it once, works on variables, and stores
// it once. Neighbouring fields then move together, in accesses of up to 16 bytes.
import { isGlobalX, resolver, usageOf } from '../analysis/usage';
import {
  assign,
  block,
  bool,
  builtin,
  constant,
  declare,
  lengthOf,
  load,
  op,
  read,
  store,
  variable,
  when,
} from '../ir/build';
import { functionsIn } from '../ir/functions';
import { alignmentOf, layoutOf } from '../ir/layout';
import type { ArrayVariable, Expr, Kernel, Stmt, Variable } from '../ir/nodes';
import {
  rewriteExpressions,
  rewriteStatements,
  visitExpressions,
  visitStatements,
} from '../ir/walk';
import { tidy } from '../optimise/tidy';

const OWN = builtin('globalIdx', 0);

function ownBuffers(kernel: Kernel, written: Set<ArrayVariable>): ArrayVariable[] {
  const resolve = resolver(kernel.body);
  const own = new Set([...written].filter(({ fields }) => fields));
  const note = (node: Expr | Stmt): void => {
    // To store the whole record would undo another thread's atomic update.
    if (node.kind === 'atomic') own.delete(node.array.owner!);
    if (
      (node.kind === 'load' || node.kind === 'store') &&
      (node.guarded || !isGlobalX(resolve(node.index)))
    )
      own.delete(node.array.owner!);
  };
  visitStatements(kernel.body, note);
  visitExpressions(kernel.body, note);
  return [...own];
}

function inVariables(kernel: Kernel, buffer: ArrayVariable, written: Set<ArrayVariable>): Kernel {
  const fields = buffer.fields!;
  const { offsets } = layoutOf(buffer);
  const chunkOf = (field: ArrayVariable): number =>
    Math.floor(offsets.get(field)! / alignmentOf(buffer));
  const changing = new Set(fields.filter((field) => written.has(field)).map(chunkOf));
  const held = new Map<ArrayVariable, Variable>(
    fields.map((field) => [field, variable(field.name.replace('[]', ''), field.element)]),
  );
  const changed = variable(`${buffer.name}_changed`, 'bool');

  const loaded = rewriteExpressions(kernel.body, (expr) =>
    expr.kind === 'load' && held.has(expr.array) ? read(held.get(expr.array)!) : expr,
  );
  const inner = rewriteStatements(loaded, (stmt) =>
    stmt.kind === 'store' && held.has(stmt.array)
      ? [assign(held.get(stmt.array)!, stmt.value, stmt.at), assign(changed, bool(true))]
      : stmt,
  );
  const body = [
    ...fields.map((field) => declare(held.get(field)!, constant(0, field.element))),
    declare(changed, bool(false)),
    when(
      op('within', [OWN, lengthOf(buffer)]),
      fields.map((field) => assign(held.get(field)!, load(field, OWN))),
    ),
    block(kernel.exit, inner),
    when(
      read(changed),
      fields
        .filter((field) => changing.has(chunkOf(field)))
        .map((field) => store(field, OWN, read(held.get(field)!))),
    ),
  ];
  return { ...kernel, body, exit: { name: 'kernel' } };
}

/** Undefined if no buffer is used that way. The arguments must not share memory. */
export function holdRecords(kernel: Kernel): Kernel | undefined {
  const { axes, written } = usageOf(kernel);
  const buffers =
    kernel.wholeBlocks || functionsIn(kernel.body).length > 0 || axes.size !== 1 || !axes.has(0)
      ? []
      : ownBuffers(kernel, written);
  return buffers.length > 0
    ? tidy(buffers.reduce((form, buffer) => inVariables(form, buffer, written), kernel))
    : undefined;
}
