// A function's parameters and body.
import type { NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import type * as js from '../../ir/dynamic';
import { declaredType, returnType } from '../annotations';
import { typeOfInitialiser } from '../initialisers';
import type { FunctionPath } from '../markers';
import { child, children, someNode, spanOf, unwrap } from '../parse';
import { temp, undefinedAt, type Builder } from './builder';
import { thisParameter, usesThis } from './classes';
import { hoistVars } from './declarations';
import { bind, destructure, orDefault } from './patterns';
import { returnsValue } from './returns';
import { unsupported } from './unsupported';

function parameter(b: Builder, path: NodePath): js.Parameter {
  const at = spanOf(path.node);
  const rest = path.isRestElement();
  const right = path.isAssignmentPattern() ? child(path, 'right') : undefined;
  const pattern = right ? child(path, 'left') : rest ? child(path, 'argument') : path;
  const fallback = right && b.arm(() => b.value(right));
  const input = temp(at);
  const type = declaredType(pattern);
  return {
    input,
    binding: b.body(() =>
      destructure(b, pattern, fallback ? orDefault(b, input, fallback, at) : input, bind),
    ),
    names: Object.keys(pattern.getBindingIdentifiers()).map((name) =>
      b.name(pattern.scope.getBinding(name)!),
    ),
    named: pattern.isIdentifier(),
    fallback,
    optional: pattern.isIdentifier({ optional: true }),
    rest,
    type,
    impliedType: right && !type ? typeOfInitialiser(right) : undefined,
    at,
  };
}

function blockBody(
  b: Builder,
  path: FunctionPath,
): Pick<js.Code, 'body' | 'result' | 'returnsEarly' | 'throws'> {
  const block = child(path, 'body');
  const statements = children(block, 'body');
  const last = statements.findLast((statement) => !statement.isFunctionDeclaration());
  const returned = last?.isReturnStatement() && last.node.argument ? last : undefined;
  const body = b.body(() => {
    hoistVars(b, path);
    for (const statement of statements) if (statement !== returned) b.statement(statement);
  });
  const isExhaustive =
    last?.isSwitchStatement() && !someNode(last.node, ({ type }) => type === 'BreakStatement');
  const result = b.arm(() =>
    returned
      ? b.value(child(returned, 'argument'))
      : { ...undefinedAt(spanOf(block.node)), implicit: isExhaustive ? 'unmatched' : true },
  );
  const has = (type: t.Node['type']): boolean =>
    someNode(block.node, (node) => node !== returned?.node && node.type === type);
  return { body, result, returnsEarly: has('ReturnStatement'), throws: has('ThrowStatement') };
}

function conciseBody(b: Builder, path: NodePath): Pick<js.Code, 'body' | 'result' | 'concise'> {
  const assigns = path.isAssignmentExpression() || path.isUpdateExpression();
  const concise = assigns ? 'assignment' : path.isCallExpression() ? 'call' : undefined;
  return { body: [], result: b.arm(() => b.value(path)), concise };
}

export function functionCode(
  b: Builder,
  path: FunctionPath,
  self = usesThis(path) ? thisParameter(path.node) : undefined,
): js.Code {
  if (path.node.async || path.node.generator)
    throw unsupported(path.node, 'An async function or a generator', 'Make it a plain function.');
  const body = child(path, 'body');
  return {
    params: [
      ...(self ? [self] : []),
      ...children(path, 'params')
        .filter((param) => !param.isIdentifier({ name: 'this' }))
        .map((param) => parameter(b, param)),
    ],
    takesThis: !!self,
    ...(body.isBlockStatement() ? blockBody(b, path) : conciseBody(b, unwrap(body))),
    returnType: returnType(path),
    returnsValue: returnsValue(path.node),
    mentions: b.mentions,
  };
}
