// Turns the code that the compiler prints from Babel's tree into SWC's. SWC has resolved the module's
// names by now, so each scope here gets a syntax context of its own.
import type * as t from '@babel/types';
import { double, type Item, type Tagged } from './cbor';
import { call, toUtf8 } from './host';
import {
  DECLARATION,
  EXPRESSION as E,
  LITERAL,
  MODULE,
  STATEMENT as S,
  tag,
  type Span,
} from './tree';

const numbered = (words: string): Record<string, number> =>
  Object.fromEntries(words.split(' ').map((word, i) => [word, i + 1]));

const BINARY = numbered(
  '== != === !== < <= > >= << >> >>> + - * / % | ^ & || && in instanceof ** ??',
);
const ASSIGNMENT = numbered('= += -= *= /= %= <<= >>= >>>= |= ^= &= **= &&= ||= ??=');
const UNARY = numbered('- + ! ~ typeof void delete');
const UPDATE = numbered('++ --');
const KINDS = numbered('var let const');

export const freshContext = (): number => call('applyMark', call('freshMark', 0));

export interface Surroundings {
  /** The syntax context of a name that the code does not declare. */
  contextOf(name: string): number;
  spanAt(offset: number): Span;
  bodiesHaveContexts: boolean;
  /** What a `debugger` statement stands for. */
  original?: Tagged;
  /** What some names stand for. */
  parts?: Map<string, Tagged>;
}

const unknown = (node: t.Node): never => {
  throw new Error(`the SWC plugin cannot write a ${node.type}`);
};

function declaredBy(node: t.Node | null | undefined): string[] {
  switch (node?.type) {
    case 'Identifier':
      return [node.name];
    case 'FunctionDeclaration':
      return [node.id!.name];
    case 'VariableDeclaration':
      // A `var` outlives its block, so it has the context of the names that the prologue declares.
      return node.kind === 'var' ? [] : node.declarations.flatMap(({ id }) => declaredBy(id));
    case 'AssignmentPattern':
      return declaredBy(node.left);
    case 'ArrayPattern':
      return node.elements.flatMap(declaredBy);
    case 'ObjectPattern':
      return node.properties.flatMap((property) =>
        declaredBy((property as t.ObjectProperty).value),
      );
    default:
      return [];
  }
}

/** In two's complement, least significant first. */
function bytesOf(value: bigint): Uint8Array {
  const bytes = [];
  for (let rest = value; bytes.length === 0 || rest > 0n || bytes.at(-1)! > 127; rest >>= 8n)
    bytes.push(Number(rest & 255n));
  return Uint8Array.from(bytes);
}

export class Converter {
  private readonly scopes: { names: Set<string>; context: number }[] = [];
  private span: Span;

  constructor(private readonly around: Surroundings) {
    this.span = around.spanAt(0);
  }

  private scoped(
    declarations: (t.Node | null | undefined)[],
    convert: (context: number) => Item,
  ): Item {
    const context = freshContext();
    this.scopes.push({ names: new Set(declarations.flatMap(declaredBy)), context });
    const item = convert(context);
    this.scopes.pop();
    return item;
  }

  identifier(name: string): Item {
    const context = this.scopes.findLast(({ names }) => names.has(name))?.context;
    return [this.span, context ?? this.around.contextOf(name), name, false];
  }

  private string = (text: string): Item => [this.span, toUtf8(text), []];
  private label = (node?: t.Identifier | null): Item[] =>
    node ? [[this.span, 0, node.name, false]] : [];
  private optional = (node?: t.Node | null): Item[] => (node ? [this.expression(node)] : []);
  private list = (nodes: t.Node[]): Item[] =>
    nodes.map((node) =>
      node.type === 'SpreadElement'
        ? [[this.span], this.expression(node.argument)]
        : [[], this.expression(node)],
    );

  private key({ key, computed }: t.ObjectProperty): Item {
    if (computed || key.type !== 'Identifier') return tag(4, [this.span, this.expression(key)]);
    return tag(1, [this.span, key.name]);
  }

  private pattern = (node: t.Node): Item => {
    if (node.type === 'Identifier') return tag(1, [this.identifier(node.name), []]);
    if (node.type === 'ArrayPattern')
      return tag(2, [
        this.span,
        node.elements.map((one) => (one ? [this.pattern(one)] : [])),
        false,
        [],
      ]);
    if (node.type === 'AssignmentPattern')
      return tag(5, [this.span, this.pattern(node.left), this.expression(node.right)]);
    if (node.type !== 'ObjectPattern') return unknown(node);
    const properties = (node.properties as t.ObjectProperty[]).map((one) =>
      tag(1, [this.key(one), this.pattern(one.value)]),
    );
    return tag(4, [this.span, properties, false, []]);
  };

  private member({
    object,
    property,
    computed,
  }: t.MemberExpression | t.OptionalMemberExpression): Item {
    const { span } = this;
    const name = computed
      ? tag(3, [span, this.expression(property)])
      : property.type === 'PrivateName'
        ? tag(2, [span, property.id.name])
        : tag(1, [span, (property as t.Identifier).name]);
    return [span, this.expression(object), name];
  }

  /** SWC's releases differ on functions, and none of these needs to be more than an arrow. */
  private arrow({
    params,
    body,
    async,
  }: t.ArrowFunctionExpression | t.FunctionDeclaration): Tagged {
    const { span, around } = this;
    const statements = body.type === 'BlockStatement' ? body.body : undefined;
    const fields = this.scoped([...params, ...(statements ?? [])], (context) => {
      const own = around.bodiesHaveContexts ? [context] : [];
      const inside = statements
        ? tag(1, [span, ...own, statements.map(this.statement)])
        : tag(2, this.expression(body));
      return [
        span,
        around.bodiesHaveContexts ? 0 : context,
        params.map(this.pattern),
        inside,
        async,
        false,
        [],
        [],
      ];
    });
    return tag(E.arrow, fields);
  }

  expression = (node: t.Node): Tagged => {
    const { span, expression } = this;
    switch (node.type) {
      case 'Identifier':
        return this.around.parts?.get(node.name) ?? tag(E.identifier, this.identifier(node.name));
      case 'ThisExpression':
        return tag(E.this, span);
      case 'AwaitExpression':
        return tag(E.await, [span, expression(node.argument)]);
      case 'NumericLiteral':
        return tag(E.literal, tag(LITERAL.number, [span, double(node.value), []]));
      case 'StringLiteral':
        return tag(E.literal, tag(LITERAL.string, this.string(node.value)));
      case 'BooleanLiteral':
        return tag(E.literal, tag(LITERAL.boolean, [span, node.value]));
      case 'NullLiteral':
        return tag(E.literal, tag(LITERAL.null, span));
      case 'BigIntLiteral':
        return tag(E.literal, tag(LITERAL.bigint, [span, bytesOf(BigInt(node.value)), []]));
      case 'BinaryExpression':
      case 'LogicalExpression':
        return tag(E.binary, [
          span,
          BINARY[node.operator],
          expression(node.left),
          expression(node.right),
        ]);
      case 'UnaryExpression':
        return tag(E.unary, [span, UNARY[node.operator], expression(node.argument)]);
      case 'UpdateExpression':
        return tag(E.update, [span, UPDATE[node.operator], node.prefix, expression(node.argument)]);
      case 'AssignmentExpression': {
        const { left } = node;
        const target =
          left.type === 'MemberExpression'
            ? tag(2, this.member(left))
            : left.type === 'Identifier'
              ? this.pattern(left)
              : unknown(left);
        return tag(E.assign, [
          span,
          ASSIGNMENT[node.operator],
          tag(1, target),
          expression(node.right),
        ]);
      }
      case 'MemberExpression':
        return tag(E.member, this.member(node));
      case 'OptionalMemberExpression':
        return tag(E.chain, [span, node.optional, tag(1, this.member(node))]);
      case 'ConditionalExpression':
        return tag(E.conditional, [
          span,
          expression(node.test),
          expression(node.consequent),
          expression(node.alternate),
        ]);
      case 'CallExpression':
        return tag(E.call, [
          span,
          0,
          tag(3, expression(node.callee)),
          this.list(node.arguments),
          [],
        ]);
      case 'NewExpression':
        return tag(E.new, [span, 0, expression(node.callee), [this.list(node.arguments)], []]);
      case 'SequenceExpression':
        return tag(E.sequence, [span, node.expressions.map(expression)]);
      case 'ArrayExpression':
        return tag(E.array, [span, this.list(node.elements as t.Node[]).map((one) => [one])]);
      case 'ObjectExpression':
        return tag(E.object, [
          span,
          (node.properties as t.ObjectProperty[]).map((one) =>
            tag(2, tag(2, [this.key(one), expression(one.value)])),
          ),
        ]);
      case 'ArrowFunctionExpression':
        return this.arrow(node);
      default:
        return unknown(node);
    }
  };

  /** The declaration `const name = value`. */
  constant(name: Item, value: Item): Tagged {
    return tag(DECLARATION.variable, [
      this.span,
      0,
      KINDS.const,
      false,
      [[this.span, tag(1, [name, []]), [value], false]],
    ]);
  }

  private variables({ kind, declarations }: t.VariableDeclaration): Item {
    const { span } = this;
    return [
      span,
      0,
      KINDS[kind],
      false,
      declarations.map(({ id, init }) => [span, this.pattern(id), this.optional(init), false]),
    ];
  }

  statement = (node: t.Statement): Tagged => {
    const span = (this.span = this.around.spanAt(node.start!));
    const { expression, statement, optional } = this;
    switch (node.type) {
      case 'ExpressionStatement':
        return tag(S.expression, [span, expression(node.expression)]);
      case 'VariableDeclaration':
        return tag(S.declaration, tag(DECLARATION.variable, this.variables(node)));
      case 'FunctionDeclaration':
        return tag(S.declaration, this.constant(this.identifier(node.id!.name), this.arrow(node)));
      case 'BlockStatement':
        return tag(
          S.block,
          this.scoped(node.body, (context) => [span, context, node.body.map(statement)]),
        );
      case 'IfStatement':
        return tag(S.if, [
          span,
          expression(node.test),
          statement(node.consequent),
          node.alternate ? [statement(node.alternate)] : [],
        ]);
      case 'ForStatement': {
        const { init, test, update, body } = node;
        const start = (): Item[] =>
          init?.type === 'VariableDeclaration'
            ? [tag(1, this.variables(init))]
            : optional(init).map((one) => tag(2, one));
        return tag(
          S.for,
          this.scoped([init], () => [
            span,
            start(),
            optional(test),
            optional(update),
            statement(body),
          ]),
        );
      }
      case 'WhileStatement':
        return tag(S.while, [span, expression(node.test), statement(node.body)]);
      case 'LabeledStatement':
        return tag(S.labelled, [span, ...this.label(node.label), statement(node.body)]);
      case 'BreakStatement':
        return tag(S.break, [span, this.label(node.label)]);
      case 'ContinueStatement':
        return tag(S.continue, [span, this.label(node.label)]);
      case 'ReturnStatement':
        return tag(S.return, [span, optional(node.argument)]);
      case 'DebuggerStatement':
        return this.around.original ?? tag(S.debugger, span);
      case 'TryStatement':
        return tag(S.try, [
          span,
          statement(node.block).value,
          node.handler ? [[span, [], statement(node.handler.body).value]] : [],
          node.finalizer ? [statement(node.finalizer).value] : [],
        ]);
      case 'EmptyStatement':
        return tag(S.empty, span);
      default:
        return unknown(node);
    }
  };

  import({ specifiers, source }: t.ImportDeclaration): Tagged {
    const { span } = this;
    const names = (specifiers as t.ImportSpecifier[]).map(({ local, imported }) =>
      tag(1, [
        span,
        this.identifier(local.name),
        [tag(1, this.label(imported as t.Identifier)[0])],
        false,
      ]),
    );
    return tag(MODULE.import, [span, names, this.string(source.value), false, [], 1]);
  }
}
