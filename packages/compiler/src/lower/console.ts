import type { NodePath } from '@babel/traverse';
import type { ConsoleMethod, Logged } from '@superstep/runtime';
import { problem } from '../diagnostics/reporter';
import { constant, not, when } from '../ir/build';
import type { Expr, Span } from '../ir/nodes';
import { spanOf, unwrap } from '../frontend/parse';
import { lowerCondition } from './choices';
import { child, children, type Lowering } from './context';
import { asScalar, lowerList, lowerValue } from './expressions';
import { elementAt, sizeOf } from './members';
import { truthy } from './operators';
import { membersOf } from './records';
import { VOID, type Value } from './values';

const METHODS = new Set(['log', 'info', 'debug', 'warn', 'error', 'assert']);
const MAX_VALUES = 64;

/** Whether `+` joins strings here. */
const isText = (path: NodePath): boolean =>
  path.isStringLiteral() ||
  path.isTemplateLiteral() ||
  (path.isBinaryExpression({ operator: '+' }) &&
    ['right', 'left'].some((side) => isText(unwrap(child(path, side)))));

/** Collects the values that a line needs from the device. */
class Line {
  readonly values: Expr[] = [];

  constructor(private readonly cx: Lowering) {}

  private value(value: Value, at: Span): Logged {
    const { cx } = this;
    cx.spend(at);
    if (value.kind === 'const' && value.text !== undefined) return value.text;
    if (value.kind === 'void') return value.isNull ? 'null' : 'undefined';
    if (value.kind === 'record') {
      const members = membersOf(cx, value, at).map(([name, member]): [string, Logged] => [
        name,
        this.value(member, at),
      ]);
      return value.tuple ? { items: members.map(([, member]) => member) } : { members };
    }
    const size = (value.kind === 'array' || value.kind === 'collection') && sizeOf(value);
    if (size && size.kind === 'const') {
      return {
        items: Array.from({ length: size.value }, (_, i) =>
          this.value(elementAt(cx, value, constant(i, 'any'), at), at),
        ),
      };
    }
    if (this.values.push(cx.keep(asScalar(cx, value, at))) > MAX_VALUES) {
      throw problem(
        'unsupported-syntax',
        at,
        `A line of more than ${MAX_VALUES} values`,
        'Print it in parts.',
      );
    }
    // Typing fills in the type.
    return { type: 'f32' };
  }

  lower(wrapped: NodePath): Logged[] {
    const path = unwrap(wrapped);
    const at = spanOf(path.node);
    if (path.isSpreadElement())
      return lowerList(this.cx, [path]).map((value) => this.value(value, at));
    if (path.isStringLiteral() || !isText(path)) return [this.value(lowerValue(this.cx, path), at)];
    if (!path.isTemplateLiteral())
      return [{ joined: ['left', 'right'].flatMap((side) => this.lower(child(path, side))) }];
    const inserts = children(path, 'expressions');
    return [
      {
        joined: path.node.quasis.flatMap(({ value }, i) => [
          value.cooked!,
          ...(inserts[i] ? this.lower(inserts[i]) : []),
        ]),
      },
    ];
  }
}

export function lowerPrint(cx: Lowering, method: string, paths: NodePath[], at: Span): Value {
  if (!METHODS.has(method)) throw problem('unsupported-call', at, `console.${method}`);
  if (method === 'assert' && paths.length === 0)
    throw problem('argument-count', at, 'console.assert', 1, 0);
  const holds = method === 'assert' ? cx.keep(lowerCondition(cx, paths[0]), 'holds') : undefined;
  const line = new Line(cx);
  const template = paths.slice(holds ? 1 : 0).flatMap((path) => line.lower(path));
  if (holds && template.length === 0)
    template.push(`line ${at.start.line}: ${cx.reporter.text(spanOf(paths[0].node))}`);
  const print = {
    kind: 'print',
    method: method as ConsoleMethod,
    template,
    args: line.values,
    at,
  } as const;
  cx.emit(holds ? when(not(truthy(holds)), [print], [], at) : print);
  return VOID;
}
