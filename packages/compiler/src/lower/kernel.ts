import type { NodePath } from '@babel/traverse';
import { checkAssigned } from '../analysis/assigned';
import { checkSharing } from '../analysis/sharing';
import { problem, type Reporter } from '../diagnostics/reporter';
import { ARGUMENTS } from '../ir/boundary';
import type { Kernel, Span } from '../ir/nodes';
import { LIMITS } from '../limits';
import { javaScriptOf } from '../output/values';
import type { MarkedFunction } from '../frontend/markers';
import { spanOf, unwrap } from '../frontend/parse';
import { stackRecursion } from './stack';
import { capture } from './captures';
import { evaluate } from './constants';
import { child, Lowering, Outside } from './context';
import { lowerValue } from './expressions';
import { Findings } from './findings';
import { lowerBody, parametersOf } from './functions';
import { typeOfDeclaration } from './initialisers';
import { bindOrPoison, bindPattern } from './patterns';
import { plainValue } from './records';
import { unsupported } from './unsupported';
import type { Value } from './values';

/** JavaScript that gives an argument, or its default. */
function accessTo(cx: Lowering, param: NodePath, argument: number): string {
  const given = `${ARGUMENTS}[${argument}]`;
  if (!param.isAssignmentPattern()) return given;
  const right = child(param, 'right');
  const value = evaluate(cx, right.node, undefined, (scratch) => lowerValue(scratch, right));
  const plain = value ? plainValue(cx, value, spanOf(right.node)) : undefined;
  if (plain === undefined)
    throw unsupported(
      right.node,
      "A kernel's default that is not a constant",
      'Pass the value at the launch.',
    );
  return `(${given} === undefined ? ${javaScriptOf(plain)} : ${given})`;
}

function bindParameter(cx: Lowering, param: NodePath, argument: number): void {
  const at = spanOf(param.node);
  const pattern = param.isAssignmentPattern() ? child(param, 'left') : param;
  const name = pattern.isIdentifier() ? pattern.node.name : `argument${argument + 1}`;
  const { boundary } = cx.outside;
  boundary.arguments.push(name);
  if (pattern === param) boundary.required = argument + 1;
  if (param.isRestElement() || pattern.isIdentifier({ optional: true })) {
    throw unsupported(
      param.node,
      'An optional or rest parameter',
      'Give it a default value, or pass it at every launch.',
    );
  }
  const type = typeOfDeclaration(param);
  if (!type) throw problem('missing-type', at, name);
  bindPattern(
    cx,
    pattern,
    capture(cx, { name, access: accessTo(cx, param, argument), argument }, type, at),
  );
}

function lowerOnce({ path, name, options }: MarkedFunction, cx: Lowering): Kernel {
  const exit = { name: 'kernel' };
  const deliver = (value: Value, at: Span): void => {
    if (value.kind !== 'void' && value.kind !== 'never')
      cx.reporter.report(problem('kernel-returns-value', at));
  };
  const last = lowerBody(
    cx,
    { path, meanings: new Map(), targets: [], exit, deliver, key: '' },
    () =>
      parametersOf(path).forEach((param, i) =>
        bindOrPoison(cx, param, () => bindParameter(cx, param, i)),
      ),
  );
  const body = unwrap(child(path, 'body'));
  // `(y) => (y[i] = 1)` and `(y) => atomic.add(y, 0, 1)` are written for their effect.
  const isAtomic = cx.statements.at(-1)?.kind === 'atomic' && body.isCallExpression();
  if (!body.isAssignmentExpression() && !body.isUpdateExpression() && !isAtomic) {
    deliver(last, ('at' in last && last.at) || spanOf(body.node));
  }
  const { boundary } = cx.outside;
  return {
    name,
    params: [...boundary.inputs.keys()],
    boundary,
    body: [...cx.tableStatements, ...cx.statements],
    exit,
    options,
    wholeBlocks: cx.wholeBlocks,
    at: spanOf(path.node),
  };
}

export interface Lowered {
  kernel: Kernel;
  /** How many options each of its types has, where it has several. */
  choices: Map<object, number>;
}

/** Turns a marked function into untyped IR, with helpers inlined and objects taken apart. */
export function lowerKernel(
  marked: MarkedFunction,
  reporter: Reporter,
  chosen: ReadonlyMap<object, number>,
): Lowered {
  const findings = new Findings();
  for (let pass = 0; pass < LIMITS.passes; pass++) {
    const outside = new Outside(marked.path, chosen);
    const cx = new Lowering({
      reporter: reporter.fork(),
      options: marked.options,
      outside,
      findings,
    });
    findings.changed = false;
    const lowered = lowerOnce(marked, cx);
    if (findings.changed) continue;
    const { kernel, dangling } = checkSharing(
      stackRecursion(checkAssigned(lowered, cx.reporter)),
      cx.reporter,
    );
    for (const key of dangling) findings.note('snapshots', key);
    if (findings.changed) continue;
    reporter.absorb(cx.reporter);
    return { kernel, choices: outside.choices };
  }
  throw problem(
    'too-complex',
    spanOf(marked.path.node),
    `${LIMITS.passes} steps in working out the shapes of its objects`,
  );
}
