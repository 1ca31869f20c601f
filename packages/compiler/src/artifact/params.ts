// What an artifact says of a kernel's parameters, and of what else it takes from outside.
import type { ArrayParam } from '@superstep/runtime';
import type {
  ElementType,
  FieldLayout,
  ObjectLayout,
  Param,
  RecordLayout,
  ScalarType,
} from '@superstep/runtime';
import { filledBuffers } from '../analysis/usage';
import { fieldBehind, type DeclaredRecord } from '../frontend/declared';
import { ARGUMENTS, CLASS_FINDER, classFinder, LINKED, type Input } from '../ir/boundary';
import { layoutOf } from '../ir/layout';
import type { ArrayVariable, Kernel } from '../ir/nodes';
import { mentionedIn } from '../ir/walk';
import type { CompiledKernel } from '../pipeline';

function recordLayout(buffer: ArrayVariable, type: DeclaredRecord): RecordLayout {
  const { size, offsets } = layoutOf(buffer);
  const fields = offsets.entries();
  const describe = ({
    members,
    tuple,
    tag,
    variants,
    holds,
    pool,
  }: DeclaredRecord): ObjectLayout => ({
    members: [...members].flatMap(([own, member]): [string, FieldLayout | ObjectLayout][] => {
      const [name, onlyIn] = fieldBehind(own);
      if (member.kind === 'record') return [[name, { ...describe(member), onlyIn }]];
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
            onlyIn,
            isNumber: annotation === 'number' || undefined,
          },
        ],
      ];
    }),
    tuple,
    tag,
    variants: variants?.map(([value, names]) => [
      value,
      names.filter((name) => !fieldBehind(name)[1]),
    ]),
    holds,
    pool,
  });
  return { size, ...describe(type) };
}

const listed = (paths?: Set<string>): string[] | undefined =>
  paths?.size ? [...paths] : undefined;

export function paramsOf({ kernel, usage, mayShareView }: CompiledKernel): Param[] {
  const filled = filledBuffers(kernel);
  // Without the marker, a launch tests each argument that it would round.
  const isRounded = kernel.options.f32 && !kernel.options.wraps;
  const inputs = kernel.params.map((param) => kernel.boundary.inputs.get(param));
  const typeOf = (param: ArrayVariable, input?: Input): ArrayParam['type'] => {
    if (input?.marks) return recordLayout(param, input.marks.type);
    if (!input?.record) return param.narrow ?? (param.element as ElementType);
    const pools: RecordLayout['pools'] = [];
    inputs.forEach((other, i) => {
      if (other?.pool?.[0] === input && !other.marks)
        pools[other.pool[1]] = typeOf(kernel.params[i] as ArrayVariable, other);
    });
    return {
      ...recordLayout(param, input.record.type),
      pools: pools.length > 0 ? pools : undefined,
    };
  };
  return kernel.params.map((param, position): Param => {
    const { name } = param;
    const {
      argument,
      strings,
      optional,
      presumed,
      iterated,
      record,
      pool,
      nested,
      marks,
      lacksMarks,
    }: Partial<Input> = kernel.boundary.inputs.get(param) ?? {};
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
      !param.fields &&
      !pool;
    const sameViewAs = kernel.params.flatMap((other, i) =>
      other !== param && other.kind === 'array' && isLike(other) && mayShareView(param, other)
        ? [i]
        : [],
    );
    return {
      name,
      argument,
      type: typeOf(param, inputs[position]),
      array: true,
      pool: pool && [inputs.indexOf(pool[0]), pool[1]],
      axes: nested?.axes,
      isRectangular: nested?.isRectangular || undefined,
      optional: optional || undefined,
      reads: usage.read.has(param),
      writes: usage.written.has(param),
      iterated,
      fills: filled.has(param) || undefined,
      sameViewAs: sameViewAs.length > 0 ? sameViewAs : undefined,
      mutates: listed(record?.mutates),
      replaces: listed(record?.replaces),
      moves: record?.replaces.size ? [...record.moves] : undefined,
      makes: listed(record?.makes),
      passes: record?.passes && [...record.passes],
      forbids: record?.forbids && [...record.forbids.values()],
      isDense: record?.isDense,
      spreads: listed(record?.spreads),
      drops: listed(record?.drops),
      assigns: record?.assigns && [...record.assigns.values()],
      marks: marks && { slots: marks.slots, saves: marks.saves || undefined },
      marked: record?.marked,
      lacksMarks,
      constructs: listed(
        new Set(
          [...(record?.classes ?? [])].filter((tag) => kernel.boundary.constructed?.has(tag)),
        ),
      ),
    };
  });
}

/** The function that gives the parameters' values, unless they are simply the arguments. */
export function inputsOf({ boundary }: Kernel): string | undefined {
  const accesses = [...boundary.inputs.values()].map(({ access }) => access);
  const direct =
    accesses.length === boundary.arguments.length &&
    accesses.every((access, i) => access === `${ARGUMENTS}[${i}]`);
  const finder =
    accesses.some((access) => access.includes(CLASS_FINDER)) && boundary.classes
      ? `, ${CLASS_FINDER} = ${classFinder(boundary)}`
      : '';
  return direct ? undefined : `(${ARGUMENTS}, ${LINKED}${finder}) => [${accesses.join(', ')}]`;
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

/** A class may be declared after a launch that does not need it, so each is read only when it is asked for. */
export function prototypesOf({ boundary: { classes, inputs } }: Kernel): string | undefined {
  if (![...inputs.values()].some(({ record }) => record?.replaces.size)) return undefined;
  const pairs = [...(classes ?? [])].flatMap(([tag, { access }]) =>
    access ? `[${JSON.stringify(tag)}, () => ${access}.prototype]` : [],
  );
  return pairs.length > 0 ? `() => [${pairs.join(', ')}]` : undefined;
}

export function storedOf({ boundary: { stored } }: Kernel): string | undefined {
  const all = [...(stored?.values() ?? [])].map(
    ({ name, access, hasClass }) => `[${JSON.stringify(name)}, ${access}, ${hasClass}]`,
  );
  return stored && `(${ARGUMENTS}, ${LINKED}, ${CLASS_FINDER}) => [${all.join(', ')}]`;
}

export function spreadOf({ boundary: { spread = new Map() } }: Kernel): string | undefined {
  const all = [...spread].map(([{ name, access, names }, { isPassed, isSpread, forbids }]) => {
    const rest = { name, names, forbids: [...forbids], isPassed, isSpread };
    return `[${access}, ${JSON.stringify(rest)}]`;
  });
  if (all.length === 0) return undefined;
  return `(${ARGUMENTS}, ${LINKED}, ${CLASS_FINDER}) => [${all.join(', ')}]`;
}

export const classOf = ({ boundary }: Kernel): string | undefined =>
  boundary.classes && `(ss_object) => ${classFinder(boundary)}(ss_object)`;
