// Dawn polls through `setImmediate` while it has work, which takes a whole core from a software driver.
const { setImmediate: atOnce } = globalThis;

const isNative = (callback) => String(callback).includes('[native code]');

globalThis.setImmediate = (callback, ...args) =>
  isNative(callback) ? setTimeout(callback, 1, ...args) : atOnce(callback, ...args);
