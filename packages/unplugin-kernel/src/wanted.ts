// Which files the compiler need see, and with which options.
import { mayHoldKernels, mayHoldLoops, type PluginOptions } from '@superstep/compiler';

export const isInstalled = (filename: string): boolean =>
  /(^|[\\/])node_modules[\\/]/.test(filename);

/** Another's package has only its marked loops offloaded. */
export const optionsFor = <Options extends PluginOptions>(
  filename: string,
  options: Options,
): Options =>
  isInstalled(filename)
    ? { ...options, offload: options.offload === 'off' ? 'off' : 'marked', dumpGpuPlan: false }
    : options;

/** In another's package, the markers' words may mean anything. */
export const needsCompiling = (source: string, filename: string, options: PluginOptions): boolean =>
  (mayHoldKernels(source) || mayHoldLoops(source, optionsFor(filename, options))) &&
  (!isInstalled(filename) || source.includes('superstep'));
