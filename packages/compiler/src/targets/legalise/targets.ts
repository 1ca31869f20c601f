// What is left to decide once the target is known.
import { usageOf } from '../../analysis/usage';
import { bigConstant } from '../../ir/bigints';
import { constant, isOp, load, op } from '../../ir/build';
import { isFloat, type ArrayVariable, type Const, type Kernel } from '../../ir/nodes';
import { rewriteExpressions, rewriteStatements } from '../../ir/walk';
import { getOrInsert } from '../../maps';
import { SOURCE_TARGETS } from '../../options';

/** Takes each intrinsic's source, or its fallback. `debugger` stays only if asked. */
export function forTarget(kernel: Kernel, target: string, debugging = false): Kernel {
  const { operations, statements } = usageOf(kernel);
  if (!operations.has('onTarget') && !statements.has('evaluate')) return kernel;
  const bit = SOURCE_TARGETS.includes(target) ? 1 << SOURCE_TARGETS.indexOf(target) : 0;
  const chosen = rewriteExpressions(kernel.body, (expr) =>
    isOp(expr, 'onTarget') ? constant((expr.args[0] as Const).value & bit, 'bool') : expr,
  );
  const body = rewriteStatements(chosen, (stmt) => {
    if (stmt.kind === 'evaluate' && stmt.args.length === 0 && !debugging) return [];
    return stmt.kind === 'if' && stmt.test.kind === 'const'
      ? stmt.test.value
        ? stmt.then
        : stmt.otherwise
      : stmt;
  });
  return { ...kernel, body };
}

const asBits = new WeakMap<ArrayVariable, ArrayVariable>();

function bitsTable(table: ArrayVariable): ArrayVariable {
  return getOrInsert(asBits, table, () => {
    const numbers = table.values!.map((value) => (value as Const).value);
    const values =
      table.element === 'f32'
        ? Array.from(new Uint32Array(Float32Array.from(numbers).buffer), (bits) =>
            constant(bits, 'u32'),
          )
        : Array.from(new BigUint64Array(Float64Array.from(numbers).buffer), (bits) =>
            bigConstant(bits, 'u64'),
          );
    return { ...table, element: values[0].type, values };
  });
}

/** No GPU language has a constant for an infinity or a NaN, so a table with one holds bits. */
export function tablesAsBits(kernel: Kernel): Kernel {
  if (![...usageOf(kernel).read].some(({ values }) => values)) return kernel;
  const verdicts = new Map<ArrayVariable, boolean>();
  const needsBits = (table: ArrayVariable): boolean => {
    const isOdd = ({ value }: Const): boolean =>
      !Number.isFinite(table.element === 'f32' ? Math.fround(value) : value) ||
      Object.is(Math.fround(value), -0);
    return getOrInsert(verdicts, table, () => (table.values as Const[]).some(isOdd));
  };
  const body = rewriteExpressions(kernel.body, (expr) =>
    expr.kind === 'load' && expr.array.values && isFloat(expr.type) && needsBits(expr.array)
      ? op('bitsFloat', [load(bitsTable(expr.array), expr.index, expr.guarded, expr.at)], expr.type)
      : expr,
  );
  return { ...kernel, body };
}
