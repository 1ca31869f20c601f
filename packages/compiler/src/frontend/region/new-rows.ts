// A row that a loop makes and puts into an array from outside. It becomes a row of a second array, `NEW`, and a
// store to a marker says where it goes. optimise/loops/new-rows.ts has the host make all of them before the loop.
//
//   const row = [];                          const row = out.[new][i];  let count = 0
//   row.push(x);                      =>     row[count++] = x
//   out[i] = row;                            out.[made][i] = 0
import type { Binding, NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { constant } from '../../ir/build';
import type * as js from '../../ir/dynamic';
import { classStep, madeStep, NEW, rowPushes, type Making } from '../../ir/host-rows';
import type { Span } from '../../ir/nodes';
import { TYPED_ARRAYS, type Declared } from '../declared';
import { nameOf } from '../imports';
import { typeOfInitialiser } from '../initialisers';
import { isFunctionPath } from '../markers';
import { child, children, someNode, spanOf, unwrap } from '../parse';
import { assignTo } from '../syntax/assignments';
import { undefinedAt, type Builder } from '../syntax/builder';
import { bind, destructure } from '../syntax/patterns';
import type { Border } from './border';
import { arityInMath } from './callbacks';
import { emitCountedLoop } from './counted-loop';
import { returnedBy } from './methods/owners';

interface Fresh extends Omit<Making, 'isPushed'> {
  length?: NodePath;
  items?: NodePath[];
  /** What it is a copy of, and the callback that gives each element. */
  source?: NodePath;
  callback?: NodePath;
  /** The method that makes it, if the class of the source is that of the row. */
  method?: string;
}

/** `array[index] = value`, or with no index `array.push(value)`. */
interface Placing {
  array: NodePath;
  index?: NodePath;
  value: NodePath;
  /** For the result of a `map`, whose array and index the source does not name. */
  given?: [array: js.Expr, index: js.Expr];
}

interface Row {
  placing: Placing;
  fresh: Fresh;
  length: js.Expr;
  /** Of the elements that have been pushed, if it starts empty. */
  count?: js.Read;
}

const whole = (value: number, at: Span): js.Expr => ({ ...constant(value, 'any'), at });

const methodCall = (path: NodePath, name: string): [NodePath, NodePath[]] | undefined => {
  const callee = path.isCallExpression() && unwrap(child(path, 'callee'));
  if (!callee || !callee.isMemberExpression({ computed: false })) return undefined;
  const args = children(path, 'arguments');
  return nameOf(callee.node.property) === name && !args.some((one) => one.isSpreadElement())
    ? [unwrap(child(callee, 'object')), args]
    : undefined;
};

function constantIn({ node }: NodePath): string | undefined {
  const isNegative = node.type === 'UnaryExpression' && node.operator === '-';
  const bare = isNegative ? node.argument : node;
  const isLiteral =
    bare.type === 'NumericLiteral' || (bare.type === 'BooleanLiteral' && !isNegative);
  const text = isLiteral
    ? String(bare.value)
    : /^(Infinity|NaN)$/.exec(bare.type === 'Identifier' ? bare.name : '')?.[0];
  return text && (isNegative ? `-${text}` : text);
}

/** `row.map(f)`, `row.slice()`, `[...row]`, `Array.from(row, f)` or `Array.from({ length }, f)`. */
function copyIn(path: NodePath): Fresh | undefined {
  const [spread, ...others] = path.isArrayExpression() ? children(path, 'elements') : [];
  if (spread?.isSpreadElement() && others.length === 0)
    return { type: 'array', source: child(spread, 'argument') };
  for (const [method, count] of [
    ['map', 1],
    ['slice', 0],
  ] as const) {
    const [source, args] = methodCall(path, method) ?? [];
    if (!source || args!.length !== count) continue;
    return { type: elementTypeOf(source), source, callback: args![0], method };
  }
  // The iteration orders an array of its own, which has the length of the row that it came from.
  for (const method of ['sort', 'reverse', 'toSorted', 'toReversed']) {
    const [list] = methodCall(path, method) ?? [];
    const inner = list && (method.startsWith('to') ? { type: elementTypeOf(list) } : copyIn(list));
    if (inner) return { type: inner.type, source: path };
  }
  const [made, [given, callback, ...more]] = methodCall(path, 'from') ?? [undefined, []];
  const name = (made && nameOf(made.node)) ?? '';
  const type = name === 'Array' ? 'array' : TYPED_ARRAYS.get(name);
  if (!type || !given || more.length > 0 || path.scope.getBinding(name)) return undefined;
  if (!given.isObjectExpression()) return { type, source: given, callback };
  const [only, ...rest] = given.get('properties');
  const isLength =
    only?.isObjectProperty({ computed: false }) && nameOf(only.node.key) === 'length';
  return isLength && rest.length === 0 && callback
    ? { type, length: child(only, 'value'), callback }
    : undefined;
}

function declaredFor(wrapped: NodePath): Declared | undefined {
  const path = unwrap(wrapped);
  const binding = path.isIdentifier() && path.scope.getBinding(path.node.name);
  const loop = binding && binding.path.parentPath?.parentPath;
  const whole = path.isMemberExpression({ computed: true })
    ? child(path, 'object')
    : loop &&
      loop.isForOfStatement() &&
      binding.path.parentPath!.key === 'left' &&
      child(loop, 'right');
  if (!whole) return typeOfInitialiser(path);
  const type = declaredFor(whole);
  return type?.kind === 'list' ? type.element : undefined;
}

/** With no type, it is taken for an ordinary array, which a guard tests. */
function elementTypeOf(array: NodePath): Making['type'] {
  const type = declaredFor(array);
  return type?.kind === 'array' ? type.element : 'array';
}

function freshIn(wrapped: NodePath): Fresh | undefined {
  const path = unwrap(wrapped);
  const copy = copyIn(path);
  if (copy) return copy;
  if (path.isArrayExpression()) {
    const items = children(path, 'elements');
    return items.every((one) => one.isExpression()) ? { type: 'array', items } : undefined;
  }
  const [made, [value, ...more]] = methodCall(path, 'fill') ?? [path, []];
  const fill = value && constantIn(value);
  if (
    (made !== path && (!fill || more.length > 0)) ||
    !(made.isNewExpression() || made.isCallExpression())
  )
    return undefined;
  const name = nameOf(made.node.callee) ?? '';
  const type = name === 'Array' ? 'array' : made.isNewExpression() && TYPED_ARRAYS.get(name);
  const [length, ...others] = children(made, 'arguments');
  if (!type || path.scope.getBinding(name) || others.length > 0 || length?.isSpreadElement())
    return undefined;
  return length ? { type, length, fill } : { type, items: [] };
}

/** A function of `Math` takes no more arguments than it needs. */
function arityOf(callback: NodePath): number | undefined {
  const name =
    callback.isMemberExpression() &&
    nameOf(callback.node.object) === 'Math' &&
    nameOf(callback.node.property);
  return name ? arityInMath(name) : undefined;
}

const sameCode = (a: t.Node, b: t.Node): boolean =>
  a.type === 'MemberExpression' && b.type === 'MemberExpression'
    ? a.computed === b.computed && sameCode(a.object, b.object) && sameCode(a.property, b.property)
    : a.type === b.type &&
      (a.type === 'ThisExpression' || (a.type === 'Identifier' && a.name === nameOf(b)));

/** What a function returns at its end and nowhere else, if that is a new row of any length. */
export function rowReturnedBy(callback: NodePath): NodePath | undefined {
  const [value, ...more] = isFunctionPath(callback) ? returnedBy(callback) : [];
  const isLast =
    value && (value.key === 'body' || value.parentPath!.parentPath === child(callback, 'body'));
  const fresh = isLast && more.length === 0 && freshIn(value);
  return fresh && !fresh.items && !someNode(callback.node, isBareReturn)
    ? unwrap(value)
    : undefined;
}

const isBareReturn = (node: t.Node): boolean => node.type === 'ReturnStatement' && !node.argument;

export class NewRows {
  /** The rows that have a variable, and those that are made where they are placed. */
  private readonly named = new Map<Binding, Row>();
  private readonly placed: Row[] = [];
  /** For each `push` of a row, how many it has pushed. */
  private readonly counters = new Map<t.Node, js.Read>();

  constructor(private readonly border: Border) {}

  /** What must run before the loops. */
  get setup(): js.Stmt[] {
    return [...this.counters.values()].map(({ name, at }) => ({
      kind: 'bind',
      name,
      value: whole(0, at),
      at,
    }));
  }

  private counter(at: Span): js.Read {
    return {
      kind: 'name',
      name: { name: 'count', declaration: 'other', reassigned: true, at },
      at,
    };
  }

  private step(b: Builder, counter: js.Read): void {
    const { at } = counter;
    const value: js.Expr = { kind: 'op', op: 'add', args: [counter, whole(1, at)], at };
    b.emit({ kind: 'assign', target: counter, value, at });
  }

  private placingIn(wrapped: NodePath): Placing | undefined {
    const path = unwrap(wrapped);
    const [array, [value, ...more]] = methodCall(path, 'push') ?? [undefined, []];
    if (array && value && more.length === 0)
      return this.border.isFromOutside(array) ? { array, value: unwrap(value) } : undefined;
    const target = path.isAssignmentExpression({ operator: '=' }) && child(path, 'left');
    if (!target || !target.isMemberExpression({ computed: true })) return undefined;
    const [owner, index] = ['object', 'property'].map((key) => unwrap(child(target, key)));
    return index.isIdentifier() && this.border.isFromOutside(owner)
      ? { array: owner, index, value: unwrap(child(path, 'right')) }
      : undefined;
  }

  private slotOf(b: Builder, { array, index, given }: Placing, step: string): js.Index {
    const at = spanOf(array.node);
    if (given)
      return {
        kind: 'index',
        object: { kind: 'member', object: given[0], name: step, at },
        index: given[1],
        at,
      };
    if (!index && !this.counters.has(array.node)) this.counters.set(array.node, this.counter(at));
    const object: js.Expr = { kind: 'member', object: b.value(array), name: step, at };
    return {
      kind: 'index',
      object,
      index: index ? b.value(index) : this.counters.get(array.node)!,
      at,
    };
  }

  private store(b: Builder, object: js.Expr, index: js.Expr, value: js.Expr, at: Span): void {
    b.emit({ kind: 'assign', target: { kind: 'index', object, index, at }, value, at });
  }

  /** Fills a row that is a copy, or that a callback makes. */
  private copy(b: Builder, placing: Placing, fresh: Fresh): Row {
    const { type, source, callback, method } = fresh;
    const at = spanOf(placing.value.node);
    const object = source && b.pin(b.value(source));
    if (object) {
      const name = classStep(method ? type : undefined);
      const callee: js.Member = { kind: 'member', object, name, at };
      b.discard({ kind: 'call', callee, args: [], tail: false, at });
    }
    const length = b.pin(
      object ? { kind: 'member', object, name: 'length', at } : b.value(fresh.length!),
    );
    emitCountedLoop(b, 'index', 0, length, at, (index) => {
      const element: js.Expr = object ? { kind: 'index', object, index, at } : undefinedAt(at);
      const args = method ? [element, index, object!] : [element, index];
      const value = !callback
        ? element
        : (this.border.callHeld(b, unwrap(callback), () => args, at) ??
          b.define({
            kind: 'call',
            callee: b.value(callback),
            args: args.slice(0, arityOf(callback)),
            tail: false,
            at,
          }));
      this.store(b, this.slotOf(b, placing, NEW), index, value, at);
    });
    // An element that the loop reads again must be a number from the start.
    return { placing, fresh: { ...fresh, fill: type === 'array' ? '0' : undefined }, length };
  }

  private make(b: Builder, placing: Placing, fresh: Fresh): Row {
    if (fresh.source ?? fresh.callback) return this.copy(b, placing, fresh);
    const at = spanOf(placing.value.node);
    const { length, items = [] } = fresh;
    items.forEach((item, i) => {
      const value = b.pin(b.value(item));
      this.store(b, this.slotOf(b, placing, NEW), whole(i, at), value, spanOf(item.node));
    });
    const count =
      length || items.length > 0 || fresh.type !== 'array' ? undefined : this.counter(at);
    if (count) b.emit({ kind: 'bind', name: count.name, value: whole(0, at), at });
    return {
      placing,
      fresh,
      count,
      length: length ? b.pin(b.value(length)) : whole(items.length, at),
    };
  }

  private place(b: Builder, { placing, fresh: { type, fill }, length }: Row): void {
    const target = this.slotOf(b, placing, madeStep({ type, fill, isPushed: !placing.index }));
    b.emit({ kind: 'assign', target, value: length, at: target.at });
    if (!placing.index) this.step(b, this.counters.get(placing.array.node)!);
  }

  /** Whether a statement gives a variable such a row. It then translates that. */
  naming(b: Builder, statement: NodePath): boolean {
    const [only, ...more] = statement.isVariableDeclaration() ? statement.get('declarations') : [];
    const own = statement.isExpressionStatement() ? child(statement, 'expression') : undefined;
    const isAssignment = !!own?.isAssignmentExpression({ operator: '=' });
    if (more.length > 0 || (!only?.node.init && !isAssignment)) return false;
    const [id, value] = only
      ? [child(only, 'id'), child(only, 'init')]
      : [child(own!, 'left'), child(own!, 'right')];
    const binding = id.isIdentifier() && id.scope.getBinding(id.node.name);
    if (!binding) return false;
    const atOnce = this.placingIn(value);
    const later = (statement.inList ? statement.getAllNextSiblings() : []).flatMap((next) => {
      const placing = next.isExpressionStatement() && this.placingIn(child(next, 'expression'));
      return placing && placing.value.isIdentifier({ name: binding.identifier.name })
        ? placing
        : [];
    });
    const placing = atOnce?.index ? atOnce : later[0];
    const fresh = placing && freshIn(placing === atOnce ? atOnce.value : value);
    const isSetElsewhere = binding.constantViolations.some((one) => one !== only && one !== own);
    if (!fresh || isSetElsewhere) return false;
    const row = this.make(b, placing, fresh);
    this.named.set(binding, row);
    const slot = this.slotOf(b, placing, NEW);
    destructure(b, id, slot, only ? bind : assignTo);
    if (placing === atOnce) this.place(b, row);
    return true;
  }

  /** Translates what the callback of a `map` returns, as `rowReturnedBy` found it. */
  result(b: Builder, value: NodePath, given: Placing['given']): void {
    this.place(b, this.make(b, { array: value, index: value, value, given }, freshIn(value)!));
  }

  private rowNamed(path: NodePath): Row | undefined {
    return path.isIdentifier() ? this.named.get(path.scope.getBinding(path.node.name)!) : undefined;
  }

  /** Whether a statement's expression places such a row, or pushes to one. It then translates that. */
  effect(b: Builder, path: NodePath): boolean {
    const [list, values] = methodCall(path, 'push') ?? [];
    const isPlaced = ({ placing: { array, index } }: Row): boolean =>
      !!list?.isMemberExpression({ computed: true }) &&
      sameCode(list.node.object, array.node) &&
      (!index || sameCode(list.node.property, index.node));
    const count = list && (this.rowNamed(list) ?? this.placed.findLast(isPlaced))?.count;
    if (count) {
      for (const value of b.values(values!).map((one) => b.pin(one))) {
        const at = { ...spanOf(path.node) };
        rowPushes.add(at);
        this.store(b, b.value(list), count, value, at);
        this.step(b, count);
      }
      return true;
    }
    const placing = this.placingIn(path);
    const [named, fresh] = placing ? [this.rowNamed(placing.value), freshIn(placing.value)] : [];
    // Where only some iterations push a tuple, the host makes it as it does an object.
    const isTuple = !placing?.index && !!fresh?.items?.length;
    if (isTuple && !this.border.isInEachIteration(path)) return false;
    const row = fresh ? this.make(b, placing!, fresh) : named;
    if (!row || row.placing.value.node !== placing!.value.node) return false;
    if (fresh) this.placed.push(row);
    this.place(b, row);
    return true;
  }
}
