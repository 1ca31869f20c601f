// An entry point: its arguments, its thread's place, its shared memory and its fault record.
import { CUT_LOOP_SITE, SPECIALISED } from '@superstep/runtime';
import { canFault } from '../../analysis/usage';
import { asRoutine } from '../../ir/functions';
import { bytesOf } from '../../ir/layout';
import {
  AXIS_NAMES,
  type Agree,
  type ArrayVariable,
  type Axis,
  type Barrier,
  type Builtin,
  type Definition,
  type Kernel,
  type Label,
  type Length,
  type Parameter,
  type Type,
  type Variable,
  type WarpOp,
} from '../../ir/nodes';
import { hasBarrier, isLoop, someStatement } from '../../ir/walk';
import { barriersOrderBuffers, DEFAULT_BLOCK, GEOMETRY_FIELDS } from '../entry';
import { SPILL } from '../legalise/spill';
import { rulesFor, type RuleSet, type RulesOf } from '../rules';
import type { Tables } from '../tables';
import { Builder } from './builder';
import type { Place } from './memory';
import type { Id, Module } from './module';
import { BUILTINS, LOOP, SCOPES, SEMANTICS } from './numbers';
import { exact, OPERATIONS, recast } from './operations';
import { Translator, type Launch, type LaunchRule } from './routine';

/** What the variants of one kernel share. */
export interface KernelScope {
  params: Parameter[];
  /** Those that a constant may stand in for. */
  fixable: Variable[];
  written: Set<ArrayVariable>;
  shared: Launch['shared'];
  tables?: Tables;
  /** The block runs as one row of threads, so that the driver makes warps of consecutive ones. */
  flat: boolean;
}

const SLOT_BYTES = 8;

export function blockSize(module: Module, { options }: Kernel, axis: Axis): Id {
  return module.specialised(SPECIALISED.block + axis, (options.block ?? DEFAULT_BLOCK)[axis]);
}

/** Each argument has a slot, and an array two: its address, then its length. The geometry follows, then the addresses of the tables and of the private arrays. */
export function argumentBlock(module: Module, params: Parameter[]): Id {
  return module.once(params, () => {
    const slots = params.flatMap((param): Type[] =>
      param.kind === 'array' ? ['wide', 'i32'] : [param.type === 'bool' ? 'i32' : param.type],
    );
    const members = [...slots, 'wide' as const].map((type, i): [Id, number] => [
      module.type(type),
      SLOT_BYTES * i,
    ]);
    const end = SLOT_BYTES * members.length;
    const geometry = GEOMETRY_FIELDS.map((_, i): [Id, number] => [module.type('i32'), end + 4 * i]);
    const addresses = [0, 1].map((i): [Id, number] => [
      module.type('wide'),
      end + SLOT_BYTES * (Math.ceil(geometry.length / 2) + i),
    ]);
    const block = module.decorate(module.struct([...members, ...geometry, ...addresses]), 'Block');
    const variable = module.variable('Uniform', block);
    return module.decorate(module.decorate(variable, 'DescriptorSet', 0), 'Binding', 0);
  });
}

/** The operations that only a kernel has a rule for. */
const OWN_RULES: RulesOf<LaunchRule> = {
  check: (_code, args, _expr, launch) => launch.check(args),
  faulted: (_code, _args, _expr, launch) => launch.hasFaulted(),
  opaque: (code, [x], { type }, launch) =>
    type === 'f64'
      ? launch.hide(x, type)
      : code.value('Bitcast', type, launch.hide(code.value('Bitcast', 'u32', x), 'u32')),
  // A driver that can see the divisor multiplies by its inverse, which rounds twice.
  'div.f64': (code, [a, b], _expr, launch) =>
    exact(code, code.value('FDiv', 'f64', a, launch.hide(b, 'f64'))),
};

export const ENTRY_OPERATIONS: RuleSet<LaunchRule> = {
  ...OPERATIONS,
  rules: { ...OPERATIONS.rules, ...OWN_RULES },
};

export class Entry implements Launch {
  private readonly code: Builder;
  private readonly translator: Translator;
  private readonly ordersBuffers: boolean;

  /** The site, index and length of the thread's first fault. */
  private readonly state?: Id;
  readonly shared: Launch['shared'];

  constructor(
    private readonly module: Module,
    private readonly scope: KernelScope,
    private readonly kernel: Kernel,
    /** Set where this stands for a function of the kernel. */
    private readonly callee?: Definition,
    private readonly functions = new Map<Label, Id>(),
  ) {
    const stateType = canFault(kernel) ? [module.vector('i32', 3)] : [];
    const [result, ...outputs] = callee?.results ?? [];
    const pointers = [...outputs.map(({ type }) => module.type(type)), ...stateType].map((type) =>
      module.pointer('Function', type),
    );
    const params = callee ? [...callee.params.map(({ type }) => type), ...pointers] : [];
    const code = (this.code = new Builder(module, result?.type, params));
    this.shared = scope.shared;
    this.ordersBuffers = hasBarrier(kernel.body) && barriersOrderBuffers(kernel);
    for (const type of stateType) {
      this.state = callee ? code.params.at(-1)! : code.local(type);
      if (!callee) code.run('Store', this.state, module.zero(type));
    }
    const rules = rulesFor(ENTRY_OPERATIONS, kernel.options);
    this.translator = new Translator(code, callee ? asRoutine(callee) : kernel, rules, this);
  }

  define(callee: Definition): void {
    const { module, scope, kernel, functions } = this;
    functions.set(callee.label, new Entry(module, scope, kernel, callee, functions).translate());
  }

  call(callee: Label, result: Type | undefined, args: Id[]): Id {
    const { code, module, state } = this;
    const type = result ?? module.typeOf('TypeVoid');
    return code.value(
      'FunctionCall',
      type,
      this.functions.get(callee)!,
      ...args,
      ...(state ? [state] : []),
    );
  }

  translate(): Id {
    return this.translator.translate();
  }

  /** The position of a parameter's first member. With no parameter, that of the faults' address. */
  private memberOf(wanted?: Parameter): number {
    const { params } = this.scope;
    const before = wanted ? params.slice(0, params.indexOf(wanted)) : params;
    return before.reduce((count, { kind }) => count + (kind === 'array' ? 2 : 1), 0);
  }

  private member(position: number, type: Type): Id {
    const { code, module } = this;
    return code.hoist(position, () => {
      const block = argumentBlock(module, this.scope.params);
      const pointer = module.pointer('Uniform', module.type(type));
      const place = code.value('AccessChain', pointer, block, module.constant(position));
      return code.value('Load', type, place);
    });
  }

  private geometry(field: string): Id {
    return this.member(this.memberOf() + 1 + GEOMETRY_FIELDS.indexOf(field), 'i32');
  }

  argument(param: Variable): Id | undefined {
    if (this.callee) return undefined;
    if (!this.scope.params.includes(param)) return this.inDispatch(param);
    const value = this.member(this.memberOf(param), param.type === 'bool' ? 'i32' : param.type);
    if (this.scope.fixable.includes(param)) {
      const fixed = this.module.specialised(
        SPECIALISED.fixed + this.scope.params.indexOf(param),
        -1,
      );
      const isFixed = this.code.value('SGreaterThanEqual', 'bool', fixed, this.module.constant(0));
      return this.code.value('Select', 'i32', isFixed, fixed, value);
    }
    return param.type === 'bool'
      ? this.code.value('INotEqual', 'bool', value, this.module.constant(0))
      : value;
  }

  address(buffer: ArrayVariable): Id {
    const isSpilled = !this.scope.params.includes(buffer);
    const position = isSpilled
      ? this.memberOf() + 2 + GEOMETRY_FIELDS.length
      : this.memberOf(buffer);
    return this.member(position, 'wide');
  }

  table(array: ArrayVariable): ReturnType<Launch['table']> {
    const first = this.scope.tables?.place(array);
    if (first === undefined) return undefined;
    return { address: this.member(this.memberOf() + 1 + GEOMETRY_FIELDS.length, 'wide'), first };
  }

  /** The value of a variable of `SPILL`. */
  private inDispatch(param: Variable): Id {
    const { code, module } = this;
    // Each is a position and the count of positions, the slowest first.
    const digits = ([2, 1, 0] as const).flatMap((axis): [Id, Id][] => [
      [this.input('WorkgroupId', axis), this.input('NumWorkgroups', axis)],
      [this.builtin('threadIdx', axis), this.builtin('blockDim', axis)],
    ]);
    const isCount = param === SPILL.threads;
    return digits.reduce(
      (before, [own, count]) => {
        const scaled = code.value('IMul', 'i32', before, count);
        return isCount ? scaled : code.value('IAdd', 'i32', scaled, own);
      },
      module.constant(Number(isCount)),
    );
  }

  isCoherent(buffer: ArrayVariable): boolean {
    return this.ordersBuffers && this.scope.written.has(buffer);
  }

  private input(name: keyof typeof BUILTINS, axis: Axis): Id {
    const { code, module } = this;
    const type = module.vector('u32', 3);
    const variable = module.once(name, () =>
      module.decorate(module.variable('Input', type), 'BuiltIn', BUILTINS[name]),
    );
    const all = code.hoist(name, () => code.value('Load', type, variable));
    return code.value('CompositeExtract', 'i32', all, axis);
  }

  private builtin(name: Builtin['name'], axis: Axis): Id {
    return this.code.hoist(`${name} ${axis}`, () => this.workOut(name, axis));
  }

  private workOut(name: Builtin['name'], axis: Axis): Id {
    const { code, module, kernel } = this;
    const letter = AXIS_NAMES[axis];
    const scaled = (a: Id, b: Id, plus: Id): Id =>
      code.value('IAdd', 'i32', code.value('IMul', 'i32', a, b), plus);
    switch (name) {
      case 'globalDim':
        return this.geometry(`threads_${letter}`);
      case 'gridDim':
        return this.geometry(`grid_${letter}`);
      case 'blockDim':
        return blockSize(module, kernel, axis);
      case 'threadIdx': {
        if (!this.scope.flat) return this.input('LocalInvocationId', axis);
        let rest = this.input('LocalInvocationId', 0);
        for (let below = 0; below < axis; below++)
          rest = code.value('UDiv', 'i32', rest, blockSize(module, kernel, below as Axis));
        return code.value('UMod', 'i32', rest, blockSize(module, kernel, axis));
      }
      case 'blockIdx': {
        const own = this.input('WorkgroupId', axis);
        const counted = code.value('IAdd', 'i32', own, this.geometry(`base_${letter}`));
        return axis === 0
          ? scaled(this.input('WorkgroupId', 1), this.geometry('row'), counted)
          : counted;
      }
      case 'globalIdx':
        return scaled(
          this.builtin('blockIdx', axis),
          this.builtin('blockDim', axis),
          this.builtin('threadIdx', axis),
        );
      default:
        // The other warp built-ins have been worked out from the size.
        return module.specialised(SPECIALISED.warp, 32);
    }
  }

  leaf(expr: Builtin | Length): Id {
    return expr.kind === 'length'
      ? this.member(this.memberOf(expr.array) + 1, 'i32')
      : this.builtin(expr.name, expr.axis);
  }

  private barrier(): void {
    const { module } = this;
    const { AcquireRelease, WorkgroupMemory, UniformMemory } = SEMANTICS;
    const semantics = AcquireRelease | WorkgroupMemory | (this.ordersBuffers ? UniformMemory : 0);
    const scope = module.constant(SCOPES.Workgroup);
    this.code.run('ControlBarrier', scope, scope, module.constant(semantics));
  }

  private agree(own: Id): Id {
    const { code, module } = this;
    const vote = module.once('vote', () => module.variable('Workgroup', module.type('bool')));
    const place = ([0, 1, 2] as const)
      .map((axis) => this.input('LocalInvocationId', axis))
      .reduce((a, b) => code.value('BitwiseOr', 'i32', a, b));
    code.branch(code.value('IEqual', 'bool', place, module.constant(0)), () =>
      code.run('Store', vote, own),
    );
    this.barrier();
    const agreed = code.value('Load', 'bool', vote);
    this.barrier();
    return agreed;
  }

  private warp({ op, args: [{ type }] }: WarpOp, [value, lane]: Id[]): Id {
    const { code, module } = this;
    const scope = module.constant(SCOPES.Subgroup);
    module.require(op === 'ballot' ? 'GroupNonUniformBallot' : 'GroupNonUniformShuffle');
    if (op === 'ballot') {
      const all = code.value('GroupNonUniformBallot', module.vector('u32', 4), scope, value);
      return code.value('CompositeExtract', 'u32', all, 0);
    }
    if (bytesOf(type) === 4) return code.value('GroupNonUniformShuffle', type, scope, value, lane);
    // A shuffle of 64 bits is a feature of its own.
    const words = recast(code, value, type);
    const shuffled = code.value(
      'GroupNonUniformShuffle',
      module.vector('u32', 2),
      scope,
      words,
      lane,
    );
    return recast(code, shuffled, undefined, type);
  }

  collective(stmt: Barrier | Agree | WarpOp, args: Id[]): Id | void {
    if (stmt.kind === 'barrier') return this.barrier();
    return stmt.kind === 'agree' ? this.agree(args[0]) : this.warp(stmt, args);
  }

  /** No compiler knows that the slot is small. */
  private hiddenZero(): Id {
    const { code, module } = this;
    return code.value('ShiftRightLogical', 'u32', this.geometry('slot'), module.constant(30));
  }

  hide(value: Id, type: Type): Id {
    const { code, module } = this;
    if (bytesOf(type) === 4) return code.value('BitwiseXor', type, value, this.hiddenZero());
    const zeros = code.value('CompositeConstruct', 'wide', this.hiddenZero(), module.constant(0));
    const words = code.value('BitwiseXor', 'wide', code.value('Bitcast', 'wide', value), zeros);
    return code.value('Bitcast', type, words);
  }

  hiddenTrue(): Id {
    const { code, module } = this;
    const onLavapipe = module.specialised(SPECIALISED.watchLoops, 0);
    const zero = code.value('BitwiseAnd', 'u32', onLavapipe, this.hiddenZero());
    return code.value('IEqual', 'bool', zero, module.constant(0));
  }

  private fault(): Id {
    const type = this.module.vector('i32', 3);
    return this.state ? this.code.value('Load', type, this.state) : this.module.zero(type);
  }

  hasFaulted(fault = this.fault()): Id {
    const site = this.code.value('CompositeExtract', 'i32', fault, 0);
    return this.code.value('INotEqual', 'bool', site, this.module.constant(0));
  }

  check([index, length, site]: Id[]): Id {
    const { code, module } = this;
    const type = module.vector('i32', 3);
    const inside = code.value('ULessThan', 'bool', index, length);
    const before = this.fault();
    const keeps = code.value('LogicalOr', 'bool', inside, this.hasFaulted(before));
    const own = code.value('CompositeConstruct', type, site, index, length);
    code.run('Store', this.state!, code.value('Select', type, keeps, before, own));
    return code.value('Select', 'i32', inside, index, module.constant(0));
  }

  /** Lavapipe gives all the loops of a thread 65,535 rounds. Once they are spent, this one ends early. */
  private reportCutLoops(): void {
    const { code, module } = this;
    const [zero, one] = [module.constant(0), module.constant(1)];
    const asked = code.value(
      'INotEqual',
      'bool',
      module.specialised(SPECIALISED.watchLoops, 0),
      zero,
    );
    code.branch(asked, () => {
      const rounds = code.local('u32');
      const due = code.value('IAdd', 'u32', this.hiddenZero(), module.constant(4));
      const isShort = (): Id =>
        code.value('ULessThan', 'bool', code.value('Load', 'u32', rounds), due);
      code.run('Store', rounds, zero);
      code.loop(LOOP.DontUnroll, (exit) => {
        code.run(
          'Store',
          rounds,
          code.value('IAdd', 'u32', code.value('Load', 'u32', rounds), one),
        );
        code.continueIf(isShort(), exit);
      });
      const isCut = code.value('INotEqual', 'bool', code.value('Load', 'u32', rounds), due);
      const site = module.constant(CUT_LOOP_SITE);
      code.branch(isCut, () => this.translator.memory.swap(this.faultWord(0), zero, site));
    });
  }

  private faultWord(position: number): Place {
    const { module } = this;
    const { memory } = this.translator;
    const records = memory.view(this.member(this.memberOf(), 'wide'), module.vector('i32', 4), 16);
    return memory.at(
      records,
      module.type('i32'),
      4,
      this.geometry('slot'),
      module.constant(position),
    );
  }

  report(): void {
    if (this.callee) return;
    if (this.state) this.reportFault();
    if (someStatement(this.kernel.body, isLoop)) this.reportCutLoops();
  }

  private reportFault(): void {
    const { code, module } = this;
    const { memory } = this.translator;
    const fault = this.fault();
    code.branch(this.hasFaulted(fault), () => {
      const part = (i: number): Id => code.value('CompositeExtract', 'i32', fault, i);
      const before = memory.swap(this.faultWord(0), module.constant(0), part(0));
      code.branch(code.value('IEqual', 'bool', before, module.constant(0)), () => {
        for (const i of [1, 2]) memory.write(this.faultWord(i), part(i));
      });
    });
  }
}
