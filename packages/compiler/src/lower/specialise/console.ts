import type { ConsoleMethod, Logged } from '@superstep/runtime';
import { problem } from '../../diagnostics/reporter';
import { constant, not, when } from '../../ir/build';
import type * as js from '../../ir/dynamic';
import type { Expr, Span } from '../../ir/nodes';
import type { Lowering } from '../context';
import { valuesOf } from '../lists/methods';
import { elementAt, sizeOf } from '../objects/elements';
import { isTruthy } from '../objects/presence';
import { membersOf } from '../objects/records';
import { asScalar, truthy } from '../scalars';
import { isBox, isView, VOID, type Value } from '../values';

const METHODS = new Set(['log', 'info', 'debug', 'warn', 'error', 'assert']);
const MAX_VALUES = 64;

/** Collects the values that a line needs from the device. */
class Line {
  readonly values: Expr[] = [];

  constructor(private readonly cx: Lowering) {}

  private value(value: Value, at: Span): Logged {
    const { cx } = this;
    cx.spend(at);
    if (value.kind === 'const' && value.text !== undefined) return value.text;
    if (value.kind === 'void') return value.isNull ? 'null' : 'undefined';
    if (value.kind === 'record' && !isView(value) && !isBox(value)) {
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

  lower(element: js.Element): Logged[] {
    if (element.kind === 'join')
      return [{ joined: element.parts.flatMap((part) => this.lower(part)) }];
    return valuesOf(this.cx, [element]).map((value) => this.value(value, element.at));
  }
}

export function lowerPrint(cx: Lowering, method: string, args: js.Element[], at: Span): Value {
  if (!METHODS.has(method)) throw problem('unsupported-call', at, `console.${method}`);
  if (method === 'assert' && args.length === 0)
    throw problem('argument-count', at, 'console.assert', 1, 0);
  const holds =
    method === 'assert'
      ? cx.keep(isTruthy(cx, valuesOf(cx, [args[0]])[0], args[0].at), 'holds')
      : undefined;
  const line = new Line(cx);
  const template = args.slice(holds ? 1 : 0).flatMap((arg) => line.lower(arg));
  if (holds && template.length === 0)
    template.push(`line ${at.start.line}: ${cx.reporter.text(args[0].at)}`);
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
