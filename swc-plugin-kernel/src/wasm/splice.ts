// Puts compiled kernels into SWC's tree, as the Babel adapter does into Babel's.
import { parse } from '@babel/parser';
import type { Scope } from '@babel/traverse';
import type * as t from '@babel/types';
import {
  mappingAt,
  type Analysed,
  type ClassBlock,
  type CompileResult,
  type KernelOutput,
  type NotedClosure,
  type WrappedCall,
  type WrappedStatement,
} from '@superstep/compiler';
import { Tagged, type Item } from './cbor';
import { Converter, freshContext, type Surroundings } from './convert';
import type { SourceFile } from './file';
import { call } from './host';
import { parsePrinted } from './parse';
import {
  bodiesHaveContexts,
  checkShapes,
  CLASS_MEMBER,
  DECLARATION,
  EXPRESSION,
  fieldsOf,
  is,
  isArrow,
  isSpan,
  ITEM,
  LITERAL,
  MODULE,
  partsOfFunction,
  PROGRAM,
  STATEMENT,
  tag,
  UnknownTree,
  walk,
  type Span,
} from './tree';

const NOWHERE: Span = [0, 0];
const LOOPS = [
  STATEMENT.labelled,
  STATEMENT.while,
  STATEMENT.doWhile,
  STATEMENT.for,
  STATEMENT.forOf,
];

/** The statement that a module's item is, if it is one. */
const statementIn = (item: Item): Item =>
  is(item, ITEM.statement) && item.value instanceof Tagged ? item.value : item;
const moduleDeclarationIn = (item: Item): Tagged | undefined =>
  is(item, ITEM.declaration) && item.value instanceof Tagged ? item.value : undefined;

/** The declaration that an item of a list of statements is or exports. */
function declarationIn(item: Item): Item | undefined {
  const [statement, outer] = [statementIn(item), moduleDeclarationIn(item)];
  if (is(statement, STATEMENT.declaration)) return statement.value;
  return is(outer, MODULE.export) || is(outer, MODULE.defaultDeclaration)
    ? fieldsOf(outer)[1]
    : undefined;
}

function isDirective(item: Item): boolean {
  const statement = statementIn(item);
  const value = is(statement, STATEMENT.expression) && fieldsOf(statement)[1];
  return is(value, EXPRESSION.literal) && is(value.value, LITERAL.string);
}

/** Where a statement must go to run before all the others. */
function topOf(list: Item[], skipsImports: boolean): number {
  const top = list.findIndex(
    (item) => !isDirective(item) && !(skipsImports && is(moduleDeclarationIn(item), MODULE.import)),
  );
  return top < 0 ? list.length : top;
}

/** The Function of a function's declaration or expression. */
const functionIn = (item: Item | undefined, variant: number): ReturnType<typeof partsOfFunction> =>
  is(item, variant) && Array.isArray(item.value) ? partsOfFunction(item.value.at(-1)) : undefined;

/** The fields of the member that a call calls, if it is such a call. */
function memberCalledBy(item: Tagged): Item[] | undefined {
  const callee = item.tag === EXPRESSION.call && Array.isArray(item.value) && item.value[2];
  return callee instanceof Tagged && is(callee.value, EXPRESSION.member)
    ? fieldsOf(callee.value)
    : undefined;
}

/** A wrapper may name a private field of the class around it. */
const statementsOf = (text: string): t.Statement[] =>
  parse(text, { sourceType: 'module', errorRecovery: true }).program.body;

export class Splicer {
  /** The syntax contexts of the module's identifiers, by position and name. */
  private readonly contexts = new Map<string, number>();
  /** Those of the names that Babel's scopes do not know: enums, and what the prologue declares. */
  private readonly topLevel = new Map<string, number>();
  /** By the position of their end: function expressions, and the lists that hold declarations. */
  private readonly expressions = new Map<string, Tagged>();
  private readonly declarations = new Map<number, { list: Item[]; item: Item }>();
  /** By the position of their start. */
  private readonly loops = new Map<number, Tagged>();
  /** By their span. */
  private readonly calls = new Map<string, Tagged>();
  private readonly bodiesHaveContexts: boolean;

  constructor(
    private readonly program: Tagged,
    private readonly file: SourceFile,
    private readonly unresolved: number,
  ) {
    this.bodiesHaveContexts = bodiesHaveContexts(program);
    walk(program, (node) => this.note(node));
    for (const item of this.items) {
      if (is(item, ITEM.statement) || program.tag === PROGRAM.script)
        checkShapes(statementIn(item), 'S');
      const declaration = declarationIn(item);
      if (!is(declaration, DECLARATION.variable)) continue;
      for (const [, pattern] of fieldsOf(declaration)[4] as Item[][]) {
        const [, context, name] = is(pattern, 1) ? (fieldsOf(pattern)[0] as Item[]) : [];
        if (name) this.topLevel.set(name as string, context as number);
      }
    }
  }

  private get items(): Item[] {
    return fieldsOf(this.program)[1] as Item[];
  }

  private note(node: Item[] | Tagged): void {
    if (node instanceof Tagged) {
      const [span] = LOOPS.includes(node.tag) && Array.isArray(node.value) ? node.value : [];
      if (isSpan(span) && !this.loops.has(span[0])) this.loops.set(span[0], node);
      if (memberCalledBy(node)) this.calls.set(String(fieldsOf(node)[0]), node);
      const end = functionIn(node, EXPRESSION.function)?.span[1];
      if (end) this.expressions.set(String(end), node);
      else if (isArrow(node)) this.expressions.set(String(fieldsOf(node)[0]), node);
    } else if (node.length === 4 && typeof node[2] === 'string' && isSpan(node[0])) {
      this.contexts.set(`${node[0][0]} ${node[2]}`, node[1] as number);
    } else if (node[0] instanceof Tagged) {
      for (const item of node) {
        const end = functionIn(declarationIn(item), DECLARATION.function)?.span[1];
        if (end) this.declarations.set(end, { list: node, item });
      }
    }
  }

  private converter(
    scope: Scope,
    spanAt: (offset: number) => Span,
    holes?: Pick<Surroundings, 'original' | 'parts'>,
  ): Converter {
    const contextOf = (name: string): number => {
      const start = scope.getBinding(name)?.identifier.start;
      const declared =
        typeof start === 'number'
          ? this.contexts.get(`${this.file.positionOf(start)} ${name}`)
          : undefined;
      return declared ?? this.topLevel.get(name) ?? this.unresolved;
    };
    return new Converter({
      contextOf,
      spanAt,
      bodiesHaveContexts: this.bodiesHaveContexts,
      ...holes,
    });
  }

  private replace(
    { name, start, end, expression: { text, mappings } }: KernelOutput,
    scope: Scope,
  ): void {
    const [first, last] = [this.file.positionOf(start), this.file.positionOf(end)];
    const converter = this.converter(scope, (offset) => {
      // SWC's source maps name one file, so code from another is placed at the kernel.
      const { file, line, column } = mappingAt(mappings, offset);
      return file ? [first, first] : this.file.spanAt(line, column);
    });
    const value = converter.expression(parsePrinted(text));
    const position = call('freshPosition');
    call('markPure', position);
    fieldsOf(value)[0] = [position, position];

    const expression =
      this.expressions.get(`${first},${last}`) ?? this.expressions.get(String(last));
    const { list, item } = this.declarations.get(last) ?? {};
    if (expression) return void Object.assign(expression, value);
    if (!list || !item)
      throw new UnknownTree(
        `the kernel ${name} is not in it; list 'superstep/swc' before other plugins`,
      );
    const declaration = declarationIn(item) as Tagged;
    for (const statement of functionIn(declaration, DECLARATION.function)!.body!.at(-1) as Item[])
      checkShapes(statement, 'S');
    this.replaceDeclaration(list, item, declaration, value, converter);
  }

  /** A function declaration can be used above its line, so its replacement moves to the top. */
  private replaceDeclaration(
    list: Item[],
    item: Item,
    declaration: Tagged,
    value: Tagged,
    converter: Converter,
  ): void {
    const [own] = fieldsOf(declaration);
    const index = list.indexOf(item);
    if (!is(moduleDeclarationIn(item), MODULE.defaultDeclaration)) {
      Object.assign(declaration, converter.constant(own, value));
      list.splice(index, 1);
      list.splice(topOf(list, true), 0, item);
      return;
    }
    const [id] = own as Item[];
    list[index] = tag(
      ITEM.declaration,
      tag(MODULE.defaultExpression, [NOWHERE, id ? tag(EXPRESSION.identifier, id) : value]),
    );
    if (id)
      list.splice(
        topOf(list, true),
        0,
        tag(ITEM.statement, tag(STATEMENT.declaration, converter.constant(id, value))),
      );
  }

  private wrap({ start, before, after }: WrappedStatement, scope: Scope): void {
    const position = this.file.positionOf(start);
    const loop = this.loops.get(position);
    if (!loop)
      throw new UnknownTree("a loop is not in it; list 'superstep/swc' before other plugins");
    checkShapes(loop, 'S');
    const [wrapper] = statementsOf(`${before}debugger;${after}`);
    Object.assign(
      loop,
      this.converter(scope, () => NOWHERE, { original: tag(loop.tag, loop.value) }).statement(
        wrapper,
      ),
    );
  }

  private wrapCall(
    { start, end, before, between, standIn, after }: WrappedCall,
    scope: Scope,
  ): void {
    const found = this.calls.get(`${this.file.positionOf(start)},${this.file.positionOf(end)}`);
    if (!found)
      throw new UnknownTree("a call is not in it; list 'superstep/swc' before other plugins");
    checkShapes(found, 'E');
    const member = memberCalledBy(found)!;
    // No name of the source starts as the loop's own does.
    const [receiver, original] = ['receiver', 'call'].map(
      (part) => `${standIn.split('.')[0]}_${part}`,
    );
    const parts = new Map([
      [receiver, member[1] as Tagged],
      [original, tag(found.tag, found.value)],
    ]);
    const converter = this.converter(scope, () => NOWHERE, { parts });
    const [wrapper, taken] = statementsOf(
      `${before}${receiver}${between}${original}${after}; ${standIn}`,
    ).map((statement) => converter.expression((statement as t.ExpressionStatement).expression));
    member[1] = taken;
    Object.assign(found, wrapper);
  }

  private noteClosure({ start, end, before, after }: NotedClosure, scope: Scope): void {
    const [first, last] = [this.file.positionOf(start), this.file.positionOf(end)];
    const found = this.expressions.get(`${first},${last}`) ?? this.expressions.get(String(last));
    if (!found)
      throw new UnknownTree("a function is not in it; list 'superstep/swc' before other plugins");
    checkShapes(found, 'E');
    const original = `${before.split('.')[0]}_closure`;
    const parts = new Map([[original, tag(found.tag, found.value)]]);
    const [wrapper] = statementsOf(`${before}${original}${after}`) as t.ExpressionStatement[];
    Object.assign(
      found,
      this.converter(scope, () => NOWHERE, { parts }).expression(wrapper.expression),
    );
  }

  private addBlock({ member, statements }: ClassBlock, scope: Scope): void {
    const { privateMethod, privateField, staticBlock } = CLASS_MEMBER;
    const position = this.file.positionOf(member);
    const isMember = (item: Item): boolean => {
      const fields = (is(item, privateMethod) || is(item, privateField)) && item.value;
      return Array.isArray(fields) && isSpan(fields[0]) && fields[0][0] === position;
    };
    let members: Item[] | undefined;
    walk(this.program, (node) => {
      if (Array.isArray(node) && node.some(isMember)) members ??= node;
    });
    if (!members)
      throw new UnknownTree("a class is not in it; list 'superstep/swc' before other plugins");
    const block = this.converter(scope, () => NOWHERE).statement(
      statementsOf(`{${statements}}`)[0],
    );
    members.unshift(tag(staticBlock, [NOWHERE, block.value]));
  }

  apply(
    { kernels, loops, blocks, closures, prologue, epilogue }: CompileResult,
    analysed: Analysed,
  ): void {
    const [before, after] = [prologue, epilogue].map(
      (text) => parse(text, { sourceType: 'module' }).program.body,
    );
    const context = freshContext();
    for (const name of prologue.match(/\b__\w+/g)!) this.topLevel.set(name, context);
    const statements = analysed.loops?.offloaded.flatMap(({ define, region }) =>
      define === 'defineCall' ? region.statements[0] : region.statements,
    );
    loops.forEach((loop, i) => {
      for (const name of loop.before.match(/\b__loop\w+/g)!) this.topLevel.set(name, context);
      const { scope } = statements![i].parentPath!;
      if ('between' in loop) this.wrapCall(loop, scope);
      else this.wrap(loop, scope);
    });
    for (const block of blocks) this.addBlock(block, analysed.module!.program.scope);
    const called = (analysed.loops?.offloaded ?? [])
      .flatMap(({ region }) => region.crossings.held)
      .flatMap(({ candidates }) => candidates);
    for (const closure of closures) {
      const { path } = called.find((one) => one.hidden && one.path.node.start === closure.start)!;
      this.noteClosure(closure, path.scope.parent);
    }
    kernels.forEach((kernel, i) =>
      this.replace(kernel, analysed.kernels[i].marked.path.parentPath.scope),
    );

    const { program, items } = this;
    if (program.tag === PROGRAM.script && before[0].type === 'ImportDeclaration') {
      program.tag = PROGRAM.module;
      items.forEach((statement, i) => (items[i] = tag(ITEM.statement, statement)));
    }
    const converter = this.converter(analysed.module!.program.scope, () => NOWHERE);
    const itemOf = (node: t.Statement): Item => {
      if (node.type === 'ImportDeclaration') return tag(ITEM.declaration, converter.import(node));
      const statement = converter.statement(node);
      return program.tag === PROGRAM.module ? tag(ITEM.statement, statement) : statement;
    };
    items.splice(topOf(items, false), 0, ...before.map(itemOf));
    items.push(...after.map(itemOf));
  }
}
