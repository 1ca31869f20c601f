import type { Node } from '@babel/types';
import { problem, type Problem } from '../../diagnostics/reporter';
import { spanOf } from '../parse';

const ON_THE_HOST = 'Do this outside the kernel, and pass the result as a number or a typed array.';
const REPORT_BY_ARRAY = 'Write a status to an array, and test it after the launch.';

export const OUTER_THIS: [what: string, fix: string] = [
  'The `this` of the code around it',
  'Pass the object as an argument.',
];

const KNOWN: Partial<Record<Node['type'], [what: string, fix: string]>> = {
  TemplateLiteral: ['A string that is built at run time', 'Only the console can be given one.'],

  RegExpLiteral: ['A regular expression', ON_THE_HOST],

  ThisExpression: OUTER_THIS,
  AwaitExpression: ['`await`', ON_THE_HOST],
  YieldExpression: ['`yield`', ON_THE_HOST],

  TryStatement: ['`try`', REPORT_BY_ARRAY],
};

export function unsupported(node: Node, what?: string, fix = ON_THE_HOST): Problem {
  const generic = `This ${node.type.replace(/(?<=[a-z])[A-Z]/g, ' $&').toLowerCase()}`;
  const wording: [string, string] = what ? [what, fix] : (KNOWN[node.type] ?? [generic, fix]);
  return problem('unsupported-syntax', spanOf(node), ...wording);
}
