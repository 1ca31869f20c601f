// A marked call of `map`, `filter`, `reduce` or `forEach` is a region too. Its arguments stand for the region's
// statements: what the receiver does has happened before it starts.
import type { NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { ARRAY_METHODS, type ArrayMethod } from '@superstep/runtime';
import type { LoopMarker } from '../marked';
import { child, children, unwrap } from '../parse';
import { markersOn } from './markers';
import { fieldOf } from './surroundings';

export interface ArrayCall {
  path: NodePath<t.CallExpression>;
  method: ArrayMethod;
  receiver: NodePath;
  /** The callback, and then the first value or `this`. */
  args: NodePath[];
  /** Those before it, and before the expressions and the statement around it. */
  markers: LoopMarker[];
}

/** A marker before a loop is the loop's, and none reaches into a function or a class. */
function markersAround(call: NodePath): LoopMarker[] {
  const holders: t.Node[] = [];
  for (const outer of call.getAncestry()) {
    if (outer.isFunction() && holders.at(-1) === outer.node.body) break;
    if (outer.isFunction() || outer.isClass()) return [];
    if (outer.isLoop()) break;
    holders.push(outer.node);
    if (outer.isStatement() && outer.key !== 'declaration') break;
  }
  return markersOn(holders.reverse());
}

/** Undefined unless it is such a call, with a marker. */
export function arrayCallAt(path: NodePath): ArrayCall | undefined {
  if (!path.isCallExpression()) return undefined;
  const { callee } = path.node;
  if (callee.type !== 'MemberExpression' || callee.computed || callee.object.type === 'Super')
    return undefined;
  const { property } = callee;
  const method = ARRAY_METHODS.find(
    (one) => property.type === 'Identifier' && one === property.name,
  );
  const isPlain = method && path.node.arguments.length > 0 && !callee.extra?.parenthesized;
  const markers = isPlain ? markersAround(path) : [];
  if (!method || markers.length === 0) return undefined;
  const [receiver, args] = [child(path, 'callee.object'), children(path, 'arguments')];
  return { path, method, receiver, args, markers };
}

/**
 * For a receiver such as `x` or `this.image.data`: the variable or private field that it starts at, and the members after that.
 * The callback may name it too, and the analysis must see that both are one array.
 */
export function pathOf(wrapped: NodePath): string[] | undefined {
  const path = unwrap(wrapped);
  if (path.isThisExpression()) return ['this'];
  if (path.isIdentifier()) return path.scope.getBinding(path.node.name) && [path.node.name];
  if (!path.isMemberExpression({ computed: false })) return undefined;
  const [owner, { property }] = [pathOf(child(path, 'object')), path.node];
  if (property.type !== 'PrivateName') return owner && [...owner, (property as t.Identifier).name];
  const name = `#${property.id.name}`;
  return owner?.join() === 'this' && fieldOf(path, name) ? [`this.${name}`] : undefined;
}

/** The call that a region is, if it is one. */
export const arrayCallOf = ([first]: NodePath[]): ArrayCall | undefined =>
  first.listKey === 'arguments' ? arrayCallAt(first.parentPath!) : undefined;
