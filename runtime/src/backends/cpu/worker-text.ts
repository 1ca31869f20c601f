/** The code of worker.ts. The build puts it here: see scripts/worker.mjs. */
export declare const WORKER_TEXT: string;
