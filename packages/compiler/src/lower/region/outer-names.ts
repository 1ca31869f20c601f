// What a name from outside a run of loops stands for. Functions, built-ins, tables of objects and constant
// bigints are compiled in. All else is an input, which the host reads each time that it comes to the loops.
import type { Binding, NodePath } from '@babel/traverse';
import type { Assumption } from '@superstep/runtime';
import { Refusal } from '../../diagnostics/refusal';
import { Problem } from '../../diagnostics/reporter';
import { bindingOf } from '../../frontend/names';
import { importedBy, isImmutable } from '../../frontend/outer';
import { isBitCast } from '../../frontend/region/bit-casts';
import type { Border } from '../../frontend/region/border';
import type { Surroundings } from '../../frontend/region/surroundings';
import { HERE, sourcesOf } from '../../frontend/sources';
import { receiverAt } from '../../frontend/syntax/classes';
import { local, numberIn } from '../../ir/formulas';
import type { Expr, Span, Variable } from '../../ir/nodes';
import { rewrite } from '../../ir/walk';
import { getOrInsert } from '../../maps';
import { Outside, type Lowering } from '../context';
import { wantScratch } from '../scratch';
import { outerVariable } from '../specialise/outer';
import type { Cell, Value } from '../values';
import { HostMethods } from './methods';
import { NewObjects } from './new-objects';
import type * as js from '../../ir/dynamic';

/** With helpers inlined. The analysis takes more than linear time. */
const MOST_NODES = 30_000;
const TOO_LONG =
  'it has more than 30,000 syntax nodes, with a copy for each call of a helper that has bigints or uses what the loop writes. A kernel may be longer';

const isCode = ({ kind }: Cell): boolean => kind === 'function' || kind === 'intrinsic';

/** Whether it holds what no array or member of the host can give a device. */
function needsFolding(cell: Cell): boolean {
  if (cell.kind !== 'record') return false;
  const isRow = (inner: Cell): boolean =>
    inner.kind === 'record' || (inner.kind === 'const' && numberIn(inner) === undefined);
  return [...cell.members.values()].some(
    (inner) => (cell.tuple && isRow(inner)) || needsFolding(inner),
  );
}

export class OuterNames {
  readonly variables = new Map<js.Name, Variable>();
  /** The imported helpers that are compiled in. The host checks that the loaded ones are the same. */
  readonly helpers = new Map<Variable, Assumption>();
  /** The tables and lengths that are compiled in. Reading one throws if it is not set yet, as the loops would. */
  readonly constants = new Set<Variable>();
  /** The variables that only the notes on closures give: see frontend/region/closures.ts. */
  readonly captured = new Map<Variable, Binding>();
  private readonly folded = new Map<js.Name, Value | undefined>();
  readonly methods: HostMethods;
  readonly objects = new NewObjects();
  /** Code with no marker has come from another of the project's files. */
  hasUnmarked = false;

  constructor(
    private readonly surroundings: Surroundings,
    private readonly border: Border,
  ) {
    this.methods = new HostMethods(this, border, surroundings.statements);
  }

  get loops(): NodePath[] {
    return this.surroundings.statements;
  }

  variable(cx: Lowering, name: js.Name): Variable {
    const variable = getOrInsert(this.variables, name, () => ({
      ...local(name.name),
      outer: this.surroundings.describe(name),
    }));
    if (!name.reassigned && !this.isAssignable(name)) cx.fixed.set(variable, undefined);
    return variable;
  }

  /** For the `this` of an arrow function, if that is the loops' own. */
  receiver(cx: Lowering, name: js.Name): Variable | undefined {
    return name === receiverAt(this.loops[0])
      ? this.variable(cx, this.border.name('this', false))
      : undefined;
  }

  /** A `var` with one declaration counts as never reassigned, though each round sets it. */
  private isAssignable(name: js.Name): boolean {
    return name.declaration === 'other' && this.surroundings.isHoisted(name);
  }

  private visible(cx: Lowering, name: js.Name, at: Span): Variable {
    if (this.surroundings.site.sees(name.name, name)) return this.variable(cx, name);
    if (this.border.hands(bindingOf(name))) {
      const variable = this.variable(cx, name);
      // The host tells arrays apart by their names.
      variable.name = `${name.name}@${name.at.start.line}`;
      this.captured.set(variable, bindingOf(name));
      return variable;
    }
    if (this.surroundings.site.sees(name.name))
      throw new Refusal(
        [
          `a function that it calls uses \`${name.name}\`, which is out of scope at the loop`,
          'Pass it as an argument, or keep it in a member of the object.',
        ],
        at,
      );
    throw new Refusal(
      [
        `a helper uses \`${name.name}\`, which another variable hides at the loop`,
        'Rename one of the two.',
      ],
      at,
    );
  }

  /** The value that a kernel would fold in, if the host can tell that it still holds. */
  private fold(
    cx: Lowering,
    name: js.Name,
    at: Span,
    isWanted: (value: Value) => boolean,
  ): Value | undefined {
    const isOwn = this.surroundings.site.owns(name);
    const outside = new Outside(this.surroundings.site);
    const scratch = cx.fork({ reporter: cx.reporter.fork(), options: cx.options, outside });
    scratch.frame.via = cx.frame.via;
    let value: Value;
    try {
      value = outerVariable(scratch, name, at);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      if (error.code !== 'unmarked-helper' || (!isOwn && !importedBy(name, at))) return undefined;
      throw error;
    }
    const { inputs, assumptions } = outside.boundary;
    const isUnmarked = assumptions.delete(HERE);
    const isImport = !!importedBy(name, at);
    const isTable = value.kind === 'record' && !isImport && isImmutable(name);
    const isModule =
      value.kind === 'namespace' && isOwn && this.surroundings.isOnlyCalledInto(name);
    // The files of unmarked helpers are checked as a whole.
    const isConstant =
      value.kind === 'const' && (!isImport || (!isOwn && !cx.frame.via && this.hasUnmarked));
    const isFixed = isCode(value) || isTable || isModule || isConstant;
    const helper = isOwn && isImport ? assumptions.get(name.name) : undefined;
    const open = [...assumptions.values()].filter(
      (one) => one !== helper && !one.immutable && !(isTable && one.name === name.name),
    );
    if (!isFixed || !isWanted(value) || inputs.size > 0 || open.length > 0) return undefined;
    if (value.kind === 'function') {
      this.surroundings.checkHelper(name, at);
      if (isImport && !helper && !isUnmarked) return undefined;
      this.hasUnmarked ||= isUnmarked;
      if (helper) this.helpers.set(this.visible(cx, name, at), helper);
    }
    if (isOwn && !isCode(value)) this.constants.add(this.visible(cx, name, at));
    return value;
  }

  /** Has the host check the helpers that were reached as members of a module, and the files of those with no marker. */
  adopt({ boundary: { inputs, assumptions }, site }: Outside, at: Span): void {
    if (this.hasUnmarked || assumptions.has(HERE)) assumptions.set(HERE, sourcesOf(site.module!));
    for (const [access, assumption] of assumptions) this.helpers.set(local(access), assumption);
    const open =
      [...assumptions.values()].find(({ value }) => value !== undefined) ?? [...inputs.keys()][0];
    if (open)
      throw new Refusal(
        [`\`${open.name}\` is a variable of another module`, 'Import it by name.'],
        at,
      );
  }

  /** Folds the constants from outside into the length of an array, which the build must know. */
  asConstant(cx: Lowering, length: Expr, at: Span): Expr {
    return rewrite(length, (part) => {
      if (part.kind !== 'read') return part;
      const definition = cx.fixed.get(part.variable);
      if (definition) return this.asConstant(cx, definition, at);
      const [name] = [...this.variables].find(([, variable]) => variable === part.variable) ?? [];
      const value =
        name && bindingOf(name) && this.fold(cx, name, at, ({ kind }) => kind === 'const');
      return (value as Expr | undefined) ?? part;
    });
  }

  meaningOf(cx: Lowering, name: js.Name, at: Span): Value | Variable {
    if (cx.size > MOST_NODES) throw new Refusal(TOO_LONG, at);
    const { surroundings, folded } = this;
    const isOwn = surroundings.site.owns(name);
    // The next try declares it.
    if (isOwn && isBitCast(name) && wantScratch(cx.outside, name))
      throw new Refusal(`it casts bits in \`${name.name}\``, at);
    const isWanted = (value: Value): boolean =>
      !isOwn ||
      isCode(value) ||
      value.kind === 'namespace' ||
      (value.kind === 'const' && value.big !== undefined) ||
      needsFolding(value) ||
      (value.kind === 'record' && !value.tuple && surroundings.isIndexed(name));
    if (!folded.has(name) && (!isOwn || surroundings.mayBeCompiledIn(name)))
      folded.set(name, this.fold(cx, name, at, isWanted));
    if (folded.get(name)) return folded.get(name)!;
    if (isOwn) return this.visible(cx, name, at);
    throw new Refusal(
      [`\`${name.name}\` is a variable of another module`, 'Pass it to the helper as an argument.'],
      at,
    );
  }
}
