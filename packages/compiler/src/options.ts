/** What a kernel can be compiled to. */
export type Target = 'cuda' | 'opencl' | 'wgsl' | 'js';

export const TARGETS: readonly Target[] = ['cuda', 'opencl', 'wgsl', 'js'];

/** The options that every build adapter takes. */
export interface PluginOptions {
  /** What to compile kernels to. The default is every target. */
  targets?: readonly Target[];
}

/** Throws unless `options` are valid plugin options. `source` says where they were written. */
export function checkOptions(options: unknown, source: string): PluginOptions {
  const refuse = (reason: string): never => {
    throw new TypeError(`Superstep options in ${source}: ${reason}`);
  };
  if (typeof options !== 'object' || !options || Array.isArray(options))
    refuse('expected an object.');
  const { targets, ...rest } = options as Record<string, unknown>;
  for (const key of Object.keys(rest)) refuse(`"${key}" is unknown. The only option is "targets".`);
  if (targets === undefined) return {};
  const known = `The targets are ${TARGETS.join(', ')}.`;
  if (!Array.isArray(targets) || targets.length === 0)
    refuse(`"targets" must be a list that is not empty. ${known}`);
  for (const target of targets as Target[]) {
    if (!TARGETS.includes(target))
      refuse(`the target ${JSON.stringify(target)} is unknown. ${known}`);
  }
  return { targets: targets as Target[] };
}
