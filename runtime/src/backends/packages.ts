// Finds the packages that hold native code. No bundler can take those in, so none may see them.
import Module from 'node:module';
import { join } from 'node:path';

export interface Found {
  path: string;
  load(): unknown;
}

/** In a bundle this file is somewhere else, or nowhere, so the app's own places are tried too. */
export function findPackage(name: string): Found {
  const requireFrom: typeof Module.createRequire = Reflect.get(Module, 'createRequire');
  const places = [
    typeof __filename === 'string' && __filename,
    process.argv[1],
    join(process.cwd(), 'app'),
  ];
  let first: unknown;
  for (const place of places) {
    // pnpm shows a dependency only to the package that lists it.
    for (const indirect of place ? [true, false] : []) {
      try {
        const near = requireFrom(place as string);
        const load = indirect ? requireFrom(near.resolve('superstep/package.json')) : near;
        return { path: load.resolve(name), load: () => load(name) };
      } catch (error) {
        if ((error as Error).name === 'NotCapable') throw error;
        if (!indirect) first ??= error;
      }
    }
  }
  throw new Error(`The package "${name}" is not installed where this program can find it.`, {
    cause: first,
  });
}
