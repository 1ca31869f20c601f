/** A result that disagrees with its reference. */
export class WrongResult extends Error {}

/** Something that this machine lacks, which is no failure. */
export class Unavailable extends Error {}

export const reasonOf = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);
