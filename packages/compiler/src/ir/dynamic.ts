// The dynamic IR: what the front end makes of one function, with JavaScript's meaning. It still has
// objects, closures, `undefined` and calls, which lower/ removes. Import it as `js`.
//
// An `Expr` changes nothing, and is evaluated once, by the statement that holds it. A call, an
// assignment, a new object and an operator that skips an operand are statements. Each gives its value
// to a `Temp`, which is set once and keeps that value whatever happens later:
//
//   out[i] = a[i] + f(a)        %0 = locate out[i]
//                               %1 = a[i]
//                               %2 = f(a)
//                               %0 := add(%1, %2)
//
// A `Temp` is in scope in the rest of its list, and a `Name` wherever JavaScript's is. Control is as
// in ir/nodes.ts. A statement that fails to compile spoils what it sets, and the rest goes on.
import type { Problem } from '../diagnostics/reporter';
import type { Declared } from '../frontend/declared';
import type { Definition } from '../frontend/outer';
import type { Const, Label, Loop as LoweredLoop, Span } from './nodes';
import type { OpName } from './ops';

interface Located {
  at: Span;
}

/** A variable, a parameter, a declared function or an import. It is compared by identity. */
export interface Name extends Located {
  name: string;
  declaration: 'const' | 'param' | 'this' | 'other';
  reassigned: boolean;
  /** The source in which it is visible. Absent at the top of a module. */
  scope?: Span;
  /** Set if the declaration of a function or a class gives the name. */
  function?: Func;
}

export interface Temp extends Located {
  kind: 'temp';
}

/** A name of a member. An `Expr` must turn out to be a constant. */
export type Key = string | Expr;

/** With `unmatched`, only a `switch` that finds no case leads there. */
export type Implicit = boolean | 'unmatched';

export interface Read extends Located {
  kind: 'name';
  name: Name;
}
/** A global, an enum or `exports`: what no variable of the source holds. */
export interface Outer extends Located {
  kind: 'outer';
  definition: { kind: 'global'; name: string } | (Definition & { kind: 'enum' | 'namespace' });
}
interface Access extends Located {
  object: Expr;
  /** It is written with `?.`. */
  optional?: boolean;
  /** It is, or follows, an access with `?.`. */
  chained?: boolean;
}
export interface Member extends Access {
  kind: 'member';
  name: Key;
  /** For `super.name`: the class at which the search for it starts. */
  home?: Expr;
}
export interface Index extends Access {
  kind: 'index';
  index: Expr;
}
export interface Nothing extends Located {
  kind: 'nothing';
  isNull: boolean;
  /** It is what a function gives by reaching its end. */
  implicit?: Implicit;
}
export interface Spread extends Located {
  kind: 'spread';
  list: Expr;
}
export type Element = Expr | Spread;

export type Expr =
  | Temp
  | Read
  | Outer
  | Member
  | Index
  | Nothing
  | (Const & Located)
  | (Located &
      (
        | { kind: 'op'; op: OpName; args: Expr[] }
        /** The value as a boolean. */
        | { kind: 'truth'; value: Expr }
        | { kind: 'typeof'; value: Expr }
        | { kind: 'equal'; left: Expr; right: Expr; strict: boolean; negated: boolean }
        /** Pieces of text. Only the console takes a template. */
        | { kind: 'join'; parts: Expr[]; template?: Problem }
        | { kind: 'array'; elements: Element[]; capacity?: number }
        | { kind: 'instanceof' | 'in'; left: Expr; right: Expr }
        | { kind: 'closure'; function: Func }
        /** The value as a list, for `for...of`. */
        | { kind: 'iterable'; value: Expr }
        /** What an array pattern takes: one element, or all from that one on. */
        | { kind: 'item'; list: Expr; position: number }
        | { kind: 'items'; list: Expr; position: number }
        /** What the rest of an object pattern takes. */
        | { kind: 'members'; object: Expr; except: Key[] }
        /** Syntax that kernels lack. It is reported only if it is reached. */
        | { kind: 'refused'; problem: Problem }
      ));

/** Statements, and then a value. They run only if what holds them chooses so. */
export interface Arm {
  body: Stmt[];
  value: Expr;
}

/** What can be assigned. A `Temp` is the result of `locate`, and reading it reads the place. */
export type Target = Read | Outer | Member | Index | Temp;

export interface Call extends Located {
  kind: 'call';
  callee: Expr;
  /** `this`, where the callee is no member. */
  receiver?: Expr;
  args: Element[];
  /** The function returns its result at once. */
  tail: boolean;
  /** The most elements of an array that it makes, if the source says. */
  capacity?: number;
}

/** What has an effect, or skips an operand, and gives a value. */
export type Operation =
  | Call
  | (Located &
      (
        | { kind: 'choose'; test: Expr; then: Arm; otherwise: Arm }
        | { kind: 'logical'; operator: '&&' | '||'; left: Expr; right: Arm }
        /** `value ?? fallback`. A pattern's default does not replace `null`. */
        | { kind: 'coalesce'; value: Expr; fallback: Arm; keepsNull?: boolean }
        /** An empty object, for `init` and `extend` to fill. */
        | { kind: 'object' }
        /** `new callee(...args)`. A call of `super` fills the object that it is given instead. */
        | { kind: 'construct'; callee: Expr; args: Element[]; into?: Expr; capacity?: number }
        /** `new Array(length).fill(value)`. */
        | { kind: 'filled'; length: Expr; value: Expr; capacity?: number }
      ));

export interface Define extends Located {
  kind: 'define';
  /** Absent if nothing uses the value. */
  result?: Temp;
  value: Expr | Operation;
  /** The type that a pattern states for it. */
  type?: Declared;
  /** A number is put in a variable of this name at once. */
  variable?: string;
}
/** Fixes which place a target means. If it is `reused`, it is read as well as assigned. */
export interface Locate extends Located {
  kind: 'locate';
  result: Temp;
  target: Target;
  reused: boolean;
}
export interface Assign extends Located {
  kind: 'assign';
  result?: Temp;
  target: Target;
  value: Expr;
  /** It is one half of `[a[i], a[j]] = [a[j], a[i]]`. */
  swap?: 'first' | 'second';
}
/** Declares a name. If a hoisted declaration has done that already, it only gives the value. */
export interface Bind extends Located {
  kind: 'bind';
  name: Name;
  type?: Declared;
  value?: Expr;
}
/** Repeats its body until a jump leaves it. Nothing after it uses what `setup` declares last. */
export interface Loop extends Located, Pick<LoweredLoop, 'label' | 'unroll'> {
  kind: 'loop';
  setup: Stmt[];
  body: Stmt[];
  /** For `for...of`: the list, the name that counts its elements, and a round without the test and the step. */
  each?: { list: Expr; position: Name; round: Stmt[] };
}
/** A case runs on into the next, unless it jumps. `default` has no test. */
export interface Switch extends Located {
  kind: 'switch';
  label: Label;
  subject: Expr;
  cases: { test?: Arm; body: Stmt[] }[];
}

export type Stmt =
  | Define
  | Locate
  | Assign
  | Bind
  | Loop
  | Switch
  | (Located &
      (
        | { kind: 'init'; object: Temp; name: Key; value: Expr }
        | { kind: 'extend'; object: Temp; source: Expr }
        | { kind: 'if'; test: Expr; then: Stmt[]; otherwise: Stmt[] }
        | { kind: 'block'; label: Label; body: Stmt[] }
        /** An `implicit` one is not in the source, and may follow code that has left already. */
        | { kind: 'jump'; label: Label; implicit?: boolean }
        | { kind: 'return'; value: Expr }
        | { kind: 'throw' }
        | { kind: 'barrier' | 'debugger' }
      ));

export interface Parameter extends Located {
  /** Holds the argument, or the array of them for a rest parameter. */
  input: Temp;
  /** Gives `names` their values from `input`, and from `fallback` if that is undefined. */
  binding: Stmt[];
  names: Name[];
  /** It is only a name, with at most a default. */
  named: boolean;
  fallback?: Arm;
  optional: boolean;
  rest: boolean;
  type?: Declared;
  /** The type of its default. */
  impliedType?: Declared;
}

export interface Code {
  params: Parameter[];
  /** Its first parameter is `this`. */
  takesThis?: boolean;
  /** It has a `return` before its end. */
  returnsEarly?: boolean;
  throws?: boolean;
  body: Stmt[];
  /** What it returns at the end of its body. */
  result: Arm;
  /** Set if its body is one such expression, which may be there only for its effect. */
  concise?: 'assignment' | 'call';
  returnType?: Declared;
  returnsValue: boolean;
  /** The names that it mentions and the closures that it makes, without those inside the closures. */
  mentions: Set<Name | Func>;
}

export interface Func extends Located {
  name: string;
  /** Translates the function, the first time that it is asked. */
  code(): Code;
  /** The most calls of it that can be under way at once, if its source says. */
  depth(): number | undefined;
  /** Set if it is a class's constructor. */
  class?(): Class;
  /** For any other function: what its instances have from its prototype. */
  inherited?(): Map<string, Property>;
}

/** What a class or its instances have under a name, unless that is a plain member. */
export interface Property {
  method?: Func;
  get?: Func;
  set?: Func;
  /** For a static field: a function that gives its first value. */
  field?: { first: Func; type?: Declared; isAssigned: boolean };
}

export interface Class {
  /** What it extends. */
  parent?: Arm;
  properties: Map<string, Property>;
  statics: Map<string, Property>;
  /** A method of it assigns to `this`. */
  changesItself: boolean;
}
