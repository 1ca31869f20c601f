// What the code around a run of loops says of the names that the loops take from it.
import type { Binding, NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { Refusal } from '../../diagnostics/refusal';
import { Problem } from '../../diagnostics/reporter';
import { EACH } from '../../ir/host';
import type { Span, Variable } from '../../ir/nodes';
import { scalar, type Declared } from '../declared';
import { importOf, nameOf, runtimeImport } from '../imports';
import { typeOfBinding, typeOfInitialiser } from '../initialisers';
import { bindingOf } from '../names';
import { Site } from '../outer';
import { child, children, unwrap } from '../parse';
import { resolveType } from '../types';
import { isShared, isUsedAfterwards } from './afterwards';
import { holdsNeverMarker, isLeftAlone } from './markers';
import { keyName } from './methods/owners';
import { bareName } from './privates';
import { checkCallee, isExposed } from './sloppy';
import type * as js from '../../ir/dynamic';

type Outer = NonNullable<Variable['outer']>;

export function fieldOf(
  path: NodePath,
  name: string,
): NodePath<t.ClassProperty | t.ClassPrivateProperty> | undefined {
  const body = path.findParent((outer) => outer.isClassBody());
  const isNamed = (key: t.Node): boolean =>
    name === (key.type === 'PrivateName' ? `#${key.id.name}` : nameOf(key));
  return (body?.get('body') as NodePath[] | undefined)?.find(
    (member): member is NodePath<t.ClassProperty> =>
      (member.isClassProperty() || member.isClassPrivateProperty()) && isNamed(member.node.key),
  );
}

function typeOfField(path: NodePath, name: string): Declared | undefined {
  const field = fieldOf(path, name);
  if (!field) return undefined;
  const { typeAnnotation, value } = field.node;
  if (typeAnnotation?.type === 'TSTypeAnnotation')
    return resolveType(typeAnnotation.typeAnnotation, field);
  return value ? typeOfInitialiser(child(field, 'value')) : undefined;
}

function typeOfStep(owner: Declared | undefined, step: string): Declared | undefined {
  if (owner?.kind === 'array' && step === EACH)
    return scalar(/64$/.test(owner.element) && owner.element !== 'f64' ? 'bigint' : 'number');
  if (owner?.kind === 'other') return step === EACH ? owner.element : undefined;
  if (owner?.kind === 'record') return owner.members.get(step) ?? owner.members.get(bareName(step));
  return step === EACH && (owner?.kind === 'list' || owner?.kind === 'records')
    ? owner.element
    : undefined;
}

function namesIn(type: Declared | undefined): {
  isText?: boolean;
  texts?: string[];
  members?: string[];
} {
  if (type?.kind === 'record') return type.tuple ? {} : { members: [...type.members.keys()] };
  if (type?.kind === 'scalar' && type.annotation === 'text')
    return { isText: true, texts: type.literals as string[] | undefined };
  return { isText: type?.kind === 'other' && type.text === 'string' && !type.element };
}

function typeName(type: Declared | undefined): ReturnType<NonNullable<Outer['typeAt']>> {
  if (namesIn(type).isText) return 'string';
  if (type?.kind !== 'scalar')
    return /^(record|records|list|array)$/.test(type?.kind ?? '') ? 'object' : undefined;
  const { annotation } = type;
  if (annotation === 'boolean') return annotation;
  return /^(bigint|[iu]64)$/.test(annotation) ? 'bigint' : 'number';
}

/** The type of a constant such as `['x', 'y']`. */
function listOfTexts({ path, constant }: Binding): Declared | undefined {
  const init =
    constant && path.isVariableDeclarator() && path.node.init && unwrap(child(path, 'init'));
  const items = init && init.isArrayExpression() ? init.node.elements : [];
  return items.length > 0 && items.every((item) => item?.type === 'StringLiteral')
    ? {
        kind: 'list',
        element: scalar(
          'text',
          items.map(({ value }) => value),
        ),
      }
    : undefined;
}

/** The type of `odd` in `let [even, odd] = [0n, 0n]`. */
function scalarInPattern({ path, identifier }: Binding): Declared | undefined {
  if (!path.isVariableDeclarator() || path.node.id.type !== 'ArrayPattern' || !path.node.init)
    return undefined;
  const init = unwrap(child(path, 'init'));
  const items = init.isArrayExpression() ? children(init, 'elements') : [];
  const item = items[path.node.id.elements.indexOf(identifier)];
  const type =
    item?.node && !items.some((one) => one.isSpreadElement()) ? typeOfInitialiser(item) : undefined;
  return type?.kind === 'scalar' ? type : undefined;
}

const holdsObjects = (type: Declared | undefined): boolean =>
  type?.kind === 'records' || (type?.kind === 'list' && type.startsWith === 'object');

const holdsNumbersOrNothing = (type: Declared | undefined): boolean =>
  type?.kind === 'list' &&
  type.element?.kind === 'maybe' &&
  typeName(type.element.type) === 'number';

const holdsRows = (type: Declared | undefined): boolean =>
  type?.kind === 'list' &&
  (type.startsWith === 'row' || /^(list|array|records)$/.test(type.element?.kind ?? ''));

function holdsTexts(type: Declared | undefined): boolean {
  const isTuple = type?.kind === 'record' && type.tuple;
  const items = isTuple
    ? [...type.members.values()]
    : type && 'element' in type && type.kind !== 'array'
      ? [type.element]
      : [];
  return items.length > 0 && items.every((item) => namesIn(item).isText);
}

/** The types of names that have no declaration, such as the array that a `map` makes. */
export const givenTypes = new WeakMap<js.Name, Declared | undefined>();

const CODE_OR_TABLE = /^(Identifier|(ArrowFunction|Function|Member|Array|Object)Expression)$/;

function isIntrinsic(value: NodePath): boolean {
  const callee = value.isCallExpression() && nameOf(value.node.callee);
  const binding = callee && value.scope.getBinding(callee);
  return !!binding && runtimeImport(binding) === 'intrinsic';
}

/** Such as the mask `(1n << 64n) - 1n`, which spares a kernel its tests for overflow if it is known. */
const isBigintFormula = (node: t.Node): boolean =>
  node.type === 'BinaryExpression'
    ? isBigintFormula(node.left) || isBigintFormula(node.right)
    : node.type === 'UnaryExpression'
      ? isBigintFormula(node.argument)
      : node.type === 'BigIntLiteral';

export class Surroundings {
  readonly site: Site;
  private readonly loop: NodePath;

  constructor(readonly statements: NodePath[]) {
    [this.loop] = statements;
    this.site = new Site(this.loop.parentPath!);
  }

  private typeAt(name: js.Name, members: string[]): Declared | undefined {
    if (givenTypes.has(name)) return members.length === 0 ? givenTypes.get(name) : undefined;
    const binding = bindingOf(name);
    if (!binding && !/^this\b/.test(name.name)) return undefined;
    const [field, ...rest] = [...name.name.split('.').slice(1), ...members];
    return (binding ? members : rest).reduce(
      typeOfStep,
      binding
        ? (listOfTexts(binding) ?? typeOfBinding(binding) ?? scalarInPattern(binding))
        : typeOfField(this.loop, field),
    );
  }

  describe(name: js.Name): Outer {
    const stated = (members: string[]): Declared | undefined => {
      try {
        return this.typeAt(name, members);
      } catch (error) {
        if (error instanceof Problem) return undefined;
        throw error;
      }
    };
    const hasGaps = holdsNumbersOrNothing(stated([])) && !this.isStoredInto(name);
    return {
      hasGaps,
      counts: !!bindingOf(name)?.constantViolations.some(
        (change) => change.key === 'update' && this.loop.isDescendant(change.parentPath!),
      ),
      hasBooleansAt: (members) => {
        const type = stated(members);
        return (
          type?.kind === 'list' &&
          type.element?.kind === 'scalar' &&
          type.element.annotation === 'boolean'
        );
      },
      typeAt: (members) => typeName(stated(members)),
      hasRowsAt: (members) => holdsRows(stated(members)),
      namesAt: (members) => namesIn(stated(members)),
      elementAt: (members) => {
        const type = stated(members);
        if (type?.kind === 'array') return type.element;
        // Strings get codes, as objects do.
        if (holdsObjects(type) || holdsTexts(type)) return 'records';
        if (members.length === 0 && hasGaps) return 'records';
        const isOrdinary = type?.kind === 'list' && (type.element?.kind ?? 'scalar') === 'scalar';
        return isOrdinary ? 'array' : undefined;
      },
    };
  }

  /** Whether the loops may change its elements: by an assignment, or by a method or a helper that does. */
  private isStoredInto(name: js.Name): boolean {
    const uses = bindingOf(name)?.referencePaths ?? [];
    return uses
      .filter((use) => this.statements.some((loop) => use.isDescendant(loop)))
      .some(({ key, parentPath: member }) => {
        if (key !== 'object') return key !== 'right' || !member!.isForOfStatement();
        if (member!.key === 'callee')
          return /^(push|fill|sort|reverse|copyWithin)$/.test(keyName(member!) ?? '');
        return member!.key === 'left'
          ? !member!.parentPath!.isBinary()
          : member!.key === 'argument' && member!.parentPath!.isUpdateExpression();
      });
  }

  /** Whether the loops declare it with `var`, so that it belongs to the function around them. */
  isHoisted(name: js.Name): boolean {
    const { kind, path, constantViolations } = bindingOf(name);
    return (
      (kind === 'var' || kind === 'param' || kind === 'hoisted') &&
      [path, ...constantViolations].some(
        (one) =>
          one.isVariableDeclarator() && this.statements.some((loop) => one.isDescendant(loop)),
      )
    );
  }

  /** Whether it is worth asking if the name stands for a function, a built-in, a table or a bigint. */
  mayBeCompiledIn(name: js.Name): boolean {
    const binding = bindingOf(name);
    if (importOf(binding)) return true;
    if (name.reassigned) return false;
    if (name.function) return true;
    if (!binding.path.isVariableDeclarator() || !binding.path.node.init) return false;
    const value = unwrap(child(binding.path, 'init'));
    const isFrozen =
      value.isCallExpression() && child(value, 'callee').matchesPattern('Object.freeze');
    return (
      isFrozen ||
      isIntrinsic(value) ||
      CODE_OR_TABLE.test(value.node.type) ||
      isBigintFormula(value.node)
    );
  }

  /** Whether any code picks a member of it by a key that it computes. */
  isIndexed(name: js.Name): boolean {
    return bindingOf(name).referencePaths.some(
      ({ key, parent }) => key === 'object' && (parent as t.MemberExpression).computed,
    );
  }

  /** Whether the loops only call its members, as in `filters.blur(x)`. */
  isOnlyCalledInto(name: js.Name): boolean {
    return bindingOf(name)
      .referencePaths.filter((use) => this.statements.some((loop) => use.isDescendant(loop)))
      .every(({ key, parentPath }) => key === 'object' && parentPath!.key === 'callee');
  }

  /** Refuses a function that must not be compiled in. */
  checkHelper(name: js.Name, at: Span): void {
    const binding = bindingOf(name);
    if (importOf(binding)) return;
    if (this.site.owns(name)) checkCallee(binding, at, this.loop);
    const { path } = binding;
    const made = path.isVariableDeclarator() ? unwrap(child(path, 'init')) : path;
    if (made.isFunction() && (isLeftAlone(made) || holdsNeverMarker(made)))
      throw new Refusal(['a helper is marked @never_gpu', 'Remove that marker.'], at);
  }

  /** Whether other code can see what the loops leave in it. */
  isReadAfterwards(name: js.Name): boolean {
    const binding = bindingOf(name);
    return !binding || isExposed(binding) || isUsedAfterwards(binding, this.statements);
  }

  /** Whether other calls or functions can change it. */
  isShared(name: js.Name): boolean {
    return !!bindingOf(name) && isShared(bindingOf(name), this.loop);
  }
}
