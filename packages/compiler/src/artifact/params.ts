// What an artifact says of a kernel's parameters, and of what else it takes from outside.
import type {
  ElementType,
  FieldLayout,
  ObjectLayout,
  Param,
  RecordLayout,
  ScalarType,
} from '@superstep/runtime';
import { filledBuffers } from '../analysis/usage';
import { ARGUMENTS, LINKED, type Input } from '../ir/boundary';
import { layoutOf } from '../ir/layout';
import { type ArrayVariable, type Kernel } from '../ir/nodes';
import { mentionedIn } from '../ir/walk';
import type { DeclaredRecord } from '../frontend/declared';
import type { CompiledKernel } from '../pipeline';

function recordLayout(buffer: ArrayVariable, type: DeclaredRecord): RecordLayout {
  const { size, offsets } = layoutOf(buffer);
  const fields = offsets.entries();
  const describe = ({ members, tuple, tag, variants }: DeclaredRecord): ObjectLayout => ({
    members: [...members].flatMap(([name, member]): [string, FieldLayout | ObjectLayout][] => {
      if (member.kind === 'record') return [[name, describe(member)]];
      if (member.kind !== 'scalar') return [];
      const [{ element, annotation }, offset] = fields.next().value!;
      const strings = annotation === 'text' ? (member.literals as string[]) : undefined;
      return [
        [
          name,
          {
            type: annotation === 'boolean' ? 'bool' : (element as ScalarType),
            offset,
            strings,
            isNumber: annotation === 'number' || undefined,
          },
        ],
      ];
    }),
    tuple,
    tag,
    variants,
  });
  return { size, ...describe(type) };
}

const listed = (paths?: Set<string>): string[] | undefined =>
  paths?.size ? [...paths] : undefined;

export function paramsOf({ kernel, usage, mayShareView }: CompiledKernel): Param[] {
  const filled = filledBuffers(kernel);
  // Without the marker, a launch tests each argument that it would round.
  const isRounded = kernel.options.f32 && !kernel.options.wraps;
  return kernel.params.map((param): Param => {
    const { name } = param;
    const { argument, strings, optional, presumed, iterated, record }: Partial<Input> =
      kernel.boundary.inputs.get(param) ?? {};
    if (param.kind === 'variable') {
      return {
        name,
        argument,
        type: param.type as ScalarType,
        strings,
        optional: optional || (presumed && !mentionedIn(kernel.body).has(param)) || undefined,
        isNumber: (isRounded && param.annotation === 'number' && param.type === 'f32') || undefined,
      };
    }
    // A reference into one buffer of records knows nothing of a change through another.
    const isLike = (other: ArrayVariable): boolean =>
      other.element === param.element &&
      other.narrow === param.narrow &&
      !other.fields &&
      !param.fields;
    const sameViewAs = kernel.params.flatMap((other, i) =>
      other !== param && other.kind === 'array' && isLike(other) && mayShareView(param, other)
        ? [i]
        : [],
    );
    return {
      name,
      argument,
      type: record
        ? recordLayout(param, record.type)
        : (param.narrow ?? (param.element as ElementType)),
      array: true,
      optional: optional || undefined,
      reads: usage.read.has(param),
      writes: usage.written.has(param),
      iterated,
      fills: filled.has(param) || undefined,
      sameViewAs: sameViewAs.length > 0 ? sameViewAs : undefined,
      mutates: listed(record?.mutates),
      replaces: listed(record?.replaces),
    };
  });
}

/** The function that gives the parameters' values, unless they are simply the arguments. */
export function inputsOf({ boundary }: Kernel): string | undefined {
  const accesses = [...boundary.inputs.values()].map(({ access }) => access);
  const direct =
    accesses.length === boundary.arguments.length &&
    accesses.every((access, i) => access === `${ARGUMENTS}[${i}]`);
  return direct ? undefined : `(${ARGUMENTS}, ${LINKED}) => [${accesses.join(', ')}]`;
}

export const assumedBy = ({ boundary: { assumptions } }: Kernel): string | undefined =>
  assumptions.size > 0 ? `(${LINKED}) => [${[...assumptions.keys()].join(', ')}]` : undefined;

const holdsTuple = ({ tuple, members }: DeclaredRecord): boolean =>
  !!tuple || [...members.values()].some((member) => member.kind === 'record' && holdsTuple(member));

/** The function that gives the tuples from outside, if the kernel may go through one or one in a buffer. */
export function tuplesOf({
  boundary: { iteratesTuples, tuples, inputs },
}: Kernel): string | undefined {
  const inBuffers = [...inputs.values()].some(({ record }) => record && holdsTuple(record.type));
  if (!iteratesTuples || !(tuples || inBuffers)) return undefined;
  const pairs = [...(tuples ?? [])].map(([access, name]) => `[${JSON.stringify(name)}, ${access}]`);
  return `(${ARGUMENTS}, ${LINKED}) => [${pairs.join(', ')}]`;
}
