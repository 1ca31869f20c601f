// Calls a method or an accessor of an object from outside. Those that it may be are compiled in, and a member that
// only the host has says which of them the object has, or -1.
//
//   out[i] = img.at(i)      =>      if lt(img.[method at], 0) { fail }
//                                   out[i] = img.data[i]
import type { NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import type { KnownMethods, MethodPrint } from '@superstep/runtime';
import { Refusal } from '../../diagnostics/refusal';
import { problem } from '../../diagnostics/reporter';
import type { FunctionPath } from '../../frontend/markers';
import { moduleOf } from '../../frontend/modules';
import { bindingOf, nameFor } from '../../frontend/names';
import type { Border } from '../../frontend/region/border';
import { holdsNeverMarker, isLeftAlone } from '../../frontend/region/markers';
import { MethodSearch, type Method, type Trail } from '../../frontend/region/methods/index';
import { likeliest, preferred } from '../../frontend/region/methods/choice';
import { lineOf, type MethodKind } from '../../frontend/region/methods/owners';
import {
  bareName,
  declarationAt,
  isDeclaredOnce,
  stepFor,
  type PrivateMember,
} from '../../frontend/region/privates';
import { functionOf, pathOf } from '../../frontend/syntax/index';
import { fail, op, read, text, when } from '../../ir/build';
import type * as js from '../../ir/dynamic';
import { isAny, literal, raw } from '../../ir/formulas';
import { EACH, keyOf, member, methodStep } from '../../ir/host';
import type { Const, Expr, Span, Variable } from '../../ir/nodes';
import { getOrInsert } from '../../maps';
import { signatureOf } from '../builtins/intrinsics';
import type { Lowering } from '../context';
import { chooseValue } from '../objects/joins';
import type { FunctionValue, Value } from '../values';
import { isComputed, originOf, statedType } from './host-values';
import type { OuterNames } from './outer-names';

/** What the host finds out for one step of a path: see `Host.methods`. */
export interface MethodTest {
  step: string;
  name: string;
  kind: MethodKind;
  /** It is reached through `super`, so the object may have another in front of it. */
  isInherited?: boolean;
  /** With none, it is the built-in method of an array. */
  methods: (MethodPrint & { holder?: Expr })[];
  of?: KnownMethods['of'];
  keys?: KnownMethods['keys'];
  isClassTest?: boolean;
  isPrivate?: boolean;
  types?: string[];
  /** For the plan. */
  text: string;
}

type Dispatch = Pick<MethodTest, 'name' | 'kind' | 'isInherited'>;

const functionFor = (path: NodePath): FunctionValue => {
  const made = functionOf(path as FunctionPath);
  return { kind: 'function', name: made.name, function: made };
};

function placeOf({ path, place }: Method): string {
  if (place === 'profile') return 'in the profile';
  const { start, filename } = path.node.loc!;
  return `at line ${start.line}${filename ? ` of ${filename.replace(/.*[\\/]/, '')}` : ''}`;
}

/** Whether it can be specialised. The result is dropped. */
function compiles(cx: Lowering, action: () => unknown): boolean {
  const { reporter } = cx;
  const own = (cx.reporter = reporter.fork());
  try {
    cx.aside(() => own.recover(action, undefined));
  } finally {
    cx.reporter = reporter;
  }
  return !own.first;
}

const rivals = new WeakMap<NodePath, Set<t.Node>>();

/** The methods that a loop has been given beside the likeliest. Two classes may use one member in ways that clash. */
export const rivalsIn = (loop: NodePath): Set<t.Node> => getOrInsert(rivals, loop, () => new Set());

export class HostMethods {
  readonly tests = new Map<string, MethodTest>();
  /** The inputs that the host must read even if no statement does. */
  readonly checked = new Set<Variable>();
  /** The private members that their classes must hand to the runtime. */
  readonly exposed = new Set<PrivateMember>();
  private readonly search: MethodSearch;
  private readonly compiled = new Set<NodePath>();
  private readonly loop: NodePath;
  /** The objects whose methods are under way, with the class of each. */
  private readonly receivers: [Trail | undefined, Method][] = [];

  constructor(
    private readonly names: OuterNames,
    private readonly border: Border,
    statements: NodePath[],
  ) {
    [this.loop] = statements;
    this.search = new MethodSearch(statements);
  }

  private nameOf(variable: Variable): js.Name | undefined {
    return [...this.names.variables].find(([, outer]) => outer === variable)?.[0];
  }

  private trailOf(cx: Lowering, object: Expr, steps: string[] = []): Trail | undefined {
    if (isAny(object, 'member'))
      return this.trailOf(cx, object.args[0], [
        bareName((object.args[1] as Const).text!),
        ...steps,
      ]);
    if (isAny(object, 'select')) return this.trailOf(cx, object.args[1], steps);
    if (object.kind === 'load')
      return object.array.source && this.trailOf(cx, object.array.source, [EACH, ...steps]);
    if (object.kind !== 'read') return undefined;
    const [name, given] = [
      this.nameOf(object.variable),
      cx.fixed.get(object.variable) ?? cx.firstValues.get(object.variable),
    ];
    if (!name) return given && this.trailOf(cx, given, steps);
    const [root, ...fields] = name.name.split('.');
    const binding = bindingOf(name) ?? this.loop.scope.getBinding(root);
    return binding || root === 'this' ? { binding, steps: [...fields, ...steps] } : undefined;
  }

  /** Inside a method, its class says more of `this` than the loop's source does. */
  private narrowed(trail: Trail): Trail | undefined {
    const [known, method] =
      this.receivers.findLast(
        ([one]) =>
          !!one &&
          one.binding === trail.binding &&
          one.steps.every((step, i) => step === trail.steps[i]),
      ) ?? [];
    return method?.owner && { owner: method.owner, steps: trail.steps.slice(known!.steps.length) };
  }

  /** What the object may have under a name, and whether the source shows that it is an array. */
  find(cx: Lowering, object: Expr, name: string, kind: MethodKind): [Method[], boolean] {
    if (this.search.isPlainLength(name)) return [[], false];
    const trail = this.trailOf(cx, object);
    const [own, inner] = [trail, trail && this.narrowed(trail)].map(
      (one) => one && this.search.shownFor(one),
    );
    const fits = ([owner, isOpen]: [NodePath, boolean]): boolean =>
      !inner?.owners.size ||
      [...inner.owners.keys()].some((base) => !isOpen && lineOf(owner).includes(base));
    const exact = [...(own?.owners ?? [])].filter(fits);
    const owners = exact.length > 0 ? new Map(exact) : inner?.owners;
    if (own?.builtIn && kind === 'value' && !owners?.size && !own.isArray)
      throw new Refusal(
        [
          `it calls the method \`${name}\` of a ${own.builtIn}, which no device has`,
          'Copy what it holds into typed arrays before the loop.',
        ],
        object.at ?? this.loop.node.loc!,
      );
    const isArray = !!(own?.isArray || inner?.isArray);
    const shown = owners?.size ? this.search.ofOwners(owners, name, kind) : [];
    const isSettled = shown.length > 0 || (kind !== 'value' && (!!owners?.size || isArray));
    const declared = isSettled ? shown : this.search.byName(name, kind);
    const trails = kind === 'value' && trail ? [trail, this.narrowed(trail) ?? trail] : [];
    const held = trails.flatMap((one) => this.search.heldIn(one, name));
    const all = [...declared, ...held].filter(
      (one, i, list) => list.findIndex(({ path }) => path === one.path) === i,
    );
    return [all, isArray && shown.length === 0];
  }

  /** Refuses an arrow function in a member. No guard can tell that its `this` is the object that has it. */
  checkNotBound(name: string, at: Span): void {
    if (!this.search.isBound(name)) return;
    throw new Refusal(
      [
        `it calls \`${name}\`, an arrow function whose \`this\` the code at the loop cannot read`,
        `Declare it as a method: \`${name}(…) { … }\`.`,
      ],
      at,
    );
  }

  /** Emits the guard, and gives the position of the object's method. */
  guard(cx: Lowering, object: Expr, test: Omit<MethodTest, 'step'>, at: Span): Expr {
    const { name, kind, isInherited, methods } = test;
    const prints = methods.map(({ digests, math, holder }) => [
      digests,
      math,
      holder && keyOf(holder),
    ]);
    const { step } = getOrInsert(
      this.tests,
      JSON.stringify([name, kind, isInherited, prints, test.of, test.keys, test.types]),
      () => ({
        ...test,
        step: methodStep(name, this.tests.size),
      }),
    );
    const position = { ...member(object, step), at };
    cx.emit(when(raw('lt', position, literal(0)), [fail(at, [], 'throw')], [], at));
    return position;
  }

  /** The class as the code at the loops can read it. */
  classNamed(cx: Lowering, { name, function: made }: FunctionValue, at: Span): Expr {
    const binding = this.search.nameFor(pathOf(made));
    if (!binding)
      throw new Refusal(
        [
          `it needs the class \`${name}\` at run time, and no name at the loop leads to that`,
          'Declare it outside the loop, or import it by name in this file.',
        ],
        at,
      );
    const variable = this.names.variable(cx, nameFor(binding, functionOf));
    this.checked.add(variable);
    return read(variable);
  }

  isInstance(cx: Lowering, given: Expr, made: FunctionValue, at: Span): Expr {
    const methods = [{ digests: [], words: [], holder: this.classNamed(cx, made, at) }];
    const shown = `any, if \`${made.name}\` has no test of its own for instances`;
    const test = {
      name: 'constructor',
      kind: 'value' as const,
      methods,
      isClassTest: true,
      text: shown,
    };
    return op('gt', [this.guard(cx, cx.keep(given, 'object'), test, at), literal(0)], 'bool', at);
  }

  /** What `typeof` gives. Where a type says, a guard tests that, and code for any other is not compiled. */
  typeOf(cx: Lowering, value: Expr, at: Span): Expr | undefined {
    if (isComputed(cx, value)) return text('number');
    if (!originOf(cx, value)?.[0]) return undefined;
    const stated = statedType(cx, value);
    const types = stated ? [stated] : ['number', 'undefined', 'object', 'string', 'boolean'];
    const shown = types.map((type) => `"${type}"`).join(' or ');
    const test = { name: 'typeof', kind: 'value' as const, methods: [], types, text: shown };
    const position = this.guard(cx, cx.keep(value, 'tested'), test, at);
    return types
      .map((type): Expr => text(type))
      .reduceRight((rest, type, i) => raw('select', raw('eq', position, literal(i)), type, rest));
  }

  private holderOf(cx: Lowering, { holder, place }: Method): Expr | undefined {
    if (!holder) return undefined;
    const variable = this.names.variable(cx, nameFor(holder, functionOf));
    this.checked.add(variable);
    return place === 'prototype' ? member(read(variable), 'prototype') : read(variable);
  }

  private callOne(cx: Lowering, object: Expr, method: Method, args: Value[], at: Span): Value {
    const { path, print, holder, name } = method;
    if (print.math) {
      const { arity, lower } = signatureOf({ kind: 'intrinsic', name: `Math.${print.math}` }, at);
      if (args.length < arity!) throw problem('argument-count', at, name, arity!, args.length);
      return lower(cx, args.slice(0, arity), at);
    }
    if (!print.isSelfContained && !holder) {
      const used = print.captures[0]?.identifier.name;
      throw new Refusal(
        [
          `\`${name}\` (${placeOf(method)}) uses ${used ? `\`${used}\` from around it` : '`super` or a private member'}, and no name at the loop leads to that method`,
          'Define it in a class or a constant object of this project, and name or import that in this file. Or let it read only members of `this`.',
        ],
        at,
      );
    }
    if (isLeftAlone(path) || holdsNeverMarker(path))
      throw new Refusal(['a method is marked @never_gpu', 'Remove that marker.'], at);
    if (print.captures.length > 0 && moduleOf(path) !== moduleOf(this.loop))
      this.names.hasUnmarked = true;
    const trail = this.trailOf(cx, object);
    this.receivers.push([trail, method]);
    try {
      return cx.call({ callee: functionFor(path), receiver: object, args, at });
    } finally {
      this.receivers.pop();
    }
  }

  call(cx: Lowering, given: Expr, how: Dispatch, all: Method[], args: Value[], at: Span): Value {
    const object = all.length > 1 ? cx.keep(given, 'object') : given;
    const callOf = (method: Method): Value =>
      cx.apart(all.length > 1 ? all.indexOf(method) : undefined, () =>
        this.callOne(cx, object, method, args, at),
      );
    const isNested = this.receivers.some(([, { name }]) => name === how.name);
    const likely = likeliest(all, args.length, isNested);
    const wanted = preferred(likely, ({ path }) => !this.border.skipped.has(path.node));
    const methods = preferred(wanted, (one) => {
      if (!this.compiled.has(one.path) && compiles(cx, () => callOf(one)))
        this.compiled.add(one.path);
      return this.compiled.has(one.path);
    });
    for (const { path } of methods.slice(1)) rivalsIn(this.loop).add(path.node);
    const noun = { value: 'method', get: 'getter', set: 'setter' }[how.kind];
    const position = this.guard(
      cx,
      object,
      {
        ...how,
        methods: methods.map((one) => {
          const { digests, words, math } = one.print;
          return { digests, words, math, holder: this.holderOf(cx, one) };
        }),
        text: `the ${noun} ${[...new Set(methods.map(placeOf))].join(' or ')}`,
      },
      at,
    );
    const from = (i: number): Value =>
      i === methods.length - 1
        ? callOf(methods[i])
        : chooseValue(
            cx,
            raw('eq', position, literal(i)),
            () => callOf(methods[i]),
            () => from(i + 1),
            at,
          );
    return from(0);
  }

  /** What `super.name` means in the method under way. */
  inherited(name: string, kind: MethodKind, at: Span): Method[] {
    const holds = ({ node: { loc } }: NodePath): boolean =>
      loc!.filename === at.filename &&
      loc!.start.index <= at.start.index &&
      at.end.index <= loc!.end.index;
    const owner = this.receivers.findLast(([, { path }]) => holds(path))?.[1].owner;
    const [, parent] = owner ? lineOf(owner) : [];
    return parent ? this.search.ofOwners(new Map([[parent, false]]), name, kind) : [];
  }

  /** The variable from outside that this is another name for, if that never changes. */
  private fixedNameOf(cx: Lowering, object: Expr): js.Name | undefined {
    if (object.kind !== 'read' || !cx.isAtom(object)) return undefined;
    const given = cx.fixed.get(object.variable);
    return given ? this.fixedNameOf(cx, given) : this.nameOf(object.variable);
  }

  /** Only code in its class can read a private member, so the code at the loop does, or else a block in the class. A method is given as its function. */
  privateMember(cx: Lowering, object: Expr, name: string, at: Span): Value {
    const [bare, own] = [bareName(name), this.fixedNameOf(cx, object)];
    const declared = declarationAt(this.loop, name, at);
    const isInside = !!declared && this.loop.isDescendant(declared.parentPath);
    if (!declared || (!(isInside && own) && !isDeclaredOnce(declared)))
      throw new Refusal(
        [
          `\`${bare}\` is private, and the code at the loop cannot read it`,
          'Make it an ordinary member, or declare it `private`. A loop can use the private fields and methods of a class at the top level of its own file.',
        ],
        at,
      );
    if (!isInside || !own) {
      const step = stepFor(declared);
      this.exposed.add(declared);
      if (!declared.isMethod()) return { ...member(object, step), at };
      const shown = `the method at line ${declared.node.loc!.start.line}`;
      this.guard(
        cx,
        object,
        { name: step, kind: 'value', methods: [], isPrivate: true, text: shown },
        at,
      );
      return functionFor(declared);
    }
    const variable = this.names.variable(cx, this.border.name(`${own.name}.${bare}`, false));
    this.checked.add(variable);
    return declared.isMethod() ? functionFor(declared) : read(variable, at);
  }
}
