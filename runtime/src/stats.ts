/** Totals for this thread, over all devices. */
export interface Stats {
  launches: number;
  bytesToDevice: number;
  bytesToHost: number;
  /** The time of those copies, without their wait for earlier work. */
  msToDevice: number;
  msToHost: number;
  /** Device memory that holds data now. */
  liveBytes: number;
  /** Device memory that waits to be reused. */
  pooledBytes: number;
  /** The times that a kernel's code was found in memory, on disk or prebuilt. */
  cacheHits: number;
  /** The times that it had to be compiled. */
  cacheMisses: number;
}

export const totals: Stats = {
  launches: 0,
  bytesToDevice: 0,
  bytesToHost: 0,
  msToDevice: 0,
  msToHost: 0,
  liveBytes: 0,
  pooledBytes: 0,
  cacheHits: 0,
  cacheMisses: 0,
};

/** What the runtime has done so far, and the device memory that it holds. */
export const stats = (): Stats => ({ ...totals });
