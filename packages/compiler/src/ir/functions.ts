// A kernel's functions, and copies of code.
import { isEffect, type Definition, type Label, type Routine, type Stmt } from './nodes';
import {
  declaredIn,
  isLabelled,
  rewrite,
  rewriteExpressions,
  rewriteStatements,
  visitExpressions,
  visitStatements,
  type Slot,
} from './walk';

export const functionsIn = (body: Stmt[]): Definition[] =>
  body.filter((stmt) => stmt.kind === 'function');

export const functionsByLabel = (body: Stmt[]): Map<Label, Definition> =>
  new Map(functionsIn(body).map((callee) => [callee.label, callee]));

export const asRoutine = ({ label, params, results, body }: Definition): Routine => ({
  name: label.name,
  exit: label,
  params,
  results,
  body,
});

/** Statements and expressions, with each function counted once. */
export function sizeOfCode(body: Stmt[]): number {
  let size = 0;
  visitStatements(body, () => size++);
  visitExpressions(body, () => size++);
  return size;
}

type Name = Slot | Label;

/** The members by which a node names variables, arrays or labels. */
const NAMING = ['variable', 'array', 'lanes', 'label', 'counter', 'result', 'params', 'results'];

/** A copy with variables, arrays and labels of its own, so that it can stand beside the original. `given` renames any. */
export function duplicate(body: Stmt[], given: ReadonlyMap<Name, Name> = new Map()): Stmt[] {
  const own: Name[] = [...declaredIn(body)];
  visitStatements(body, (stmt) => {
    if (isLabelled(stmt)) own.push(stmt.label);
    if (stmt.kind === 'function') own.push(...stmt.params, ...stmt.results);
  });
  const copies = new Map(own.map((name) => [name, { ...name }]));
  const copyOf = (name: Name): Name => given.get(name) ?? copies.get(name) ?? name;
  const renamed = <Node extends object>(node: Node): Node => {
    let copy = node as Record<string, Name | Name[] | undefined>;
    for (const key of NAMING) {
      const named = copy[key];
      if (named)
        copy = { ...copy, [key]: Array.isArray(named) ? named.map(copyOf) : copyOf(named) };
    }
    return copy as Node;
  };
  const inExpressions = rewriteExpressions(body, renamed);
  return rewriteStatements(inExpressions, (stmt) =>
    renamed(isEffect(stmt) && stmt.like ? { ...stmt, like: rewrite(stmt.like, renamed) } : stmt),
  );
}
