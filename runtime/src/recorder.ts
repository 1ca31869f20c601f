// The door by which superstep/graph takes launches: a capture, or a tape.

export const RECORD: unique symbol = /* @__PURE__ */ Symbol.for('superstep.record');

export interface Recorder {
  [RECORD](kernel: unknown, shape: unknown, args: unknown[]): Promise<void>;
}

/** `capture` is present while its callback runs. `refuse` throws. */
export const recorders: { capture?: Recorder & { refuse(what: string): never } } = {};
