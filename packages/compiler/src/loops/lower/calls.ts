// Calls of `Math`, and of helpers, which are inlined.
import type { Binding, NodePath } from '@babel/traverse';
import { digest } from '@superstep/runtime';
import { FLOAT_FUNCTIONS, ROUNDINGS } from '../../ir/ops';
import { packageFile } from '../../frontend/outer';
import { helperOf } from '../../frontend/helpers';
import { importOf } from '../../frontend/imports';
import { isFunctionPath, type FunctionPath } from '../../frontend/markers';
import { findImport, moduleOf } from '../../frontend/modules';
import { child, children, spanOf, unwrap } from '../../frontend/parse';
import { isLeftAlone } from '../markers';
import { assign, literal, newVariable, op, read, type Expr } from '../tree';
import { Frame, refuse, type Lowering } from './context';
import { bind, lowerExpression } from './expressions';
import { builtInName, outerVariable } from './names';
import { checkCallee } from './sloppy';
import { lowerStatement } from './statements';

const direct = (name: string, arity: number): [string, [number, (...args: Expr[]) => Expr]] => [
  name,
  [arity, (...args) => op(name, ...args)],
];

const BUILT_INS = new Map<string, [arity: number, make: (...args: Expr[]) => Expr]>([
  ...[...FLOAT_FUNCTIONS, ...ROUNDINGS, 'abs', 'sign', 'fround', 'clz32'].map((name) =>
    direct(`Math.${name}`, 1),
  ),
  ...['atan2', 'imul'].map((name) => direct(`Math.${name}`, 2)),
  ...['isNaN', 'isFinite', 'isInteger'].map((name) => direct(`Number.${name}`, 1)),
  ['Math.pow', [2, (base, exponent) => op('**', op('number', base), exponent)]],
  ['isNaN', [1, (x) => op('Number.isNaN', op('number', x))]],
  ['isFinite', [1, (x) => op('Number.isFinite', op('number', x))]],
  ['Number', [1, (x) => op('number', x)]],
  ['superstep.f64', [1, (x) => op('number', x)]],
  ['superstep.f32', [1, (x) => op('Math.fround', x)]],
  ['superstep.i32', [1, (x) => op('|', x, literal(0))]],
  ['superstep.u32', [1, (x) => op('>>>', x, literal(0))]],
]);

function functionOf(binding?: Binding): FunctionPath | undefined {
  if (!binding?.constant) return undefined;
  const { path } = binding;
  const made = path.isVariableDeclarator() && path.node.init ? unwrap(child(path, 'init')) : path;
  return isFunctionPath(made) ? made : undefined;
}

/** It is compiled in, so the loop checks that the one which is loaded is the same. */
function importedHelper(
  cx: Lowering,
  binding: Binding,
  callee: NodePath,
): FunctionPath | undefined {
  const { name } = binding.identifier;
  if (cx.statements[0].parentPath!.scope.getBinding(name) !== binding) return undefined;
  const origin = findImport(moduleOf(binding.path)!, importOf(binding)!, 'values');
  const declared =
    origin?.kind === 'local' ? origin.module.program.scope.getBinding(origin.name) : undefined;
  const found = functionOf(declared);
  if (origin?.kind !== 'local' || !found) return undefined;
  const { module } = origin;
  const helper =
    helperOf(declared!, module) ?? refuse(`the imported \`${name}\` is not marked @device`, callee);
  cx.helpers.set(outerVariable(cx, binding), {
    name,
    helper: helper.digest,
    file: packageFile(module),
    text: digest(module.source.slice(found.node.start!, found.node.end!)),
  });
  return found;
}

function inline(cx: Lowering, helper: FunctionPath, args: Expr[], call: NodePath): Expr {
  const at = spanOf(call.node);
  for (let frame: Frame | undefined = cx.frame; frame; frame = frame.caller)
    if (frame.helper?.node === helper.node) refuse('a helper is recursive', call);
  if (helper.node.async || helper.node.generator) refuse('a helper is async or a generator', call);
  if (isLeftAlone(helper)) refuse('a helper is marked @never_gpu', call);
  const result = { variable: newVariable('result'), end: newVariable('call') };
  const caller = cx.frame;
  const { values } = (cx.frame = new Frame(helper, result, caller));
  children(helper, 'params').forEach((param, i) => {
    const hasDefault = param.isAssignmentPattern();
    const name = hasDefault ? child(param, 'left') : param;
    let value =
      args[i] ?? (hasDefault ? lowerExpression(cx, child(param, 'right')) : literal(undefined));
    if (hasDefault && args[i] && value.kind !== 'op')
      value = op(
        '?:',
        op('===', value, literal(undefined)),
        lowerExpression(cx, child(param, 'right')),
        value,
      );
    const binding = name.isIdentifier() && name.scope.getBinding(name.node.name);
    // A helper assigns nothing outside itself, so such an argument cannot change during the call.
    if (binding && binding.constant && value.kind !== 'op' && value.kind !== 'load')
      values.set(binding, value);
    else bind(cx, name, value, true);
  });

  const body = child(helper, 'body');
  const [only, ...others] = body.isBlockStatement() ? children(body, 'body') : [];
  const returned = only?.isReturnStatement() && only.node.argument && others.length === 0;
  let value = read(result.variable);
  if (returned || !body.isBlockStatement())
    value = lowerExpression(cx, returned ? child(only, 'argument') : body);
  else {
    const statements = cx.block(() => lowerStatement(cx, body));
    const unset = Object.values(helper.scope.bindings).flatMap((binding) => {
      const own = binding.kind === 'var' && values.get(binding);
      return own && own.kind === 'variable' ? [own.variable] : [];
    });
    cx.emit(
      ...[result.variable, ...unset].map((variable) => assign(variable, literal(undefined), at)),
    );
    cx.emit({ kind: 'block', label: result.end, body: statements });
  }
  cx.frame = caller;
  return value;
}

export function lowerCall(cx: Lowering, path: NodePath): Expr {
  const callee = unwrap(child(path, 'callee'));
  const lowerArguments = (): Expr[] =>
    cx.inOrder(
      children(path, 'arguments').map((arg) => () => lowerExpression(cx, arg)),
      spanOf(path.node),
    );
  const name = builtInName(callee) ?? '';
  const count = children(path, 'arguments').length;
  if (/^Math\.(min|max|hypot)$/.test(name) && count > 1) return op(name, ...lowerArguments());
  const [arity, make] = BUILT_INS.get(name) ?? [];
  if (make && arity === count) return make(...lowerArguments());

  const binding = callee.isIdentifier() ? callee.scope.getBinding(callee.node.name) : undefined;
  const helper =
    binding && importOf(binding) ? importedHelper(cx, binding, callee) : functionOf(binding);
  if (helper && !importOf(binding!)) checkCallee(binding!, callee);
  if (helper) return inline(cx, helper, lowerArguments(), path);
  const { start, end } = callee.node;
  const text = moduleOf(path)!.source.slice(start!, Math.min(end!, start! + 40));
  return refuse(
    `it calls \`${text}\`, which is neither a supported function of Math nor a helper that the build can see`,
    path,
  );
}
