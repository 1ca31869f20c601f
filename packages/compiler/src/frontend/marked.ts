// Adapters load this before the compiler, so it imports no code.
import type { Comment } from '@babel/types';
import type { PluginOptions } from '../options';

/** Whether a file can hold a kernel or a helper for one. It costs two string searches. */
export const mayHoldKernels = (source: string): boolean =>
  source.includes('@kernel') || source.includes('@device');

const LOOP_WORD = /@(?:force_|never_)?gpu(?![\w/-])/;

/** Such a file is not even parsed. */
const LEFT_ALONE = /^(#!.*\n)?\/\/ @never_gpu\r?\n\r?\n/;

/** Whether a file can hold a loop that these options offload or list. */
export function mayHoldLoops(source: string, { offload, dumpGpuPlan }: PluginOptions): boolean {
  if (!dumpGpuPlan && offload === 'off') return false;
  if (source.includes('gpu') && LOOP_WORD.test(source))
    return !!dumpGpuPlan || !LEFT_ALONE.test(source);
  return (offload === 'auto' || !!dumpGpuPlan) && /\b(?:for|while)\b/.test(source);
}

export interface LoopMarker {
  kind: 'gpu' | 'force_gpu' | 'never_gpu';
  words: string[];
  comment: Comment;
}

export function loopMarker(comment: Comment): LoopMarker | undefined {
  const documentation = comment.type === 'CommentBlock' && comment.value.startsWith('*');
  const start = documentation ? '^[\\s*]*|\\n[ \\t*]*' : '^[\\s*!]*';
  const [, kind, rest] =
    new RegExp(`(?:${start})@((?:force_|never_)?gpu)(?![\\w/-])(.*)`).exec(comment.value) ?? [];
  if (!kind) return undefined;
  // A colon or a dash starts a remark.
  const words = rest
    .replace(/[:(–—].*|\s[-@].*|\*+$/, '')
    .split(/[\s,]+/)
    .filter(Boolean);
  return { kind: kind as LoopMarker['kind'], words, comment };
}

const OPTION = /^(block=.*|f32|f64|unchecked|fastmath|strict|grad)$/;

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
