// What crosses the border of a run of loops, besides the variables that are declared around it: `this`, undeclared
// variables, the function that a variable holds, what is pushed, and what is returned. Each gets a name with no binding.
import type { Binding, NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { constant } from '../../ir/build';
import type * as js from '../../ir/dynamic';
import { PUSHED } from '../../ir/host';
import type { Label, Span } from '../../ir/nodes';
import { getOrInsert } from '../../maps';
import { nameOf } from '../imports';
import { child, children, someNode, spanOf, unwrap } from '../parse';
import type { Builder } from '../syntax/builder';
import type { CallNames } from './call-loop';
import { candidatesFor, type Candidate } from './callees';

/** A variable that holds one of some functions. `choice` is the position of that, or -1. */
export interface Held<Name = js.Name> {
  variable: string;
  candidates: Candidate[];
  choice: Name;
}

/** The code of a returned value, as pieces of text and the names between them. */
export type Returned<Name = js.Name> = (string | Name)[];

const whole = (value: number, at: Span): js.Expr => ({ ...constant(value, 'any'), at });

export class Border {
  readonly names = new Map<string, js.Name>();
  readonly globals = new Set<js.Name>();
  readonly held = new Map<Binding, Held>();
  readonly returns: Returned[] = [];
  /** Counts the `returns` from 1. It stays 0 if none is reached. */
  returned?: js.Name;
  /** Set if the region is a call of an array's method. */
  call?: CallNames;
  private readonly exit: Label = { name: 'returned' };

  constructor(
    private readonly statements: NodePath[],
    private readonly at: Span,
    readonly skipped: ReadonlySet<t.Node>,
    private readonly isMarked: boolean,
  ) {}

  /** Whether the notes on closures give the value of a variable. */
  hands(binding: Binding): boolean {
    return [...this.held.values()].some(({ candidates }) =>
      candidates.some(({ hidden }) => hidden?.includes(binding)),
    );
  }

  name(name: string, reassigned: boolean): js.Name {
    const declaration = reassigned ? 'other' : 'const';
    return getOrInsert(this.names, name, () => ({ name, declaration, reassigned, at: this.at }));
  }

  /** `this`, or a private field of it: only its class can read that, so the code at the loops hands it on. */
  receiver(name: string, { node }: NodePath): js.Expr {
    return { kind: 'name', name: this.name(name, false), at: spanOf(node) };
  }

  global({ node }: NodePath<t.Identifier>): js.Expr {
    const name = this.name(node.name, true);
    this.globals.add(name);
    return { kind: 'name', name, at: spanOf(node) };
  }

  /** Undefined unless it calls a variable whose functions are known. */
  heldCall(b: Builder, path: NodePath<t.CallExpression>): js.Expr | undefined {
    const operands = children(path, 'arguments');
    if (operands.some((one) => one.isSpreadElement())) return undefined;
    return this.callHeld(
      b,
      unwrap(child(path, 'callee')),
      () => b.values(operands),
      spanOf(path.node),
    );
  }

  callHeld(b: Builder, callee: NodePath, operands: () => js.Expr[], at: Span): js.Expr | undefined {
    const binding = callee.isIdentifier() && callee.scope.getBinding(callee.node.name);
    if (!binding) return undefined;
    if (!this.held.has(binding)) {
      const variable = binding.identifier.name;
      const all = candidatesFor(binding, this.statements, this.isMarked);
      const candidates = all.filter((one) => !this.skipped.has(one.path.node));
      if (candidates.length === 0) return undefined;
      this.held.set(binding, {
        variable,
        candidates,
        choice: this.name(`which ${variable}`, false),
      });
    }
    const { candidates, choice } = this.held.get(binding)!;
    const args = operands().map((arg) => b.pin(arg));
    const from = (position: number): js.Expr => {
      const { path: made, arity } = candidates[position];
      const call = (): js.Expr =>
        b.define({
          kind: 'call',
          callee: b.value(made),
          args: args.slice(0, arity),
          tail: false,
          at,
        });
      if (position === candidates.length - 1) return call();
      const left: js.Expr = { kind: 'name', name: choice, at };
      const test: js.Expr = {
        kind: 'equal',
        left,
        right: whole(position, at),
        strict: true,
        negated: false,
        at,
      };
      return b.define({
        kind: 'choose',
        test,
        then: b.arm(call),
        otherwise: b.arm(() => from(position + 1)),
        at,
      });
    };
    return from(0);
  }

  isFromOutside(path: NodePath): boolean {
    if (path.isMemberExpression({ computed: false }))
      return this.isFromOutside(unwrap(child(path, 'object')));
    const binding = path.isIdentifier() && path.scope.getBinding(path.node.name);
    return binding
      ? !this.statements.some((loop) => binding.path.isDescendant(loop))
      : path.isThisExpression();
  }

  /** Whether it is a statement of an outermost loop's own body, with no `continue` before it. */
  isInEachIteration(path: NodePath): boolean {
    const statement = path.findParent((outer) => outer.isStatement())!;
    const around = statement.findParent((outer) => !outer.isBlockStatement())!;
    const before = statement.inList ? statement.getAllPrevSiblings() : [];
    return (
      around.isLoop() &&
      this.statements.some((loop) => loop === around || loop === around.parentPath) &&
      !before.some(({ node }) => someNode(node, ({ type }) => type === 'ContinueStatement'))
    );
  }

  /** Whether it is a `push` to an array from outside, which it then translates. */
  push(b: Builder, path: NodePath<t.CallExpression>): boolean {
    const callee = unwrap(child(path, 'callee'));
    if (!callee.isMemberExpression({ computed: false }) || nameOf(callee.node.property) !== 'push')
      return false;
    const [array, operands] = [unwrap(child(callee, 'object')), children(path, 'arguments')];
    if (!this.isFromOutside(array) || operands.some((one) => one.isSpreadElement())) return false;
    const at = spanOf(path.node);
    const [owner, ...values] = b.values([array, ...operands]);
    const object: js.Expr = { kind: 'member', object: owner, name: PUSHED, at };
    for (const value of values)
      b.emit({
        kind: 'assign',
        target: { kind: 'index', object, index: whole(0, at), at },
        value,
        at,
      });
    return true;
  }

  private set(name: js.Name, value: js.Expr): js.Stmt {
    return { kind: 'assign', target: { kind: 'name', name, at: value.at }, value, at: value.at };
  }

  /** The code at the loops builds the arrays and objects that the value is made of. */
  private piecesOf(b: Builder, wrapped: NodePath): Returned {
    const path = unwrap(wrapped);
    if (path.isNullLiteral()) return ['null'];
    if (path.isIdentifier({ name: 'undefined' }) && !path.scope.getBinding('undefined'))
      return ['void 0'];
    if (
      path.isArrayExpression() &&
      path.node.elements.every((one) => one && one.type !== 'SpreadElement')
    )
      return [
        '[',
        ...children(path, 'elements').flatMap((one) => [...this.piecesOf(b, one), ', ']),
        ']',
      ];
    const keyOf = (one: t.Node): string | undefined =>
      one.type === 'ObjectProperty' && !one.computed && nameOf(one.key) !== '__proto__'
        ? nameOf(one.key)
        : undefined;
    if (path.isObjectExpression() && path.node.properties.every(keyOf)) {
      const members = children(path, 'properties').flatMap((one) => [
        `${JSON.stringify(keyOf(one.node))}: `,
        ...this.piecesOf(b, child(one, 'value')),
        ', ',
      ]);
      return ['{', ...members, '}'];
    }
    const value = b.value(path);
    const name = this.name(`return value ${this.names.size}`, true);
    b.emit(this.set(name, value));
    return [name];
  }

  return(b: Builder, path: NodePath<t.ReturnStatement>): void {
    const at = spanOf(path.node);
    this.returned ??= this.name('return statement', true);
    this.returns.push(path.node.argument ? this.piecesOf(b, child(path, 'argument')) : []);
    b.emit(this.set(this.returned, whole(this.returns.length, at)));
    b.emit({ kind: 'jump', label: this.exit, at });
  }

  /** The whole body, for the translated loops. */
  around(body: js.Stmt[]): js.Stmt[] {
    const { returned, returns, exit: label, at } = this;
    if (!returned) return body;
    const results = [returned, ...returns.flat().filter((piece) => typeof piece !== 'string')];
    return [
      ...results.map((name) => this.set(name, whole(0, at))),
      { kind: 'block', label, body, at },
    ];
  }
}
