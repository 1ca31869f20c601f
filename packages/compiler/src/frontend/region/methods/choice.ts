// Which of several methods of one name are worth compiling in. Each adds its code to the kernel, and one that no
// device runs would spoil the others.
import type * as t from '@babel/types';
import { nameOf } from '../../imports';
import { moduleOf } from '../../modules';
import { someNode } from '../../parse';
import { callsIn } from './evidence';
import type { Method } from './index';

const MOST_METHODS = 6;
/** A view's method calls another object's, which may be any of them again. Among more than these, views are left out. */
const MOST_WITH_VIEWS = 3;

/** Those that pass a test, unless none does. */
export function preferred(all: Method[], test: (method: Method) => boolean): Method[] {
  const some = all.length > 1 ? all.filter(test) : all;
  return some.length > 0 ? some : all;
}

const isAbstract = ({ path: { node } }: Method): boolean =>
  node.body.type === 'BlockStatement' && node.body.body[0]?.type === 'ThrowStatement';

function isOfView({ path, name }: Method): boolean {
  const passesOn = (node: t.Node): boolean =>
    node.type === 'CallExpression' &&
    node.callee.type === 'MemberExpression' &&
    node.callee.object.type !== 'Super' &&
    nameOf(node.callee.property) === name;
  return someNode(path.node.body, passesOn);
}

/** How often its file makes one of its class. */
const instancesOf = ({ owner }: Method): number =>
  (owner && callsIn(moduleOf(owner)!).get(owner)?.length) ?? 0;

/** The likeliest comes first. It is for a call with so many arguments, which `isNested` in a method of the same name. */
export function likeliest(given: Method[], count: number, isNested: boolean): Method[] {
  const [ofMath, all] = [true, false].map((is) => given.filter(({ print }) => !!print.math === is));
  const concrete = preferred(all, (one) => !isAbstract(one));
  const fitting = preferred(concrete, ({ path }) => path.node.params.length >= count);
  const takesViews = !isNested && fitting.length <= MOST_WITH_VIEWS;
  return preferred(fitting, (one) => takesViews || !isOfView(one))
    .toSorted((a, b) => instancesOf(b) - instancesOf(a))
    .concat(ofMath)
    .slice(0, MOST_METHODS);
}
