export type Draw = (pixels: Uint32Array, width: number, height: number) => unknown;

/** Runs a CommonJS module, and gives its default export. */
export async function load(code: string, superstep: object): Promise<Draw> {
  // A bundled module's getters would slow the plain loop, so each is copied.
  const modules = new Map([['superstep', { ...superstep }]]);
  if (code.includes('superstep/std'))
    modules.set('superstep/std', { ...(await import('superstep/std')) });
  const require = (name: string): object => {
    const found = modules.get(name);
    if (found) return found;
    throw new Error(`The playground has "superstep" and "superstep/std", and not "${name}".`);
  };
  const exports: { default?: unknown } = {};
  const AsyncFunction = load.constructor as FunctionConstructor;
  await new AsyncFunction('require', 'exports', code)(require, exports);
  if (typeof exports.default !== 'function')
    throw new Error('The program needs `export default function draw(pixels, width, height)`.');
  return exports.default as Draw;
}
