// Translates a marked call as the loop that it means. The runtime sees to holes and classes, makes the array for the
// results, and picks the elements that a filter keeps: see loops/array-calls.ts there.
//
//   x.map(f)           for (i = 0; i < length; i++) made[i] = f(x[i], i, x)
//   x.filter(f)        for (i = 0; i < length; i++) made[i] = f(x[i], i, x) ? 1 : 0
//   x.forEach(f)       for (i = 0; i < length; i++) f(x[i], i, x)
//   x.reduce(f, s)     for (total = s, i = 0; i < length; i++) total = f(total, x[i], i, x)
import type { NodePath } from '@babel/traverse';
import { refuseAt } from '../../diagnostics/refusal';
import { constant } from '../../ir/build';
import type * as js from '../../ir/dynamic';
import type { Span } from '../../ir/nodes';
import { builtinType, type Declared } from '../declared';
import { typeOfInitialiser } from '../initialisers';
import { isFunctionPath } from '../markers';
import { moduleOf } from '../modules';
import { child, children, spanOf, unwrap } from '../parse';
import { undefinedAt, type Builder, type Rules } from '../syntax/builder';
import { pathOf, type ArrayCall } from './array-calls';
import type { Border } from './border';
import { callbackOf } from './callbacks';
import { emitCountedLoop } from './counted-loop';
import { rowReturnedBy, type NewRows } from './new-rows';
import { givenTypes } from './surroundings';

/** What crosses the border of a call. Any of them may turn out to be unused. */
export interface CallNames<Name = js.Name> {
  /** The receiver, unless the loop names it as the source does. */
  receiver?: Name;
  length: Name;
  made?: Name;
  total?: Name;
}

export const mapCallNames = <Name>(
  { receiver, length, made, total }: CallNames,
  change: (name: js.Name) => Name,
): CallNames<Name> => ({
  receiver: receiver && change(receiver),
  length: change(length),
  made: made && change(made),
  total: total && change(total),
});

const LONGEST_NAME = 32;

/** As messages and the plan show it. */
function shortened(wrapped: NodePath): string {
  const path = unwrap(wrapped);
  const textOf = ({ node }: NodePath): string =>
    moduleOf(path)!.source.slice(node.start!, node.end!).replace(/\s+/g, ' ');
  const callee = path.isCallExpression() && child(path, 'callee');
  if (callee && callee.isMemberExpression({ computed: false }))
    return `${shortened(child(callee, 'object'))}.${textOf(child(callee, 'property'))}(…)`;
  const text = textOf(path);
  return text.length > LONGEST_NAME ? `${text.slice(0, LONGEST_NAME)}…` : text;
}

function namesFor({ path, method, receiver }: ArrayCall, border: Border, total: string): CallNames {
  const add = (name: string, type?: Declared, reassigned = false): js.Name => {
    const made = border.name(`call ${name}`, reassigned);
    made.name = name;
    givenTypes.set(made, type);
    return made;
  };
  const [text, type] = [shortened(receiver), typeOfInitialiser(receiver)];
  const mapped =
    type?.kind === 'records' || type?.kind === 'list' ? { kind: 'list' as const } : type;
  return {
    receiver: pathOf(receiver) ? undefined : add(text, type),
    length: add(`${text}.length`),
    made:
      method === 'map'
        ? add(shortened(path), mapped)
        : method === 'filter'
          ? add('the outcome of each test', builtinType('Uint8Array'))
          : undefined,
    total: method === 'reduce' ? add(total, undefined, true) : undefined,
  };
}

/** `rules` are the region's. The loop has the span of the callback. */
export function callAsLoop(
  b: Builder,
  call: ArrayCall,
  border: Border,
  rules: Rules,
  rows: NewRows,
): void {
  const { method, receiver, args } = call;
  const odd = args.find((arg, i) => i > 1 || arg.isSpreadElement());
  if (odd)
    refuseAt(['it has a spread or a third argument', 'Write out the one or two arguments.'], odd);
  if (method === 'reduce' && args[1] && /^(Object|Array|New)Expression$/.test(unwrap(args[1]).type))
    refuseAt(
      [
        'its total is an object or an array',
        'Make that first, and update it or some variables in a `forEach`.',
      ],
      args[1],
    );
  const at = spanOf(args[0].node);
  const written = unwrap(args[0]);
  const params = isFunctionPath(written)
    ? children(written, 'params').filter((param) => !param.isIdentifier({ name: 'this' }))
    : [];
  const [sum, item, position] = method === 'reduce' ? params : [undefined, ...params];
  // As in `[...Array(n)].map((_, i) => …)`, whose elements no device could read.
  const ignoresElement =
    isFunctionPath(written) &&
    !sum?.isRestElement() &&
    (!item || (item.isIdentifier() && !item.scope.getBinding(item.node.name)!.referenced));
  const nameOf = (param: NodePath | undefined, otherwise: string): string =>
    param?.isIdentifier() ? param.node.name : otherwise;
  const names = (border.call = namesFor(call, border, nameOf(sum, 'total')));

  const read = (name: js.Name, place: Span = at): js.Read => ({ kind: 'name', name, at: place });
  const whole = (value: number): js.Expr => ({ ...constant(value, 'any'), at });
  const assign = (target: js.Target, value: js.Expr): void =>
    b.emit({ kind: 'assign', target, value, at });
  const object = b.pin(names.receiver ? read(names.receiver) : b.value(receiver));
  const elementAt = (index: js.Expr): js.Expr => ({
    kind: 'index',
    object,
    index,
    at: spanOf((item ?? receiver).node),
  });
  const row = method === 'map' && !args[1] ? rowReturnedBy(written) : undefined;
  let isPlaced = false;
  const placing = (index: js.Expr): Rules => ({
    ...rules,
    value(inner, path) {
      if (isPlaced || unwrap(path).node !== row!.node) return rules.value(inner, path);
      // To fill the row may take the value in turn.
      isPlaced = true;
      rows.result(inner, row!, [read(names.made!), index]);
      return undefinedAt(at);
    },
  });
  const invoke = row ? undefined : callbackOf(b, call, border, rules);
  if (names.total) assign(read(names.total), args[1] ? b.value(args[1]) : elementAt(whole(0)));

  const first = names.total && !args[1] ? 1 : 0;
  emitCountedLoop(b, nameOf(position, 'index'), first, read(names.length), at, (index) => {
    const given = [ignoresElement ? undefinedAt(at) : elementAt(index), index, object];
    if (!invoke) return void callbackOf(b, call, border, placing(index))(given);
    const value = invoke(names.total ? [read(names.total), ...given] : given);
    if (names.total) assign(read(names.total), value);
    if (names.made) {
      const [then, otherwise] = [1, 0].map((flag) => ({ body: [], value: whole(flag) }));
      const stored =
        method === 'map'
          ? value
          : b.define({ kind: 'choose', test: { kind: 'truth', value, at }, then, otherwise, at });
      assign({ kind: 'index', object: read(names.made), index, at }, stored);
    }
  });
}
