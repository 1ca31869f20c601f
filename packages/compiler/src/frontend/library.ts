// Reads one function of a library that is written in the kernel language.
import traverse from '@babel/traverse';
import type { NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { traverseFast } from '@babel/types';
import type { Span } from '../ir/nodes';
import { parseFile } from './parse';

/** A routine, after the declarations of its text that it needs. To parse the whole text would slow each build's start. */
export function excerpt(text: string, name: string): string {
  const declarations = new Map(
    text.split(/^(?=function |const )/m).map((part) => [/^\w+ (\w+)/.exec(part)?.[1], part]),
  );
  const needed = new Set([name]);
  for (const one of needed)
    for (const word of declarations.get(one)!.match(/[\w$]+/g)!)
      if (declarations.has(word)) needed.add(word);
  const others = [...declarations].filter(([one]) => one !== name && needed.has(one!));
  return [...others.map(([, part]) => part), declarations.get(name)].join('');
}

type Declaration = NodePath<t.FunctionDeclaration>;

/** With `caller`, all of it has that place, so that an error in it is shown at the user's own line. */
export function lastDeclaration(source: string, caller?: Span): Declaration {
  const file = parseFile(source, 'library.ts');
  if (caller)
    traverseFast(file, (node) => {
      const { start, end, filename } = caller;
      node.loc = {
        start,
        end,
        filename,
        library: [node.start!, node.end!],
      } as Span as t.SourceLocation;
    });
  let last: NodePath;
  traverse(file, {
    Statement(path) {
      last = path;
      path.skip();
    },
  });
  return last! as Declaration;
}
