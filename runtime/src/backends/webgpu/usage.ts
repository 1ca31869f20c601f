// Node has no GPUBufferUsage or GPUMapMode among its globals.
export const USAGE = {
  mapRead: 1,
  copySource: 4,
  copyTarget: 8,
  uniform: 64,
  storage: 128,
  queryResolve: 512,
};
export const MAP_READ = 1;
