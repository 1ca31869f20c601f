// The Babel adapter. It compiles the file's source text, and swaps each kernel's node for the result.
import type { ConfigAPI, NodePath, PluginObj, PluginPass } from '@babel/core';
import { parse, parseExpression } from '@babel/parser';
import * as t from '@babel/types';
import {
  checkOptions,
  forEnvironment,
  mappingAt,
  markerWords,
  type KernelOutput,
  type NotedClosure,
  type PluginOptions,
  type WrappedCall,
  type WrappedStatement,
} from '@superstep/compiler';
import { compileFile, needsCompiling, succeeded } from '@superstep/unplugin-kernel';

/** Parses a kernel's expression, with each node located at the user's code that it came from. */
function located(
  { text, mappings }: KernelOutput['expression'],
  like: t.SourceLocation,
): t.Expression {
  const expression = parseExpression(text);
  t.traverseFast(expression, (node) => {
    const { line, column, file = like.filename } = mappingAt(mappings, node.start!);
    const position = { line, column, index: like.start.index };
    node.loc = {
      ...like,
      filename: file,
      start: position,
      end: position,
      identifierName: undefined,
    };
    node.start = node.end = undefined;
  });
  for (const comment of expression.leadingComments ?? [])
    comment.loc = comment.start = comment.end = undefined;
  return expression;
}

/** A function declaration can be used above its line, so its replacement moves to the top. */
function replaceDeclaration(
  path: NodePath<t.FunctionDeclaration>,
  id: t.Identifier,
  value: t.Expression,
): void {
  const { parentPath } = path;
  const statement: NodePath = parentPath.isExportDeclaration() ? parentPath : path;
  const declaration = t.variableDeclaration('const', [
    t.variableDeclarator(t.cloneNode(id), value),
  ]);
  const moved = parentPath.isExportNamedDeclaration()
    ? t.exportNamedDeclaration(declaration)
    : declaration;
  const left = parentPath.isExportDefaultDeclaration()
    ? [t.exportDefaultDeclaration(t.cloneNode(id))]
    : [];
  const list = statement.container as t.Statement[];
  list.splice(list.indexOf(statement.node as t.Statement), 1, ...left);
  const top = list.findIndex((node) => !t.isImportDeclaration(node));
  list.splice(top < 0 ? list.length : top, 0, moved);
}

function statementsOf(text: string): t.Statement[] {
  // A loop's wrapper may name a private field of the class around it.
  const { body } = parse(text, { sourceType: 'module', errorRecovery: true }).program;
  return body.map((statement) => t.removePropertiesDeep(statement));
}

function wrappedLoop(loop: t.Statement, { before, after }: WrappedStatement): t.Statement {
  const [wrapper] = statementsOf(`${before}debugger;${after}`);
  t.traverseFast(wrapper, (node) => {
    if (t.isBlockStatement(node) && t.isDebuggerStatement(node.body[0]) && !node.loc)
      node.body[0] = loop;
  });
  return wrapper;
}

function wrappedCall(
  call: t.CallExpression,
  { before, between, standIn, after }: WrappedCall,
): t.Expression {
  const [wrapper, taken] = statementsOf(`${before}receiver${between}call${after}; ${standIn}`).map(
    (statement) => (statement as t.ExpressionStatement).expression,
  );
  const choice = (wrapper as t.CallExpression).arguments[0] as t.ConditionalExpression;
  const [asking] = (choice.test as t.CallExpression).arguments;
  const callee = call.callee as t.MemberExpression;
  ((t.isAwaitExpression(asking) ? asking.argument : asking) as t.CallExpression).arguments[0] =
    callee.object as t.Expression;
  callee.object = taken;
  choice.alternate = call;
  return wrapper;
}

function wrapLoops(program: NodePath<t.Program>, loops: (WrappedStatement | WrappedCall)[]): void {
  const keyOf = ({ start, end }: Pick<t.Node, 'start' | 'end'>): string => `${start} ${end}`;
  const pending = new Map(loops.map((loop) => [keyOf(loop), loop]));
  const found: [NodePath, WrappedStatement | WrappedCall][] = [];
  const note = (path: NodePath): void => {
    const loop = pending.get(keyOf(path.node));
    if (loop && 'between' in loop === path.isCallExpression() && pending.delete(keyOf(loop)))
      found.push([path, loop]);
  };
  program.traverse({ Statement: note, CallExpression: note });
  if (pending.size > 0)
    throw new Error(
      "Superstep cannot find a loop in the syntax tree. List 'superstep/babel' before other plugins.",
    );
  // From the inside, since a call's wrapper moves its receiver, which may be a call too.
  for (const [{ container, key, node }, loop] of found.reverse()) {
    const wrapper =
      'between' in loop
        ? wrappedCall(node as t.CallExpression, loop)
        : wrappedLoop(node as t.Statement, loop);
    Reflect.set(container as object, key!, wrapper);
  }
}

function noteClosures(program: NodePath<t.Program>, closures: NotedClosure[]): void {
  const found: [NodePath, NotedClosure][] = [];
  program.traverse({
    Function(path) {
      const closure = closures.find(
        ({ start, end }) => start === path.node.start && end === path.node.end,
      );
      if (closure) found.push([path, closure]);
    },
  });
  for (const [{ container, key, node }, { before, after }] of found) {
    const { expression } = statementsOf(`${before}closure${after}`)[0] as t.ExpressionStatement;
    let innermost = expression as t.CallExpression;
    while (t.isCallExpression(innermost.arguments[0])) [innermost] = innermost.arguments;
    innermost.arguments[0] = node as t.Expression;
    Reflect.set(container as object, key!, expression);
  }
}

function transform(
  program: NodePath<t.Program>,
  { file, filename }: PluginPass,
  options: PluginOptions,
): void {
  if (!needsCompiling(file.code, filename ?? '', options)) return;
  const commonJs = program.node.sourceType === 'script';
  const { kernels, loops, blocks, closures, prologue, epilogue } = succeeded(
    compileFile(file.code, filename ?? 'input.ts', { ...options, commonJs }),
  );
  if (!prologue) return;
  noteClosures(program, closures);
  wrapLoops(program, loops);
  t.traverseFast(program.node, (node) => {
    for (const { statements } of blocks.filter(({ start }) => start === node.start))
      if (t.isClassBody(node)) node.body.unshift(t.staticBlock(statementsOf(statements)));
  });

  const pending = new Map(kernels.map((kernel) => [kernel.start, kernel]));
  const found: [NodePath<t.Function>, KernelOutput][] = [];
  program.traverse({
    Function(path) {
      const kernel = pending.get(path.node.start!);
      if (kernel && kernel.end === path.node.end && pending.delete(kernel.start))
        found.push([path, kernel]);
    },
  });
  for (const { name } of pending.values()) {
    throw new Error(
      `Superstep cannot find the kernel ${name} in the syntax tree. List 'superstep/babel' before other plugins.`,
    );
  }
  for (const [path, kernel] of found) {
    const value = located(kernel.expression, path.node.loc!);
    if (path.isFunctionDeclaration() && path.node.id) replaceDeclaration(path, path.node.id, value);
    else Reflect.set(path.container as object, path.key!, value);
  }
  // A second build of the output must find no marker.
  t.traverseFast(program.node, (node) => {
    for (const key of t.COMMENT_KEYS)
      node[key] = node[key]?.filter((comment) => !markerWords(comment));
  });
  program.node.body.unshift(...statementsOf(prologue));
  program.node.body.push(...statementsOf(epilogue));
  // The TypeScript preset deletes an import whose uses the scope does not know.
  program.scope.crawl();
}

/** Compiles `@kernel` functions, and offloads loops. Name it `'superstep/babel'` in a Babel configuration. */
export default function superstep(api: ConfigAPI, given: PluginOptions = {}): PluginObj {
  api.assertVersion(7);
  const options = forEnvironment(checkOptions(given, 'the Babel configuration'), {
    production: api.env('production'),
    browser: api.caller((caller) => (caller as { target?: string } | undefined)?.target === 'web'),
  });
  return {
    name: 'superstep',
    // Later visitors would see coverage counters, and no types.
    visitor: { Program: { enter: (program, state) => transform(program, state, options) } },
  };
}
