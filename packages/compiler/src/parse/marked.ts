// Adapters load this before the compiler, so it imports no code.
import type { Comment } from '@babel/types';

/** Whether a file can hold a kernel or a helper for one. It costs two string searches. */
export const mayHoldKernels = (source: string): boolean =>
  source.includes('@kernel') || source.includes('@device');

const OPTION = /^(block=.*|f64|unchecked|fastmath|strict|grad)$/;

/** The words after the marker, or undefined if the comment is not a marker. */
export function markerWords(comment: Comment): string[] | undefined {
  const documentation = comment.type === 'CommentBlock' && comment.value.startsWith('*');
  const pattern = documentation
    ? /(?:^\*|\s)@kernel(?![\w/-])(.*)/
    : /^[\s*]*@kernel(?![\w/-])(.*)/;
  const match = pattern.exec(comment.value);
  const words = match?.[1]
    .replace(/(^|\s)@.*|\*+$/, '')
    .replace(/\s*=\s*/g, '=')
    .split(/[\s,]+/)
    .filter(Boolean);
  // "Used by the @kernel below" is prose.
  const midSentence = match && /[a-z] *$/i.test(comment.value.slice(0, match.index));
  return midSentence && words!.length > 0 && !OPTION.test(words![0]) ? undefined : words;
}
