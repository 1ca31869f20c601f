// Writes the instructions and the blocks of one SPIR-V function.
import type { Type } from '../../ir/nodes';
import { append, type Id, type Module } from './module';
import { GLSL, STORAGE, type Opcode } from './numbers';

export class Builder {
  readonly id: Id;
  /** The open block. Undefined after a jump, until the next one starts. */
  block: Id | undefined;
  private readonly head: number[] = [];
  private readonly locals: number[] = [];
  private readonly prologue: number[] = [];
  private readonly body: number[] = [];
  private readonly hoisted = new Map<unknown, Id>();
  private out = this.body;
  readonly params: Id[];

  constructor(
    readonly module: Module,
    result?: Type,
    params: (Type | Id)[] = [],
  ) {
    const returned = result ? module.type(result) : module.typeOf('TypeVoid');
    const types = params.map((type) => this.typeId(type));
    const signature = module.typeOf('TypeFunction', returned, ...types);
    append(this.head, 'Function', [returned, (this.id = module.fresh()), 0, signature]);
    this.params = types.map((type) => {
      const id = module.fresh();
      append(this.head, 'FunctionParameter', [type, id]);
      return id;
    });
    append(this.head, 'Label', [(this.block = module.fresh())]);
  }

  private typeId(type: Type | Id): Id {
    return typeof type === 'number' ? type : this.module.type(type);
  }

  /** An instruction that has no result. */
  run(opcode: Opcode, ...operands: number[]): void {
    append(this.out, opcode, operands);
  }

  value(opcode: Opcode, type: Type | Id, ...operands: number[]): Id {
    const id = this.module.fresh();
    append(this.out, opcode, [this.typeId(type), id, ...operands]);
    return id;
  }

  glsl(name: keyof typeof GLSL, type: Type, ...operands: Id[]): Id {
    return this.value('ExtInst', type, this.module.glsl, GLSL[name], ...operands);
  }

  local(type: Type | Id): Id {
    const id = this.module.fresh();
    const pointer = this.module.pointer('Function', this.typeId(type));
    append(this.locals, 'Variable', [pointer, id, STORAGE.Function]);
    return id;
  }

  /** A value that is worked out once, at the top of the function. */
  hoist(key: unknown, make: () => Id): Id {
    if (!this.hoisted.has(key)) {
      const { out } = this;
      this.out = this.prologue;
      this.hoisted.set(key, make());
      this.out = out;
    }
    return this.hoisted.get(key)!;
  }

  start(block: Id): void {
    this.run('Label', (this.block = block));
  }

  /** Ends the open block, if there is one. */
  end(opcode: Opcode, ...operands: number[]): void {
    if (this.block) this.run(opcode, ...operands);
    this.block = undefined;
  }

  /** Gives the blocks from which each arm reaches the code after them. */
  branch(test: Id, then: () => void, otherwise?: () => void): (Id | undefined)[] {
    const from = this.block;
    const merge = this.module.fresh();
    const arms = [then, otherwise].map((arm) => ({ arm, id: arm ? this.module.fresh() : merge }));
    this.run('SelectionMerge', merge, 0);
    this.end('BranchConditional', test, arms[0].id, arms[1].id);
    const ends = arms.map(({ arm, id }) => {
      if (!arm) return from;
      this.start(id);
      arm();
      const last = this.block;
      this.end('Branch', merge);
      return last;
    });
    this.start(merge);
    if (!ends.some(Boolean)) this.end('Unreachable');
    return ends;
  }

  /** `test ? a() : b()`, of which only one runs. */
  choose(type: Type, test: Id, a: () => Id, b: () => Id): Id {
    const values: Id[] = [];
    const ends = this.branch(
      test,
      () => values.push(a()),
      () => values.push(b()),
    );
    return this.value('Phi', type, values[0], ends[0]!, values[1], ends[1]!);
  }

  /** `body` leaves by a branch to `exit`, or goes on to `step` by one to `next`. */
  loop(control: number, body: (exit: Id, next: Id) => void, step?: () => void): void {
    const [header, first, next, exit] = Array.from({ length: 4 }, () => this.module.fresh());
    this.end('Branch', header);
    this.start(header);
    this.run('LoopMerge', exit, next, control);
    this.end('Branch', first);
    this.start(first);
    body(exit, next);
    this.end('Branch', next);
    this.start(next);
    step?.();
    this.end('Branch', header);
    this.start(exit);
  }

  /** Leaves the innermost loop unless `test` holds. */
  continueIf(test: Id, exit: Id): void {
    const rest = this.module.fresh();
    this.end('BranchConditional', test, rest, exit);
    this.start(rest);
  }

  /** Runs the arm that has the subject's value. The last has no values, and takes the rest. */
  cases(subject: Id, arms: { values: number[]; body: () => void }[]): void {
    const [merge, ...ids] = Array.from({ length: 1 + arms.length }, () => this.module.fresh());
    const targets = arms.flatMap(({ values }, i) =>
      values.flatMap((value) => [value >>> 0, ids[i]]),
    );
    this.run('SelectionMerge', merge, 0);
    this.end('Switch', subject, ids.at(-1)!, ...targets);
    arms.forEach(({ body }, i) => {
      this.start(ids[i]);
      body();
      this.end('Branch', merge);
    });
    this.start(merge);
  }

  /** A block that can be left early is a switch of one case. */
  breakable(body: (exit: Id) => void): void {
    const [only, exit] = [this.module.fresh(), this.module.fresh()];
    this.run('SelectionMerge', exit, 0);
    this.end('Switch', this.module.constant(0), only);
    this.start(only);
    body(exit);
    this.end('Branch', exit);
    this.start(exit);
  }

  finish(): Id {
    this.run('FunctionEnd');
    this.module.functions.push(this.head.concat(this.locals, this.prologue, this.body));
    return this.id;
  }
}
