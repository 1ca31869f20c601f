// Writes a WebAssembly module. It imports one shared memory, and has one global: where its scratch memory starts.
import type { ArrayVariable, Const } from '../../ir/nodes';
import {
  bytesFor,
  flatten,
  instruction,
  registerOf,
  VALUE_TYPES,
  word,
  type Code,
  type Register,
} from './code';
import { unsigned } from './opcodes';

/** In bytes from the start of the scratch memory, which is a fault's record. */
export const SCRATCH = { lanes: 64, tables: 512 };
export const SCRATCH_START = instruction('global.get', 0);

const MAGIC = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
const SECTIONS = {
  type: 1,
  import: 2,
  function: 3,
  global: 6,
  export: 7,
  count: 12,
  code: 10,
  data: 11,
};
const NO_RESULT = 0x40;
const SHARED_WITH_MAXIMUM = 3;
const MAX_PAGES = 65536;

const list = (items: Code[]): Code => [unsigned(items.length), items];
const sized = (code: Code): Code => list(flatten(code));
const text = (name: string): Code => list([...name].map((letter) => letter.charCodeAt(0)));
const types = (registers: Register[]): Code => list(registers.map((one) => VALUE_TYPES[one]));

/** A place that a branch can name. */
export type Target = object;

/** One function's instructions and locals. */
export class Body {
  readonly code: Code[] = [];
  private readonly locals: Register[] = [];
  private readonly taken: number[] = [];
  private readonly free: Partial<Record<Register, number[]>> = {};
  private readonly open: Target[] = [];

  constructor(
    readonly params: Register[],
    readonly results: Register[],
  ) {}

  emit(...code: Code[]): void {
    this.code.push(code);
  }

  /** It lasts for the whole function. */
  lasting(register: Register): number {
    return this.params.length + this.locals.push(register) - 1;
  }

  /** It lasts until the end of the innermost `scope`. */
  local(register: Register): number {
    const local = this.free[register]?.pop() ?? this.lasting(register);
    this.taken.push(local);
    return local;
  }

  scope(action: () => void): void {
    const { length } = this.taken;
    action();
    for (const local of this.taken.splice(length))
      (this.free[this.locals[local - this.params.length]] ??= []).push(local);
  }

  /** `if` takes its test from the stack. */
  nest(kind: 'block' | 'loop' | 'if', action: (target: Target) => void): void {
    const target = {};
    this.emit(instruction(kind, NO_RESULT));
    this.open.push(target);
    action(target);
    this.open.pop();
    this.emit(instruction('end'));
  }

  when(test: Code, then: (end: Target) => void, otherwise?: () => void): void {
    this.emit(test);
    this.nest('if', (end) => {
      then(end);
      if (!otherwise) return;
      this.emit(instruction('else'));
      otherwise();
    });
  }

  branch(target: Target, test?: Code): void {
    const depth = unsigned(this.open.length - 1 - this.open.indexOf(target));
    this.emit(test ?? [], instruction(test ? 'br_if' : 'br', depth));
  }

  get bytes(): Code {
    const locals = list(this.locals.map((one) => [1, VALUE_TYPES[one]]));
    return sized([locals, this.code, instruction('end')]);
  }
}

const [GET, SET] = ['local.get', 'local.set'].map((name) => flatten(instruction(name))[0]);
export const get = (local: number): Code => [GET, ...unsigned(local)];
export const set = (local: number): Code => [SET, ...unsigned(local)];

export class Module {
  private readonly bodies: Body[] = [];
  private readonly numbers = new Map<unknown, number>();

  private readonly exported: string[] = [];
  private data: number[] = [];
  private readonly tables = new Map<ArrayVariable, number>();
  /** The size of all tables, which is filled in last. */
  readonly tableBytes: Code[] = [];

  /** `lanes` is how many threads run at once. */
  constructor(readonly lanes: number) {}

  /** The instruction that calls a function, which is written the first time. */
  call(
    name: string | object,
    params: Register[],
    results: Register[],
    write: (body: Body) => void,
  ): Code {
    if (!this.numbers.has(name)) {
      const body = new Body(params, results);
      this.numbers.set(name, this.bodies.push(body) - 1);
      write(body);
    }
    return instruction('call', unsigned(this.numbers.get(name)!));
  }

  export(name: string): void {
    this.exported.push(name);
  }

  /** Where a constant table is in the scratch memory. */
  place(table: ArrayVariable): number {
    if (!this.tables.has(table)) {
      this.tables.set(table, SCRATCH.tables + this.data.length);
      const values = (table.values as Const[]).map(({ big, value }) => big ?? value);
      const bytes = bytesFor(registerOf(table.element), values);
      this.data = this.data.concat(bytes, Array(-bytes.length & 63).fill(0));
    }
    return this.tables.get(table)!;
  }

  get hasTables(): boolean {
    return this.data.length > 0;
  }

  finish(): Uint8Array {
    const { bodies, data, numbers } = this;
    this.tableBytes.push(word(data.length));
    const memory = [2, SHARED_WITH_MAXIMUM, 1, unsigned(MAX_PAGES)];
    const contents: Record<keyof typeof SECTIONS, Code> = {
      type: list(bodies.map(({ params, results }) => [0x60, types(params), types(results)])),
      import: list([[text('host'), text('memory'), memory]]),
      function: list(bodies.map((_, number) => unsigned(number))),
      global: list([[VALUE_TYPES.i32, 1, word(0), instruction('end')]]),
      export: list(this.exported.map((name) => [text(name), 0, unsigned(numbers.get(name)!)])),
      count: 1,
      code: list(bodies.map(({ bytes }) => bytes)),
      data: list([[1, list(data)]]),
    };
    const sections = Object.entries(SECTIONS).map(([name, id]) => [
      id,
      sized(contents[name as keyof typeof SECTIONS]),
    ]);
    return new Uint8Array(flatten([MAGIC, sections]));
  }
}
