// How a kernel's parameters get their values from the program around it.
import type { Assumption, MarksLayout } from '@superstep/runtime';
import type { FieldPath } from '../frontend/classes';
import type { DeclaredRecord } from '../frontend/declared';
import type { ArrayVariable, Expr, Parameter, Span } from './nodes';
import type { Holder } from './objects';

/** The names under which generated code finds the launch's arguments, and helpers' variables. */
export const ARGUMENTS = 'ss_arguments';
export const LINKED = 'ss_linked';
const CONSTRUCTOR = 'ss_class';
export const CLASS_FINDER = 'ss_classOf';

export interface Input {
  /** JavaScript that gives the value, at the kernel's place in the source. */
  access: string;
  /** The argument that it is, or is a part of. */
  argument?: number;
  strings?: string[];
  optional?: boolean;
  /** A member that only a helper's parameter promises. It may be absent if the kernel never reads it. */
  presumed?: boolean;
  /** The kernel goes through it with `for...of`, a pattern or a spread. */
  iterated?: boolean;
  /** For a buffer of records: their type, and the objects in one that the kernel changes. */
  record?: {
    type: DeclaredRecord;
    mutates: Set<string>;
    replaces: Set<string>;
    moves: Set<string>;
    makes: Set<string>;
    /** The places in one that objects are stored in. */
    targets: Map<Holder, { path: string; hasClass: boolean; isTuple?: boolean }>;
    /** The tags of the classes that those may have. */
    classes: Set<string>;
    /** A method of arrays would skip its holes. */
    isDense?: boolean;
    /** The copies that it compares with elements: the holder of those, and the place. */
    compared?: Map<Holder, [Holder, Span]>;
    /** The objects that it spreads. */
    spreads?: Set<string>;
    /** The path of each of its objects. */
    holders?: Map<Holder, string>;
    /** The objects that it may store or spread into an argument, and whether marks always tell so. */
    passes?: Map<string, boolean>;
    /** The members that objects must not have, each with the path of its object. */
    forbids?: Map<string, [path: string, name: string]>;
    /** The members of stored objects that the type lacks. */
    drops?: Set<string>;
    /** The members that it assigns, each with the path of its object. */
    assigns?: Map<string, [path: string, name: string]>;
    /** The paths of the objects that have marks: see lower/objects/marks.ts. */
    marked?: string[];
  };
  /** For such a buffer: the kernel replaces objects in it, and only another version marks them. */
  lacksMarks?: boolean;
  /** For a buffer of marks. `pool` says whose they are, with -1 for the argument's own. */
  marks?: MarksLayout & { type: DeclaredRecord };
  /** For the buffer of a nested argument's rows or nodes: that argument's own, and this one's number among its pools. */
  pool?: [root: Input, number];
  /** For such an argument: how many axes it has of plain arrays, and whether its rows must be equally long. */
  nested?: { axes: number; isRectangular: boolean };
}

/** Two threads use one element, if any of `tests` holds for a launch's values. */
export interface Race {
  array: ArrayVariable;
  write: Span;
  other: Span;
  /** The other only reads it. */
  reads: boolean;
  /** That read is part of an update, such as `+=`, that could be atomic. */
  updates: boolean;
  /** They differ only in an index that the kernel ignores. */
  twins: boolean;
  tests: Expr[];
}

export interface Boundary {
  arguments: string[];
  required: number;
  inputs: Map<Parameter, Input>;
  /** By the JavaScript that gives the value. */
  assumptions: Map<string, Assumption>;
  /** The names of the tuples from outside, by the JavaScript that gives them. */
  tuples?: Map<string, string>;
  iteratesTuples?: boolean;
  /** The classes of its arguments, by their tags: the name that each was declared with, and the one that it has at the kernel. */
  classes?: Map<string, { name: string; access?: string }>;
  /** The methods of each that the kernel calls. An instance may not have its own in their place. */
  methods?: Map<string, Set<string>>;
  /** The tags of the classes that the kernel makes instances of. */
  constructed?: Set<string>;
  /** The single objects from outside that it may store in a buffer. */
  stored?: Map<string, { name: string; access: string; hasClass: boolean }>;
  /** Those that it may store or spread, and the members that they must not have. If it `isPassed` to an argument, so are all that the type lacks. */
  spread?: Map<Holder, { isPassed?: boolean; isSpread?: boolean; forbids: Set<string> }>;
  /** The `#` fields of its arguments that it uses. */
  exposed?: Set<FieldPath>;
  races?: Race[];
  /** A test of `ss_inputs`, in JavaScript. If it gives false, the next version must run. */
  suits?: string;
  /** The same, for whether the private arrays of a launch fit. It has the parameters as they first were. */
  room?: { test?: Expr; inputs: Map<Parameter, Input> };
}

/** For a kernel whose parameters are simply the launch's arguments. */
export const plainBoundary = (params: Parameter[]): Boundary => ({
  arguments: params.map((param) => param.name),
  required: params.length,
  inputs: new Map(params.map((param, i) => [param, { access: `${ARGUMENTS}[${i}]`, argument: i }])),
  assumptions: new Map(),
});

/** A function that gives the tag of an object's class, or else the object. */
export function classFinder({ classes, methods }: Boundary): string {
  const choices = [...classes!].map(([tag, { name: declared, access }]) => {
    // A minifier may change a class's own name, so that serves only where the kernel has none for it.
    const test = access
      ? `${CONSTRUCTOR} === ${access}`
      : `${CONSTRUCTOR}?.name === ${JSON.stringify(declared)}`;
    const names = [...(methods?.get(tag) ?? [])].map((name) => JSON.stringify(name));
    const inherits = names.map(
      (name) => ` && ss_object[${name}] === ${CONSTRUCTOR}.prototype[${name}]`,
    );
    return `${test}${inherits.join('')} ? ${JSON.stringify(tag)} : `;
  });
  return `((ss_object, ${CONSTRUCTOR} = ss_object?.constructor) => ${choices.join('')}ss_object)`;
}
