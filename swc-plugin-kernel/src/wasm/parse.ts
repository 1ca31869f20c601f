// Parses printed code on a small stack. A long sum prints as hundreds of nested brackets, and Babel
// takes a dozen calls for each, so such code is parsed in pieces, from the inside.
import { parseExpression } from '@babel/parser';
import { traverseFast, type Expression } from '@babel/types';

const PIECE_HEIGHT = 12;
const STRING_OR_BRACKET = /(["'`])(?:\\.|(?!\1)[^\\])*\1|[()]/g;
/** What comes before a bracket that starts an operand, with the name of a function that it calls. */
const OPERAND = /(?:\(|[-+*/%|&^=?:,<>] )([\w$.]*)$/;

export const overflowed = (error: unknown): boolean =>
  error instanceof RangeError && /stack/.test(error.message);

const parse = (text: string, startIndex = 0): Expression =>
  parseExpression(text, { attachComment: false, startIndex });

function inPieces(whole: string): Expression {
  const pieces = new Map<string, Expression>();
  function joined(text: string, start?: number): Expression {
    const root = parse(text, start);
    const holes: Expression[] = [];
    traverseFast(root, (node) => {
      if (node.type === 'Identifier' && pieces.has(node.name)) holes.push(node);
    });
    for (const hole of holes) Object.assign(hole, pieces.get((hole as { name: string }).name));
    return root;
  }

  let text = whole;
  const open = [{ at: 0, height: 0 }];
  for (const { 0: token, index } of whole.matchAll(STRING_OR_BRACKET)) {
    if (token === '(') open.push({ at: index, height: 0 });
    if (token !== ')') continue;
    const { at, height } = open.pop()!;
    const callee = OPERAND.exec(text.slice(Math.max(at - 40, 0), at))?.[1];
    if (height < PIECE_HEIGHT || callee === undefined) {
      open.at(-1)!.height = Math.max(open.at(-1)!.height, height + 1);
      continue;
    }
    // The name is padded, so that the source map's offsets hold.
    const [start, end, name] = [at - callee.length, index + 1, `ss_piece${pieces.size}`];
    pieces.set(name, joined(text.slice(start, end), start));
    text = text.slice(0, start) + name.padEnd(end - start) + text.slice(end);
  }
  return joined(text);
}

export function parsePrinted(text: string): Expression {
  try {
    return parse(text);
  } catch (error) {
    if (overflowed(error)) return inPieces(text);
    throw error;
  }
}
