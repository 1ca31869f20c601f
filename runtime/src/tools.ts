// The entry of @superstep/runtime, for the tools, which bundle what they import. It adds what only the
// command needs, and no app should have to load.
export * from './internal';
export { defines, emulates, missingFeature } from './backend';
export { Nvrtc } from './backends/cuda/nvrtc';
export type { OpenClDriver } from './backends/opencl/driver';
export { awaiting } from './backends/work';
export { cacheBytes, cacheFolder, storedIn } from './cache/disk';
export { findAdapter, surveyAll } from './devices';
export { sharedConstants } from './launch/plan';
export { columns, tableOf, traceOf } from './profile/report';
export { FOLDER_VARIABLE } from './profile/sink';
export type { Span } from './profile/spans';
