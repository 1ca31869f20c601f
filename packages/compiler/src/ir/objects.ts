// Objects have no addresses: lowering gives each number in one a variable or an array of its own.
// It notes what the source does with them, so that analysis/sharing.ts can tell where that would show.
import type { Span } from './nodes';

/** A place that holds an object. */
export interface Holder {
  name: string;
  /** It stands for every element of an array. */
  many?: boolean;
  /** It stands for the elements of an array that is stored as a row, or for those of the rows. */
  isArray?: boolean;
  /** Code outside the kernel can see it. */
  outlives?: boolean;
  /** For a single object from outside: the JavaScript that gives it. */
  access?: string;
  /** For such an object: the members of its type. */
  names?: string[];
  /** It holds only `undefined` or `null`. */
  isNothing?: boolean;
  /** How many loops are around its declaration. */
  loopDepth?: number;
}

/** An object that was taken from a holder in which another may take its place. */
export interface Reference {
  holder: Holder;
  /** Names the expression that took it. */
  key: string;
}

/** How an object is reached. */
export interface Handle {
  holder: Holder;
  reference?: Reference;
}

/** What a comparison reads and writes in place of a member. */
export const IDENTITY = '===';

export type ObjectEvent = { kind: 'object'; at: Span } & (
  | { event: 'create'; holder: Holder }
  | { event: 'refer'; reference: Reference }
  /** With no member, all of them. */
  | ({ event: 'read' | 'write'; member?: string } & Handle)
  /** `overrides` are the members so far that `from` is not known to have. Unless `isMarked`, the launch cannot tell what `to` was made of. */
  | { event: 'spread'; from: Holder; to: Holder; overrides: string[]; isMarked: boolean }
  /** Between two of these, the objects of an array only change places. None is in more of them afterwards. */
  | { event: 'shuffle'; holders: Holder[]; isDone: boolean }
  /** Where JavaScript would share each object, all at once. */
  | { event: 'copy'; pairs: [from: Holder, to: Holder][] }
);
