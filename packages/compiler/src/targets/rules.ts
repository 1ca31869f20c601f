// Finding a target's rule for an operation, or else the routine of the support library.
import { convert } from '../ir/build';
import {
  isBig,
  isFloat,
  isInteger,
  type Expr,
  type KernelOptions,
  type Op,
  type Routine,
  type Type,
} from '../ir/nodes';
import { pass, type Pass } from '../ir/pass';
import { rewriteExpressions } from '../ir/walk';
import { libraryRoutine } from '../library/load';
import { getOrInsert } from '../maps';

/**
 * How a target spells each operation. The keys tried for `rem` on `i32` are `rem.plain` (if it is),
 * `rem.i32`, `rem.int` and `rem`; a conversion's are like `convert.i32.float`. With no rule, or
 * null, the support library stands in.
 */
export type RulesOf<Rule> = Record<string, Rule | null>;

export interface RuleSet<Rule> {
  rules: RulesOf<Rule>;
  /** What a marker option changes. */
  optionRules?: Partial<Record<keyof KernelOptions, RulesOf<Rule>>>;
}

/** One rule for each name, with its key given a suffix such as `.float`. */
export function eachOf<Rule>(
  names: readonly string[],
  suffix: string,
  rule: (name: string) => Rule | null,
): RulesOf<Rule> {
  return Object.fromEntries(names.map((name) => [name + suffix, rule(name)]));
}

export function rulesFor<Rule>(
  { rules, optionRules = {} }: RuleSet<Rule>,
  options?: KernelOptions,
): RulesOf<Rule> {
  const chosen = Object.entries(optionRules).filter(
    ([option]) => options?.[option as keyof KernelOptions],
  );
  return chosen.reduce((all, [, overrides]) => ({ ...all, ...overrides }), rules);
}

const familyOf = (type: Type): string[] => [
  type,
  ...(isFloat(type)
    ? ['float']
    : isBig(type)
      ? ['big']
      : isInteger(type) && type !== 'wide'
        ? ['int']
        : []),
];

/** The keys that may hold an operation's rule, the most specific first. */
function keysFor({ op, type, plain }: Op, operand: Type): string[] {
  const keys = familyOf(operand).flatMap((from) =>
    op === 'convert' ? familyOf(type).map((to) => `${op}.${from}.${to}`) : [`${op}.${from}`],
  );
  if (plain && operand !== 'wide') keys.unshift(`${op}.plain`);
  // A wide value is two words on most targets, so no general rule fits it.
  if (operand !== 'wide' || op === 'select') keys.push(op);
  return keys;
}

/** Every target asks for every operation, so the answers are worth keeping: by operation, and then by types. */
const found = new WeakMap<object, Map<string, unknown[]>>();
const TYPES: Type[] = ['bool', 'i32', 'u32', 'wide', 'i64', 'u64', 'f32', 'f64'];

export function findRule<Rule>(rules: RulesOf<Rule>, expr: Op): Rule | undefined {
  const { op, args, type, plain } = expr;
  const operand = op === 'select' || args.length === 0 ? type : args[0].type;
  const signature =
    2 * (TYPES.indexOf(operand) * TYPES.length + TYPES.indexOf(type)) + Number(!!plain);
  const byOp = getOrInsert(found, rules, () => new Map());
  const byTypes = getOrInsert(byOp, op, () => []) as (Rule | null)[];
  if (byTypes[signature] === undefined)
    byTypes[signature] = rules[keysFor(expr, operand).find((key) => key in rules)!] ?? null;
  return byTypes[signature] ?? undefined;
}

export function routineName({ op, args: [{ type: from }], type }: Op): string {
  return op === 'convert' ? `convert_${from}_${type.replace(/^u/, 'i')}` : `${op}_${from}`;
}

export function routineFor(expr: Op): Routine {
  const name = routineName(expr);
  const routine = libraryRoutine(name);
  if (!routine) throw new Error(`no target rule and no library routine for ${name}`);
  return routine;
}

function libraryCall(expr: Op): Expr {
  const routine = routineFor(expr);
  return convert(
    { kind: 'call', type: routine.results[0].type, routine, args: expr.args },
    expr.type,
  );
}

/** Turns each operation that has no rule into a call. */
export const link = <Linked extends Routine>(rules: RulesOf<unknown>): Pass<Linked> =>
  pass('link', (routine) => ({
    ...routine,
    body: rewriteExpressions(routine.body, (expr) =>
      expr.kind === 'op' && !findRule(rules, expr) ? libraryCall(expr) : expr,
    ),
  }));
