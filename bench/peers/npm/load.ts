// The bundler takes in each package that is installed. It lets a missing one pass only in an
// `import()` that has its own `catch`.
import { reasonOf, Unavailable } from '../../errors';

function absent(error: NodeJS.ErrnoException): never {
  if (error.code !== 'ERR_MODULE_NOT_FOUND') throw new Error(`It did not load: ${reasonOf(error)}`);
  throw new Unavailable(
    'It is not installed. Run `node bench/peers/install.mjs`, and bundle again.',
  );
}

export const loadJax = (): Promise<typeof import('@jax-js/jax')> =>
  import('@jax-js/jax').catch(absent);
export const loadGpuJs = (): Promise<typeof import('gpu.js')> => import('gpu.js').catch(absent);
export const loadTypeGpu = (): Promise<typeof import('typegpu')> => import('typegpu').catch(absent);
