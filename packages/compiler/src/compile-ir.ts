// From a kernel that was built as IR to its artifact.
import type { Artifact, LaunchValues } from '@superstep/runtime';
import { artifactOf, type ArtifactData } from './artifact/index';
import { sizesOf } from './artifact/schedules';
import { CompileError } from './diagnostics/format';
import { Reporter } from './diagnostics/reporter';
import { constant } from './ir/build';
import type { Expr, Kernel } from './ir/nodes';
import { rewrite } from './ir/walk';
import { TARGETS, type Target } from './options';
import { GEOMETRY_OFFSETS } from './targets/c-like/closure';
import { compileLowered } from './versions';

export interface IrOptions {
  targets?: readonly Target[];
  /** Names the kernel's origin in errors. */
  filename?: string;
  /** Checks the IR after every pass. */
  verify?: boolean;
}

/** An artifact in which only the closures are source. A caller can plan a launch of it without `eval`. */
export type BuiltArtifact = Omit<Artifact, 'js' | 'check' | 'reverse'> &
  Pick<ArtifactData, 'js' | 'check' | 'reverse'>;

/** Folds what a launch computes, with the launch's values in place. */
function valueAt(formula: Expr, { params }: Kernel, values: LaunchValues): number {
  const folded = rewrite(formula, (expr) => {
    if (expr.kind === 'builtin')
      return constant(values[params.length + GEOMETRY_OFFSETS[expr.name] + expr.axis], expr.type);
    if (expr.kind !== 'read' && expr.kind !== 'length') return expr;
    const param = expr.kind === 'read' ? expr.variable : expr.array;
    return constant(values[params.indexOf(param)], expr.type);
  });
  return folded.kind === 'const' ? folded.value : 0;
}

/** Compiles what a `KernelBuilder` made. That types its variables in place, so it can be compiled only once. */
export function compileIr(
  kernel: Kernel,
  { targets = TARGETS, filename = 'built', verify = false }: IrOptions = {},
): BuiltArtifact {
  const reporter = new Reporter(filename, '');
  const [compiled] = compileLowered(kernel, reporter, verify);
  if (!compiled) throw new CompileError(reporter.diagnostics());
  const { proof } = compiled;
  const artifact = artifactOf(compiled, targets, reporter);
  // A builder makes no captures, and no shared array of computed length.
  return {
    ...artifact,
    proof: proof && ((values) => valueAt(proof, kernel, values) === 1),
    schedules: artifact.schedules?.map((schedule, i) => ({
      ...schedule,
      sizes: (values: LaunchValues) =>
        sizesOf(compiled.schedules().forms[i].form).map((size) => valueAt(size, kernel, values)),
    })),
  } as BuiltArtifact;
}
