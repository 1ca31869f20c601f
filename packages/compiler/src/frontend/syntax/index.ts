// Translates syntax to the dynamic IR, once for each function. These tables give the rule for each
// kind of node. A node with no rule is refused, if it is ever reached.
import type { NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { bigConstant } from '../../ir/bigints';
import { bool, constant, text } from '../../ir/build';
import type * as js from '../../ir/dynamic';
import type { Const } from '../../ir/nodes';
import { getOrInsert } from '../../maps';
import type { ClassPath } from '../classes';
import { statedDepth } from '../hints';
import { functionName, type FunctionPath } from '../markers';
import { child, children, spanOf } from '../parse';
import { assignment, update } from './assignments';
import { ifStatement, switchStatement } from './branches';
import { Builder, undefinedAt, type Rules } from './builder';
import { call, construction } from './calls';
import { choiceEffect, condition, conditional, logical } from './choices';
import { classOf, constructorCode, thisValue } from './classes';
import { declaration, declarator } from './declarations';
import { functionCode } from './functions';
import { jump, labelled } from './jumps';
import { arrayLiteral, identifier, objectLiteral, template } from './literals';
import { loop } from './loops';
import { member } from './members';
import { binary, unary } from './operators';
import { prototypeOf } from './prototypes';
import { unsupported } from './unsupported';

type Rule<Result, Node = t.Node> = (b: Builder, path: NodePath<Node>) => Result;
type Table<Result> = { [Node in t.Node as Node['type']]?: Rule<Result, Node> };

const literal = (value: Const, node: t.Node): js.Expr => ({ ...value, at: spanOf(node) });

const VALUES: Table<js.Expr> = {
  NumericLiteral: (_, { node }) => literal(constant(node.value, 'any'), node),
  BigIntLiteral: (_, { node }) => literal(bigConstant(BigInt(node.value)), node),
  StringLiteral: (_, { node }) => literal(text(node.value), node),
  BooleanLiteral: (_, { node }) => literal(bool(node.value), node),
  NullLiteral: (_, { node }) => ({ kind: 'nothing', isNull: true, at: spanOf(node) }),
  TemplateLiteral: template,
  Identifier: identifier,
  MemberExpression: member,
  OptionalMemberExpression: member,
  UnaryExpression: unary,
  BinaryExpression: binary,
  LogicalExpression: logical,
  ConditionalExpression: conditional,
  AssignmentExpression: (b, path) => assignment(b, path, true),
  UpdateExpression: (b, path) => update(b, path, true),
  SequenceExpression(b, path) {
    const parts = children(path, 'expressions');
    for (const part of parts.slice(0, -1)) b.effect(part);
    return b.value(parts.at(-1)!);
  },
  CallExpression: call,
  OptionalCallExpression: call,
  NewExpression: construction,
  ArrayExpression: arrayLiteral,
  ObjectExpression: objectLiteral,
  ArrowFunctionExpression: (b, path) => b.closure(path),
  FunctionExpression: (b, path) => b.closure(path),
  ClassExpression: (b, path) => b.closure(path),
  ThisExpression: thisValue,
};

/** The expressions that do less when their value is not used. */
const EFFECTS: Table<void> = {
  AssignmentExpression: (b, path) => void assignment(b, path, false),
  UpdateExpression: (b, path) => void update(b, path, false),
  ConditionalExpression: choiceEffect,
  LogicalExpression: choiceEffect,
  SequenceExpression: (b, path) => children(path, 'expressions').forEach((part) => b.effect(part)),
};

const nothingToRun = (): void => {};

const STATEMENTS: Table<void> = {
  ExpressionStatement: (b, path) => b.effect(child(path, 'expression')),
  VariableDeclaration: declaration,
  BlockStatement: (b, path) => children(path, 'body').forEach((inner) => b.statement(inner)),
  IfStatement: ifStatement,
  SwitchStatement: switchStatement,
  ForStatement: loop,
  ForOfStatement: loop,
  ForInStatement: loop,
  WhileStatement: loop,
  DoWhileStatement: loop,
  LabeledStatement: labelled,
  BreakStatement: jump,
  ContinueStatement: jump,
  ReturnStatement(b, path) {
    const at = spanOf(path.node);
    const value = path.node.argument ? b.value(child(path, 'argument')) : undefinedAt(at);
    b.emit({ kind: 'return', value, at });
  },
  ThrowStatement: (b, { node }) => b.emit({ kind: 'throw', at: spanOf(node) }),
  DebuggerStatement: (b, { node }) => b.emit({ kind: 'debugger', at: spanOf(node) }),
  FunctionDeclaration: nothingToRun,
  ClassDeclaration: nothingToRun,
  EmptyStatement: nothingToRun,
  TSEnumDeclaration: nothingToRun,
  TSTypeAliasDeclaration: nothingToRun,
  TSInterfaceDeclaration: nothingToRun,
  TSDeclareFunction: nothingToRun,
};

const refuse: Rule<never> = (_, { node }) => {
  throw unsupported(node);
};

const dispatch =
  <Result>(table: Table<Result>, otherwise: Rule<Result> = refuse): Rule<Result> =>
  (b, path) =>
    ((table[path.node.type] as Rule<Result> | undefined) ?? otherwise)(b, path);

export const RULES: Rules = {
  value: dispatch(VALUES),
  effect: dispatch(EFFECTS, (b, path) => b.discard(b.value(path))),
  statement: dispatch(STATEMENTS),
  condition,
  functionOf,
};

const functions = new WeakMap<t.Node, js.Func>();
const paths = new WeakMap<js.Func, NodePath>();

export const pathOf = (source: js.Func): NodePath => paths.get(source)!;

export function functionOf(path: FunctionPath | ClassPath): js.Func {
  return getOrInsert(functions, path.node, () => {
    let [code, made, inherited]: [js.Code?, js.Class?, Map<string, js.Property>?] = [];
    const translate = (b: Builder): js.Code =>
      path.isClass() ? constructorCode(b, path) : functionCode(b, path as FunctionPath);
    const source: js.Func = {
      name: functionName(path as FunctionPath),
      at: spanOf(path.node),
      code: () => (code ??= translate(new Builder(RULES))),
      depth: () => statedDepth(path),
      class: path.isClass() ? () => (made ??= classOf(path, RULES)) : undefined,
      inherited: path.isClass()
        ? undefined
        : () => (inherited ??= prototypeOf(path as FunctionPath, RULES)),
    };
    paths.set(source, path);
    return source;
  });
}

/** An expression outside any function. */
export function translateExpression(path: NodePath): js.Arm {
  const b = new Builder(RULES);
  return b.arm(() => b.value(path));
}

/** A variable's declarator outside any function. */
export function translateDeclarator(path: NodePath): js.Stmt[] {
  const b = new Builder(RULES);
  return b.body(() => declarator(b, path));
}
