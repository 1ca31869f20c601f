// `if` and `switch`. A long chain of `else if` comes out flat, since targets limit nesting:
//
//   if (a) f();                 block chain {
//   else if (b) g();              if (a) { f(); jump chain }
//   …                             if (b) { g(); jump chain }
//   else h();                     … h() }
import type { NodePath } from '@babel/traverse';
import type * as js from '../../ir/dynamic';
import { LIMITS } from '../../limits';
import { child, children, spanOf } from '../parse';
import type { Builder } from './builder';
import { hoistFromCases } from './declarations';

function branch(b: Builder, path: NodePath, after: js.Stmt[], otherwise?: NodePath): void {
  const written = child(path, 'test');
  const test = b.condition(written);
  b.emit({
    kind: 'if',
    test,
    then: [...b.body(() => b.statement(child(path, 'consequent'))), ...after],
    otherwise: b.body(() => otherwise && b.statement(otherwise)),
    at: spanOf(written.node),
  });
}

export function ifStatement(b: Builder, path: NodePath): void {
  const chain: NodePath[] = [];
  let last = path;
  for (; last.isIfStatement(); last = child(last, 'alternate')) chain.push(last);
  if (chain.length <= LIMITS.chain) return branch(b, path, [], child(path, 'alternate'));
  const [label, at] = [{ name: 'chain' }, spanOf(path.node)];
  const body = b.body(() => {
    for (const link of chain) branch(b, link, [{ kind: 'jump', label, implicit: true, at }]);
    b.statement(last);
  });
  return b.emit({ kind: 'block', label, body, at });
}

export function switchStatement(b: Builder, path: NodePath): void {
  const subject = b.value(child(path, 'discriminant'));
  hoistFromCases(b, path);
  const label = { name: 'switch' };
  const cases = children(path, 'cases').map((one) => {
    const test = child(one, 'test');
    return {
      test: test.node ? b.arm(() => b.value(test)) : undefined,
      body: b.body(() => children(one, 'consequent').forEach((inner) => b.statement(inner)), {
        names: [],
        exit: label,
        implicit: true,
      }),
    };
  });
  b.emit({ kind: 'switch', label, subject, cases, at: spanOf(path.node) });
}
