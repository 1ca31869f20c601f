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
  /** Which loops are offloaded: those that are `marked`, which is the default; with `auto` also any that is proved parallel; or with `off` none. */
  offload?: 'marked' | 'auto' | 'off';
  /** Marks every kernel and marked loop `f32`, unless it is marked `f64` or is given doubles. */
  precision?: 'f32';
  /** Prints the decision on each loop. */
  dumpGpuPlan?: boolean;
  /** The file that `superstep run --record` wrote. It then decides where loops run. */
  profile?: string;
}

/** Throws unless `options` are valid plugin options. `source` says where they were written. */
export function checkOptions(options: unknown, source: string): PluginOptions {
  const refuse = (reason: string): never => {
    throw new TypeError(`Superstep options in ${source}: ${reason}`);
  };
  if (typeof options !== 'object' || !options || Array.isArray(options))
    refuse('expected an object.');
  const { targets, offload, precision, dumpGpuPlan, profile, ...rest } = options as Record<
    string,
    unknown
  >;
  for (const key of Object.keys(rest))
    refuse(
      `"${key}" is unknown. The options are targets, offload, precision, dumpGpuPlan and profile.`,
    );
  if (![undefined, 'marked', 'auto', 'off'].includes(offload as string))
    refuse(`"offload" must be "marked", "auto" or "off", but is ${JSON.stringify(offload)}.`);
  if (precision !== undefined && precision !== 'f32')
    refuse(`"precision" must be "f32" or left out, but is ${JSON.stringify(precision)}.`);
  if (dumpGpuPlan !== undefined && typeof dumpGpuPlan !== 'boolean')
    refuse('"dumpGpuPlan" must be true or false.');
  if (profile !== undefined && (typeof profile !== 'string' || !profile))
    refuse('"profile" must be the path of a file.');
  const given = Object.fromEntries(
    Object.entries(options as object).filter(([, value]) => value !== undefined),
  );
  if (targets === undefined) return given;
  const known = `The targets are ${TARGETS.join(', ')}.`;
  if (!Array.isArray(targets) || targets.length === 0)
    refuse(`"targets" must be a list that is not empty. ${known}`);
  for (const target of targets as Target[]) {
    if (!TARGETS.includes(target))
      refuse(`the target ${JSON.stringify(target)} is unknown. ${known}`);
  }
  return given;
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
