// Checks what every pass relies on: scopes, jump targets and types.
import {
  isBig,
  isFloat,
  isInteger,
  type Definition,
  type Expr,
  type For,
  type Invoke,
  type Label,
  type Op,
  type Routine,
  type Stmt,
  type Switch,
  type Type,
} from './nodes';
import { OPS, type OpInfo } from './ops';
import { isVector } from './vectors';
import {
  assignedIn,
  bodiesOf,
  contains,
  expressionsOf,
  isCollective,
  resultsOf,
  someStatement,
  visit,
  type Slot,
} from './walk';

const DOMAINS: Record<OpInfo['domain'], (type: Type) => boolean> = {
  bool: (type) => type === 'bool',
  number: (type) => isInteger(type) || isFloat(type) || isBig(type),
  word: (type) => type === 'i32' || type === 'u32' || isBig(type),
  float: isFloat,
  special: () => true,
};

const UNTYPED_OPS = new Set(['toNumber', 'ushr', 'sar', 'imul', 'numberOf', 'bigOf']);

function ensure(condition: boolean, problem: string): void {
  if (!condition) throw new Error(problem);
}

function verifyOp({ op, args, type }: Op): void {
  const info: OpInfo = OPS[op];
  const signature = `${op}(${args.map((arg) => arg.type).join(', ')}): ${type}`;
  ensure(!UNTYPED_OPS.has(op) && args.length === info.arity, `malformed ${signature}`);
  if (op === 'select') {
    const sound = args[0].type === 'bool' && args[1].type === type && args[2].type === type;
    ensure(sound, `ill-typed ${signature}`);
  } else if (info.domain !== 'special' || info.result) {
    const operand = args[0].type;
    const sound = args.every((arg) => arg.type === operand) && DOMAINS[info.domain](operand);
    ensure(sound && type === (info.result ?? operand), `ill-typed ${signature}`);
  }
}

class Verifier {
  private visible = new Set<Slot | Label>();
  private readonly functions = new Map<Label, Definition>();

  constructor(private readonly routine: Routine) {}

  body(body: Stmt[], opened: (Slot | Label)[] = []): void {
    for (const name of opened) this.open(name);
    for (const stmt of body) {
      this.statement(stmt);
      if (stmt.kind === 'declare') opened.push(this.open(stmt.variable));
      // An array that the caller provides is only cleared.
      if (stmt.kind === 'allocate' && !this.routine.params.includes(stmt.array))
        opened.push(this.open(stmt.array));
    }
    for (const name of opened) this.visible.delete(name);
  }

  private open<Name extends Slot | Label>(name: Name): Name {
    ensure(!this.visible.has(name), `${name.name} is declared twice`);
    this.visible.add(name);
    return name;
  }

  private use(name: Slot | Label): void {
    ensure(
      this.visible.has(('owner' in name && name.owner) || name),
      `${name.name} is used outside its scope`,
    );
  }

  private statement(stmt: Stmt): void {
    for (const expr of expressionsOf(stmt)) visit(expr, (inner) => this.expression(inner));
    for (const result of resultsOf(stmt)) this.use(result);
    switch (stmt.kind) {
      case 'atomic':
        return this.use(stmt.array);
      case 'declare':
      case 'assign': {
        const { variable, value } = stmt;
        if (stmt.kind === 'assign') this.use(variable);
        ensure(
          !value || !!variable.lanes || !isVector(value),
          `${variable.name} is given a vector`,
        );
        return ensure(!value || value.type === variable.type, `ill-typed ${variable.name} = ...`);
      }
      case 'store':
        this.use(stmt.array);
        return ensure(
          stmt.index.type === 'i32' && stmt.value.type === stmt.array.element,
          `ill-typed store to ${stmt.array.name}`,
        );
      case 'packet':
        return [stmt.array, stmt.source?.array ?? stmt.lanes].forEach((array) => this.use(array));
      case 'agree':
        return this.use(stmt.variable);
      case 'jump':
        return this.use(stmt.label);
      case 'if':
        ensure(stmt.test.type === 'bool' && !isVector(stmt.test), 'a condition is not a boolean');
        this.body(stmt.then);
        return this.body(stmt.otherwise);
      case 'switch':
        this.cases(stmt);
        return bodiesOf(stmt).forEach((body) => this.body(body));
      case 'for':
        this.bounds(stmt);
        return this.body(stmt.body, [stmt.label, stmt.counter]);
      case 'function':
        return this.definition(stmt);
      case 'invoke':
        return this.call(stmt);
      case 'loop':
      case 'block':
        return this.body(stmt.body, [stmt.label]);
    }
  }

  private cases({ subject, cases }: Switch): void {
    const values = cases.flatMap((one) => one.values);
    ensure(
      [subject, ...values].every(({ type }) => type === 'i32'),
      'ill-typed switch',
    );
    ensure(new Set(values.map(({ value }) => value)).size === values.length, 'a case is repeated');
  }

  private bounds({ counter, from, to, step, body }: For): void {
    ensure(
      [counter, from, to, step].every(({ type }) => type === 'i32'),
      `ill-typed for ${counter.name}`,
    );
    const changing = assignedIn(body);
    const varies = (expr: Expr): boolean =>
      expr.kind === 'load' || (expr.kind === 'read' && changing.has(expr.variable));
    ensure(
      !changing.has(counter) && !contains(to, varies) && !contains(step, varies),
      `the body of for ${counter.name} changes its rounds`,
    );
  }

  private definition(stmt: Definition): void {
    const { visible, routine } = this;
    ensure(routine.body.includes(stmt), `${stmt.label.name} is not at the top`);
    ensure(!someStatement(stmt.body, isCollective), `${stmt.label.name} waits for other threads`);
    this.visible = new Set(routine.params);
    this.body(stmt.body, [stmt.label, ...stmt.params, ...stmt.results]);
    this.visible = visible;
    this.functions.set(stmt.label, stmt);
  }

  private call({ callee, args, results }: Invoke): void {
    const called = this.functions.get(callee);
    ensure(!!called, `${callee.name} is called before it is defined`);
    const typesOf = (...lists: { type: Type }[][]): string =>
      lists.map((list) => list.map(({ type }) => type)).join(' ');
    ensure(
      typesOf(args, results) === typesOf(called!.params, called!.results),
      `ill-typed call of ${callee.name}`,
    );
  }

  private expression(expr: Expr): void {
    ensure(expr.type !== 'any', `an untyped ${expr.kind} remains`);
    switch (expr.kind) {
      case 'read':
        this.use(expr.variable);
        return ensure(expr.type === expr.variable.type, `ill-typed read of ${expr.variable.name}`);
      case 'load':
        if (!expr.array.values) this.use(expr.array);
        return ensure(
          expr.index.type === 'i32' && expr.type === expr.array.element,
          `ill-typed load from ${expr.array.name}`,
        );
      case 'call':
        return ensure(
          expr.routine.params.every(
            (param, i) => 'type' in param && param.type === expr.args[i].type,
          ),
          `ill-typed call of ${expr.routine.name}`,
        );
      case 'op':
        return verifyOp(expr);
    }
  }
}

/** Throws if a typed routine is malformed. That is always a fault of the compiler. */
export function verify(routine: Routine): void {
  const opened = [routine.exit, ...routine.params, ...routine.results];
  new Verifier(routine).body(routine.body, opened);
}
