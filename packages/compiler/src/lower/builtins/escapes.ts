// `intrinsic(sources, fallback)`: a target's own code for a function, where it has some.
import { problem } from '../../diagnostics/reporter';
import type { Declared } from '../../frontend/declared';
import { int, variable } from '../../ir/build';
import type { Expr, Routine, Span, Type } from '../../ir/nodes';
import { SOURCE_TARGETS } from '../../options';
import type { Invocation, Lowering } from '../context';
import { chooseValue } from '../objects/joins';
import { asScalar } from '../scalars';
import { describe, type Signature, type Value } from '../values';

export const INTRINSIC: Signature = {
  arity: 2,
  lower(_, [given, fallback], at) {
    if (given.kind !== 'record')
      throw problem('type-mismatch', at, 'an object of sources', describe(given));
    if (fallback.kind !== 'function')
      throw problem('type-mismatch', at, 'a function', describe(fallback));
    const sources = [...given.members].map(([target, cell]) => {
      if (cell.kind === 'const' && cell.text && SOURCE_TARGETS.includes(target))
        return [target, cell.text];
      const fix = `Declare the intrinsic as a \`const\` outside the kernel, with a constant string for any of ${SOURCE_TARGETS.join(', ')}.`;
      throw problem('unsupported-syntax', at, `This source for \`${target}\``, fix);
    });
    return { ...fallback, sources: Object.fromEntries(sources) };
  },
};

/** Whether the code is being printed for one of these. */
export function onTargets(targets: string[]): Expr {
  const bits = targets.reduce((all, target) => all | (1 << SOURCE_TARGETS.indexOf(target)), 0);
  return { kind: 'op', op: 'onTarget', type: 'bool', args: [int(bits)] };
}

function exactType(type: Declared | undefined, what: string, at: Span): Type {
  const annotation = type?.kind === 'scalar' ? type.annotation : '';
  if (annotation === 'boolean' || /^[iuf](32|64)$/.test(annotation))
    return annotation === 'boolean' ? 'bool' : (annotation as Type);
  throw problem(
    'unsupported-syntax',
    at,
    `An intrinsic with no exact type for ${what}`,
    'Annotate it as boolean, i32, u32, i64, u64, f32 or f64.',
  );
}

export function callIntrinsic(cx: Lowering, call: Invocation): Value {
  const { callee, at } = call;
  const { name, sources } = callee;
  const fallback = { ...callee, sources: undefined };
  // A loop gives JavaScript's result wherever it runs, and a source need not.
  if (cx.setting.region) return cx.call({ ...call, callee: fallback });
  const code = callee.function.code();
  const { constants } = cx.outside;
  const params = code.params.map((param) => {
    if (!param.named || param.fallback || param.rest)
      throw problem(
        'unsupported-syntax',
        param.at,
        "A default or a pattern among an intrinsic's parameters",
        'Give it a plain name, and call it from a helper that has the default.',
      );
    return variable(param.names[0].name, exactType(param.type, 'a parameter', param.at));
  });
  const result = variable('result', exactType(code.returnType, 'its result', callee.function.at));
  const args = params.map((_, i) => cx.keep(asScalar(cx, call.args[i], at)));
  // One routine serves every call.
  const made: Routine = { name, params, results: [result], body: [], exit: { name }, sources };
  if (!constants.has(sources!))
    constants.set(sources!, { kind: 'call', type: result.type, routine: made, args: [] });
  const own = { ...(constants.get(sources!) as Expr), args, at };

  const test = onTargets(Object.keys(sources!));
  return chooseValue(
    cx,
    test,
    () => own,
    () => cx.call({ callee: fallback, args, at }),
    at,
  );
}
