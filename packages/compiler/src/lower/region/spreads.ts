// A spread of one of the host's objects copies the members that its type lists. A guard tests that it has just those.
import { Refusal } from '../../diagnostics/refusal';
import { isPrivate } from '../../frontend/classes';
import type { Expr, Span } from '../../ir/nodes';
import { printExpression } from '../../output/expressions';
import type { Lowering } from '../context';
import { addMember, newRecord } from '../objects/records';
import type { RecordValue } from '../values';
import { hostMember, statedNames } from './host-values';
import type { MethodTest } from './methods';
import type { KnownForm } from './new-objects';

export function spreadOfHost(cx: Lowering, given: Expr, at: Span): RecordValue {
  const names = statedNames(cx, given).members?.filter((name) => !isPrivate(name));
  if (!names)
    throw new Refusal(
      [
        `it copies \`${printExpression(given)}\`, whose members the build cannot tell`,
        'Give it a type that lists them, or name the members.',
      ],
      at,
    );
  const [object, copy] = [cx.keep(given, 'object'), newRecord(cx, at)];
  const text = `just ${names.join(', ')}`;
  const test = { name: 'keys', kind: 'value' as const, methods: [], keys: { names }, text };
  cx.setting.region!.methods.guard(cx, object, test, at);
  for (const name of names) addMember(cx, copy, name, hostMember(object, name, at), at);
  return copy;
}

/** The order of the members shows if the copy may be stored. */
export function withOrder(test: MethodTest, forms: KnownForm[]): MethodTest {
  const { keys } = test;
  const isShown = ({ form }: KnownForm): boolean =>
    'names' in form && keys!.names.filter((name) => form.names.includes(name)).length > 1;
  return keys && forms.some(isShown)
    ? { ...test, keys: { ...keys, areInOrder: true }, text: `${test.text}, in that order` }
    : test;
}
