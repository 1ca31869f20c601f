/** What CUDA has told of each card, by its UUID. The other APIs cannot ask. */
export const doubleSlowdowns = new Map<string | undefined, number>();
