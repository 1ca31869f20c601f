// Loops for WGSL, which has no hints, in the forms that its drivers do best with.
import {
  countedLoop,
  declare,
  int,
  isConst,
  isRead,
  op,
  plain,
  read,
  variable,
} from '../../ir/build';
import { duplicate } from '../../ir/functions';
import type { For, Routine, Stmt } from '../../ir/nodes';
import { statementsIn } from '../../ir/uses';
import { escapes, rewriteExpressions, rewriteStatements } from '../../ir/walk';

const BATCH = 4;
const MAX_BATCHED_STATEMENTS = 12;

const risesByOne = ({ test, step, plain: isPlain }: For): boolean =>
  test[0] === 'l' && isConst(step, 1) && !!isPlain;

/** Repeats the body of a loop that streams through memory, so that several loads are under way at once. */
function inBatches(loop: For): Stmt[] {
  const { counter, from, to, body } = loop;
  const [batch, batches] = [variable('batch', 'i32'), variable('batches', 'i32')];
  const start = (number: typeof from): typeof from =>
    plain('add', from, plain('mul', number, int(BATCH)));
  const rounds = Array.from({ length: BATCH }, (_, i) =>
    rewriteExpressions(duplicate(body), (expr) =>
      isRead(expr, counter) ? plain('add', start(read(batch)), int(i)) : expr,
    ),
  );
  return [
    declare(batches, op('shr', [plain('sub', to, from), int(Math.log2(BATCH))])),
    ...countedLoop(batch, [int(0), read(batches), int(1)], rounds.flat()),
    { ...loop, from: start(read(batches)) },
  ];
}

/** Tint adds a count of its own to a loop that it cannot see ending, and no driver unrolls it then. It wants `i < name`. */
function withNamedBound(loop: For): Stmt[] {
  const to = loop.test === 'le' ? plain('add', loop.to, int(1)) : loop.to;
  if (to.kind === 'const' || to.kind === 'read')
    return [to === loop.to ? loop : { ...loop, test: 'lt', to }];
  const end = variable('end', 'i32');
  return [declare(end, to), { ...loop, test: 'lt', to: read(end) }];
}

export const shapeLoops = <Shaped extends Routine>(routine: Shaped): Shaped => ({
  ...routine,
  body: rewriteStatements(routine.body, (stmt) => {
    if (stmt.kind !== 'for' || !risesByOne(stmt)) return stmt;
    const isBatched =
      stmt.streams &&
      escapes(stmt.body).size === 0 &&
      statementsIn(stmt.body).length <= MAX_BATCHED_STATEMENTS;
    return withNamedBound(stmt).flatMap((one) =>
      isBatched && one.kind === 'for' ? inBatches(one) : one,
    );
  }),
});
