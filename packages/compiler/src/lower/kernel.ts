import type { NodePath } from '@babel/traverse';
import { problem, type Reporter } from '../diagnostics/reporter';
import { read } from '../ir/build';
import type { Kernel, Parameter, Span } from '../ir/nodes';
import type { MarkedFunction } from '../parse/markers';
import { spanOf, unwrap } from '../parse/parse';
import { makeParameter, supported, typeOfBinding } from './captures';
import { child, Lowering, type Value } from './context';
import { lowerBody, parametersOf } from './functions';
import { bindOrPoison, bindPattern } from './patterns';
import { unsupported } from './unsupported';

function bindParameter(cx: Lowering, path: NodePath): Parameter {
  if (!path.isIdentifier() || path.node.optional) {
    const fix = 'Give each parameter a plain name and a type, and pass every argument.';
    throw unsupported(path.node, 'An optional, rest or destructured kernel parameter', fix);
  }
  const at = spanOf(path.node);
  const type = typeOfBinding(path.scope.getBinding(path.node.name)!);
  if (!type) throw problem('missing-type', at, path.node.name);
  const parameter = makeParameter(path.node.name, supported(cx, type, at), at);
  if (parameter.kind === 'array') {
    bindPattern(cx, path, parameter);
    return parameter;
  }
  cx.fixed.set(parameter, undefined);
  const binding = path.scope.getBinding(path.node.name)!;
  // A parameter that the kernel assigns gets a local copy.
  if (binding.constant) cx.frame.meanings.set(binding, read(parameter, at));
  else bindPattern(cx, path, read(parameter, at));
  return parameter;
}

/** Binds the parameters of the function being lowered to values that come from outside. */
export function bindParameters(cx: Lowering, paths: NodePath[]): Parameter[] {
  const parameters: Parameter[] = [];
  for (const path of paths) bindOrPoison(cx, path, () => parameters.push(bindParameter(cx, path)));
  return parameters;
}

/** Turns a marked function into untyped IR, with its helpers inlined. */
export function lowerKernel({ path, name, options }: MarkedFunction, reporter: Reporter): Kernel {
  const cx = new Lowering(reporter, options, path);
  const exit = { name: 'kernel' };
  const deliver = (value: Value, at: Span): void => {
    if (value.kind !== 'void') reporter.report(problem('kernel-returns-value', at));
  };
  let params: Parameter[] = [];
  const last = lowerBody(cx, { path, meanings: new Map(), targets: [], exit, deliver }, () => {
    params = bindParameters(cx, parametersOf(path));
  });
  const body = unwrap(child(path, 'body'));
  // `(y) => (y[i] = 1)` is written for its effect.
  if (!body.isAssignmentExpression() && !body.isUpdateExpression()) {
    deliver(last, ('at' in last && last.at) || spanOf(body.node));
  }
  return {
    name,
    params: [...params, ...cx.captures.values()],
    arity: params.length,
    body: cx.statements,
    exit,
    options,
    wholeBlocks: cx.wholeBlocks,
    at: spanOf(path.node),
  };
}
