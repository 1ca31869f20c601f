/** What a kernel can be compiled to. */
export type Target = 'cuda' | 'opencl' | 'spirv' | 'wgsl' | 'wasm' | 'js' | 'check';

export const TARGETS: readonly Target[] = [
  'cuda',
  'opencl',
  'spirv',
  'wgsl',
  'wasm',
  'js',
  'check',
];
/** Those for which an intrinsic can give source. */
export const SOURCE_TARGETS: readonly string[] = ['cuda', 'opencl', 'wgsl'];

/** The options that every build adapter takes. */
export interface PluginOptions {
  /** What to compile kernels to. The default is every target that the build can use: no `cuda`, `opencl` or `spirv` for a browser, and no `check` in production. */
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

/** What an adapter knows of the build. */
export interface Environment {
  production?: boolean;
  browser?: boolean;
}

/** The options with the targets that suit a build, unless they name their own. */
export function forEnvironment(
  options: PluginOptions,
  { production, browser }: Environment,
): PluginOptions {
  const dropped = [
    ...(production ? ['check'] : []),
    ...(browser ? ['cuda', 'opencl', 'spirv'] : []),
  ];
  return { targets: TARGETS.filter((target) => !dropped.includes(target)), ...options };
}
