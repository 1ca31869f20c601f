// Stores an object that the loops have made in one of the host's values. A device only stores its numbers. The host makes
// the object, from a form that says which members it has.
//
// For an array, the numbers are pushed after the position of their form:
//
//   out.push({ at: i, p })      =>      out.[built][0] = 2;  out.[built].[part 0][0] = i;  out.[built].[part 1][0] = p
//
// For a member of a record, the host makes a blank object beforehand, and references.ts has later code see it:
//
//   p.at = new Vec(x, y)        =>      p.[fresh 2] at.x = x;  p.[fresh 2] at.y = y;  p.[chosen] at = 3
import { replacingStep, type Form } from '@superstep/runtime';
import { Refusal, type Why } from '../../diagnostics/refusal';
import { fieldsOf, isPrivate, nameOfMember, type ClassPath } from '../../frontend/classes';
import { pathOf } from '../../frontend/syntax/index';
import { fail, not, op, text, when } from '../../ir/build';
import type * as js from '../../ir/dynamic';
import { literal, numberIn } from '../../ir/formulas';
import { BUILT, elementIn, hostArray, member, partStep, PUSHED, stepOf } from '../../ir/host';
import { elementIndexes, pushes } from '../../ir/host-slots';
import type { ArrayVariable, Expr, Op, Span } from '../../ir/nodes';
import type { Holder } from '../../ir/objects';
import type { Invocation, Lowering } from '../context';
import { dispatch } from '../objects/brands';
import { touch } from '../objects/cells';
import { namesIn } from '../objects/elements';
import { chooseValue } from '../objects/joins';
import { codeOf, isNothing } from '../objects/presence';
import { membersOf } from '../objects/records';
import { lacks } from '../objects/variants';
import { asScalar } from '../scalars';
import { brandsOf } from '../shapes';
import { lineOf } from '../specialise/classes';
import { ABSENCE, isBox, isView, VOID, type Brand, type RecordValue, type Value } from '../values';
import { hostNumber, isNumberOfRecord, orNothing } from './host-values';

export interface KnownForm {
  form: Form;
  /** The class. */
  holder?: Expr;
}

const OWN_ARRAY: Why = [
  'it stores an array that it has made',
  'Make one row in each iteration of the outermost loop, as in `out[i] = []`, and store numbers in it.',
];

const isObject = (value: Value): value is RecordValue & { made: true } =>
  value.kind === 'record' && !isBox(value);

const varies = (record: RecordValue): boolean =>
  record.members.has(ABSENCE) || brandsOf(record).length !== 1;

export class NewObjects {
  readonly forms: KnownForm[] = [];
  /** What has replaced a member, with the names that a later store could change in it. */
  private readonly replacements: [Holder, names: string[]][] = [];

  /** The members that the constructor of each class gives, in order. */
  private readonly layouts = new Map<Brand, string[]>();

  private readonly finished = new WeakSet<Holder>();

  /** Whether a call is of the constructor of a new instance, or of a method with which that sets it up. */
  isSetUpBy({ takesThis, returnsValue }: js.Code, { args: [self] }: Invocation): boolean {
    if (!takesThis || returnsValue || self?.kind !== 'record' || !self.born) return false;
    return brandsOf(self)[0].kind === 'instance' && !this.finished.has(self.holder);
  }

  noteInstance(record: RecordValue): void {
    this.finished.add(record.holder);
    this.layouts.set(brandsOf(record)[0], namesIn(record));
  }

  /** An instance in room for several classes, with only the members of its own. */
  private narrowed(cx: Lowering, record: RecordValue, at: Span): RecordValue {
    const members = new Map([...record.members].filter(([name]) => name !== ABSENCE));
    const layout = this.layouts.get(brandsOf(record)[0]);
    if (!layout) return { ...record, members };
    const [all, partial] = [namesIn(record), record.partial ?? new Set()];
    for (const name of all.filter((one) => partial.has(one))) {
      const isMissing = lacks(record, name, at);
      const isOdd = layout.includes(name) ? isMissing : not(isMissing);
      cx.emit(when(isOdd, [fail(at, [], 'throw')], [], at));
    }
    const names = [...layout, ...all.filter((name) => !partial.has(name))];
    const own = names.flatMap((name) =>
      members.has(name) ? [[name, members.get(name)!] as const] : [],
    );
    return { ...record, members: new Map(own), partial: new Set() };
  }

  add(form: Form, holder?: Expr): number {
    return this.forms.push({ form, holder }) - 1;
  }

  private store(cx: Lowering, path: Expr, index: Expr, value: Expr, at: Span): void {
    cx.emit({ kind: 'store', array: hostArray(path), index, value, guarded: true, at });
  }

  /** Tells the analysis of sharing that the host has the object from now on, so that it is stored once and then left alone. */
  private handOver(cx: Lowering, record: RecordValue, at: Span): Holder {
    const holder: Holder = { name: 'what the loop stores', many: true, outlives: true };
    touch(cx, record, 'read', at);
    cx.emit(
      { kind: 'object', event: 'copy', pairs: [[record.holder, holder]], at },
      { kind: 'object', event: 'write', holder, member: 'its owner', at },
    );
    return holder;
  }

  private classOf(cx: Lowering, record: RecordValue, names: string[], at: Span): Expr | undefined {
    const [brand] = brandsOf(record);
    if (brand.kind === 'plain') return undefined;
    if (brand.kind !== 'instance')
      throw new Refusal(isView(record) ? OWN_ARRAY : ['it stores a function', 'Store a tag.'], at);
    const unset = lineOf(cx, brand.class)
      .map((one) => pathOf(one.function))
      .flatMap((path) => (path.isClass() ? fieldsOf(path as ClassPath) : []))
      .filter(({ node }) => !node.static && !node.declare)
      .map(nameOfMember)
      .find((name) => name !== undefined && !names.includes(name));
    const [name, hidden] = [brand.class.name, names.find(isPrivate)];
    if (hidden ?? unset)
      throw new Refusal(
        hidden
          ? [
              `it stores a new \`${name}\`, whose \`${hidden.replace(/@.*/, '')}\` only its constructor can make`,
              'Make that an ordinary member, or declare it `private`.',
            ]
          : [
              `it stores a new \`${name}\` whose \`${unset}\` is not set`,
              'Give that a first value.',
            ],
        at,
      );
    return cx.setting.region!.methods.classNamed(cx, brand.class, at);
  }

  /** `partFor` stores one member, and gives its form. */
  private formOf(
    cx: Lowering,
    record: RecordValue,
    partFor: (name: string, value: Value) => number,
    position: number,
    at: Span,
  ): Holder {
    const members = membersOf(cx, record, at);
    const names = members.map(([name]) => name);
    const holder = this.classOf(cx, record, names, at);
    if (record.frozen)
      throw new Refusal(
        ['it stores an object of a constant table', 'Store its index, or a copy: `{ ...entry }`.'],
        at,
      );
    const optional = names.find((name) => record.partial?.has(name));
    if (optional)
      throw new Refusal(
        [
          `it stores an object that may lack \`${optional}\``,
          holder
            ? `Give \`${optional}\` a first value where the class declares it, and let the constructor have no \`return\`.`
            : 'Store each kind of object with a statement of its own.',
        ],
        at,
      );
    const parts = members.map(([name, value]) => partFor(name, value));
    const kind = record.tuple ? 'tuple' : 'object';
    this.forms[position] = { form: { kind, isInstance: holder && true, names, parts }, holder };
    return this.handOver(cx, record, at);
  }

  private scalar(cx: Lowering, value: Value, at: Span): Expr {
    if (value.kind === 'array' || value.kind === 'collection') throw new Refusal(OWN_ARRAY, at);
    return asScalar(cx, orNothing(cx, value), at);
  }

  /** Runs `action` for each thing that a value may turn out to be. */
  private eachCase(cx: Lowering, value: Value, at: Span, action: (one: Value) => void): void {
    if (value.kind !== 'record' || !varies(value)) return action(value);
    const rest = (): Value =>
      dispatch(cx, value, at, (one) => (action(this.narrowed(cx, one, at)), VOID));
    const nothings: Extract<Value, { kind: 'void' }>[] = value.members.has(ABSENCE)
      ? [{ kind: 'void' }, { kind: 'void', isNull: true }]
      : [];
    const from = (i: number): Value =>
      i === nothings.length
        ? rest()
        : chooseValue(
            cx,
            isNothing(cx, value, at, codeOf(nothings[i])),
            () => (action(nothings[i]), VOID),
            () => from(i + 1),
            at,
          );
    from(0);
  }

  /** Pushes the slots of a value, and gives its form. With `isTagged`, the first slot has the position of that. */
  private push(cx: Lowering, stream: Expr, value: Value, isTagged: boolean, at: Span): number {
    const position = this.add({ kind: 'number' });
    if (value.kind === 'record' && varies(value)) {
      this.forms[position].form = { kind: 'choice' };
      this.eachCase(cx, value, at, (one) => this.push(cx, stream, one, true, at));
      return position;
    }
    if (isTagged) this.store(cx, stream, literal(0), literal(position), at);
    if (value.kind === 'void')
      this.forms[position].form = { kind: value.isNull ? 'null' : 'undefined' };
    else if (isObject(value))
      this.formOf(cx, value, (_, part) => this.push(cx, stream, part, false, at), position, at);
    else {
      const path = member(stream, partStep(position));
      this.store(cx, path, literal(0), this.scalar(cx, value, at), at);
    }
    return position;
  }

  private fill(cx: Lowering, fresh: Expr, record: RecordValue, position: number, at: Span): number {
    const partFor = (name: string, value: Value): number => {
      const part = this.add({ kind: 'number' });
      if (isObject(value) && varies(value))
        throw new Refusal(
          [
            `it stores an object whose \`${name}\` is an object of one of several kinds, or missing`,
            'Store each kind of object with a statement of its own.',
          ],
          at,
        );
      if (isObject(value)) return this.fill(cx, member(fresh, name), value, part, at);
      this.store(cx, fresh, text(name), this.scalar(cx, value, at), at);
      return part;
    };
    const holder = this.formOf(cx, record, partFor, position, at);
    this.replacements.push([holder, [...record.members.keys()]]);
    return position;
  }

  private replace(cx: Lowering, owner: Expr, name: string, record: RecordValue, at: Span): void {
    const position = this.add({ kind: 'number' });
    const [fresh, used] = (['fresh', 'used'] as const).map((role) =>
      replacingStep(role, name, position),
    );
    // reused.ts drops these two, unless the object of an earlier round may still be in use.
    const wasUsed = op('gt', [member(owner, used), literal(0)], 'bool', at);
    cx.emit(when(wasUsed, [fail(at, [], 'throw')], [], at));
    this.store(cx, owner, text(used), literal(1), at);
    this.fill(cx, member(owner, fresh), record, position, at);
    this.store(cx, owner, text(replacingStep('chosen', name)), literal(position + 1), at);
  }

  /** The store may be to an object that has replaced a member, which the loop may still have under another name. */
  private noteStore(cx: Lowering, { source }: ArrayVariable, index: Expr, at: Span): void {
    const key = index.kind === 'const' ? (index.text ?? String(numberIn(index))) : undefined;
    const isMeant = (name: string): boolean => (key ? name === key : /^\d/.test(name));
    if (stepOf(source!) === PUSHED) return;
    for (const [holder, names] of this.replacements)
      for (const name of names.filter(isMeant))
        cx.emit({ kind: 'object', event: 'write', holder, member: name, at });
  }

  /** Stores any value in an element or a member of the host. */
  assign(cx: Lowering, array: ArrayVariable, index: Expr, value: Value, at: Span): void {
    const source = array.source!;
    const name = index.kind === 'const' ? index.text : undefined;
    const isPush = stepOf(source) === PUSHED;
    const isMade = value.kind === 'record' && (isPush || !isBox(value));
    const isMoved = !name && elementIn(array) === 'records' && !isPush;
    const plainly = (one: Value): void =>
      this.store(cx, source, index, this.scalar(cx, one, at), at);
    if (isPush) pushes.add(at);
    this.noteStore(cx, array, index, at);
    // That spares the host a code for each.
    if (isPush && isNumberOfRecord(cx, value)) return plainly(hostNumber(value));
    if (!isMade && !isMoved && !(isPush && value.kind === 'void')) return plainly(value);
    if (name !== undefined)
      return this.eachCase(cx, value, at, (one) =>
        isObject(one) ? this.replace(cx, source, name, one, at) : plainly(one),
      );
    const stream = member(isPush ? (source as Op).args[0] : source, BUILT);
    if (!isPush) {
      this.store(cx, stream, literal(0), literal(this.add({ kind: 'element' })), at);
      const own = { ...at };
      elementIndexes.add(own);
      this.store(cx, stream, literal(0), index, own);
    }
    this.push(cx, stream, value, true, at);
  }
}
