// Works out what a TypeScript type stands for, through aliases, generics and imports.
import type { NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { Problem } from '../diagnostics/reporter';
import { isPrivate, tagOf, type ClassPath } from './classes';
import { findTypeDeclarations, findTypedef, parseType, tagsOf } from './declarations';
import {
  arrayOf,
  builtinType,
  familyOf,
  intersectionOf,
  literalType,
  maybe,
  other,
  scalar,
  unionOf,
  type Declared,
  type Literal,
} from './declared';
import { enumMembers } from './enums';
import { classesUnder, fieldsWritten, lineOf } from './families';
import { keysOf, memberType, partial, picked } from './mapped-types';
import { importOf, nameOf, type Import } from './imports';
import { itemsMade, typeOfInitialiser } from './initialisers';
import { commentHolders, functionName, type FunctionPath } from './markers';
import { findExport, findImport, moduleOf, unresolved, type Origin } from './modules';
import { children, spanOf, unwrap } from './parse';

/** Types can be written whose expansion never ends. No real one takes this many steps. */
const MAX_STEPS = 20_000;
const MAX_DEPTH = 100;

const OPTIONAL_ELEMENT = other(
  'a tuple with an optional element',
  'Make it an array, such as number[], or an object with an optional member.',
);

interface Place {
  /** Where names are looked up. */
  from: NodePath;
  /** The arguments of the generic alias or interface being expanded. */
  args: Map<string, Declared>;
  /** The declarations being expanded. */
  open: object[];
}

function literalOf(node: t.Node): Literal | undefined {
  if (
    node.type === 'NumericLiteral' ||
    node.type === 'StringLiteral' ||
    node.type === 'BooleanLiteral'
  )
    return node.value;
  const negative =
    node.type === 'UnaryExpression' &&
    node.operator === '-' &&
    node.argument.type === 'NumericLiteral';
  return negative ? -(node.argument as t.NumericLiteral).value : undefined;
}

const partsOf = (name: t.Node): string[] => {
  if (name.type === 'TSQualifiedName') return [...partsOf(name.left), name.right.name];
  return [nameOf(name) ?? ''];
};

class Resolver {
  private steps = 0;
  /** What each declaration came to, for the links to it. */
  private readonly expanded = new Map<object, Declared>();

  /** `site` is where the type is written. */
  constructor(private readonly site: NodePath) {}

  type(node: t.Node | null | undefined, place: Place): Declared {
    if (!node || ++this.steps > MAX_STEPS || place.open.length > MAX_DEPTH) return other();
    const all = (nodes: t.Node[] = []): Declared[] => nodes.map((one) => this.type(one, place));
    switch (node.type) {
      case 'TSNumberKeyword':
        return scalar('number');
      case 'TSBooleanKeyword':
        return scalar('boolean');
      case 'TSBigIntKeyword':
        return scalar('bigint');
      case 'TSStringKeyword':
        return other('string');
      case 'TSLiteralType': {
        const value = literalOf(node.literal);
        return value === undefined ? other() : literalType(value);
      }
      case 'TSTypeOperator': {
        const operand = this.type(node.typeAnnotation, place);
        return node.operator === 'keyof' ? keysOf(operand) : operand;
      }
      case 'TSTypeAnnotation':
      case 'TSParenthesizedType':
        return this.type(node.typeAnnotation, place);
      case 'TSOptionalType':
        return OPTIONAL_ELEMENT;
      case 'TSNamedTupleMember':
        return node.optional ? OPTIONAL_ELEMENT : this.type(node.elementType, place);
      case 'TSArrayType':
        return arrayOf(this.type(node.elementType, place));
      case 'TSTupleType':
        return {
          kind: 'record',
          tuple: true,
          members: new Map(all(node.elementTypes).map((type, i) => [String(i), type])),
        };
      case 'TSTypeLiteral':
        return this.members(node.members, place);
      case 'TSUnionType': {
        const something = node.types.filter(
          ({ type }) => type !== 'TSUndefinedKeyword' && type !== 'TSNullKeyword',
        );
        const type = unionOf(all(something), node);
        return something.length === node.types.length ? type : maybe(type);
      }
      case 'TSIntersectionType':
        return intersectionOf(all(node.types), node);
      case 'TSIndexedAccessType':
        return memberType(
          this.type(node.objectType, place),
          this.type(node.indexType, place),
          node,
        );
      case 'TSTypeQuery':
        return this.constant(partsOf(node.exprName), place);
      case 'TSImportType': {
        const [name, ...rest] = node.qualifier ? partsOf(node.qualifier) : ['*'];
        return this.imported(
          { specifier: node.argument.value, name },
          rest,
          all(node.typeParameters?.params),
          place,
        );
      }
      case 'TSTypeReference':
        return this.named(partsOf(node.typeName), all(node.typeParameters?.params), place);
      case 'TSExpressionWithTypeArguments':
        return this.named(partsOf(node.expression), all(node.typeParameters?.params), place);
      default:
        return other();
    }
  }

  private members(nodes: t.TSTypeElement[], place: Place): Declared {
    const members = new Map<string, Declared>();
    for (const node of nodes) {
      if (node.type !== 'TSPropertySignature' || node.computed) continue;
      const name = nameOf(node.key) ?? String(literalOf(node.key));
      const written = this.type(node.typeAnnotation, place);
      const type = node.optional ? maybe(written) : written;
      members.set(
        name,
        type.kind === 'other' ? { ...type, text: type.text ?? `the member ${name}` } : type,
      );
    }
    return { kind: 'record', members };
  }

  /** `typeof NAME`, for a literal or an `as const` object of them, which is how enums are imitated. */
  private constant([name, ...rest]: string[], { from }: Place): Declared {
    const declarator = from.scope.getBinding(name)?.path;
    const typeOf = (wrapped: NodePath): Declared => {
      const path = unwrap(wrapped);
      const value = literalOf(path.node);
      if (value !== undefined) return literalType(value);
      if (path.isArrayExpression()) {
        const items = children(path, 'elements').map((one, i) => [String(i), typeOf(one)] as const);
        return { kind: 'record', tuple: true, members: new Map(items) };
      }
      if (!path.isObjectExpression()) return other();
      const properties = path.get('properties').filter((property) => property.isObjectProperty());
      return {
        kind: 'record',
        members: new Map(
          properties.map((one) => [nameOf(one.node.key) ?? '', typeOf(one.get('value'))]),
        ),
      };
    };
    if (!declarator?.isVariableDeclarator() || !declarator.node.init) return other();
    return rest.reduce(
      (type, key) => memberType(type, literalType(key), type),
      typeOf(declarator.get('init') as NodePath),
    );
  }

  private imported(imported: Import, rest: string[], args: Declared[], place: Place): Declared {
    const module = moduleOf(place.from);
    if (!module) return builtinType(imported.name) ?? other();
    // A JavaScript module's typedefs are exported without a word.
    const typedefs = (): Origin | undefined => {
      const target = module.graph.load(imported.specifier, module, 'types');
      return target && findTypedef(target.program, imported.name)
        ? { kind: 'local', module: target, name: imported.name }
        : undefined;
    };
    const origin = findImport(module, imported, 'types') ?? typedefs();
    if (!origin)
      return {
        kind: 'other',
        problem: unresolved(module, imported, 'types', spanOf(place.from.node)),
      };
    return this.origin(origin, rest, args, place);
  }

  private origin(
    origin: Origin | undefined,
    rest: string[],
    args: Declared[],
    place: Place,
  ): Declared {
    switch (origin?.kind) {
      case 'runtime': {
        const name = rest.at(-1) ?? origin.name;
        return builtinType(name) ?? other(name);
      }
      case 'namespace':
        return rest.length > 0
          ? this.origin(findExport(origin.module, rest[0], 'types'), rest.slice(1), args, place)
          : other();
      case 'local':
        return this.named([origin.name, ...rest], args, {
          ...place,
          from: origin.module.program,
          args: new Map(),
        });
      default:
        return other();
    }
  }

  /** A function's type parameter: any member of its constraint. */
  private parameter(name: string, place: Place): Declared | undefined {
    for (let path: NodePath | null = place.from; path; path = path.parentPath) {
      if (!path.isFunction()) continue;
      const declared = (
        path.node.typeParameters as t.TSTypeParameterDeclaration | null
      )?.params.find((one) => one.name === name);
      const comments = commentHolders(path).flatMap((node) => node.leadingComments ?? []);
      const documented = comments
        .flatMap(tagsOf)
        .find((one) => one.tag === 'template' && one.name === name);
      if (!declared && !documented) continue;
      const key = declared ?? path.node;
      const constraint = declared ? declared.constraint : parseType(documented!.type);
      if (!constraint || place.open.includes(key))
        return other(name, `List what it can be: ${name} extends Float32Array | Int32Array.`);
      const type = this.type(constraint, { ...place, from: path, open: [...place.open, key] });
      return type.kind === 'choice'
        ? { ...type, key: declared ?? templateKey(path.node, name) }
        : type;
    }
    return undefined;
  }

  private named([name, ...rest]: string[], args: Declared[], place: Place): Declared {
    const given = place.args.get(name) ?? this.parameter(name, place);
    if (given) return given;
    const declarations = findTypeDeclarations(place.from, name);
    if (declarations.length > 0) return this.declared(declarations, rest, args, place);
    const binding = place.from.scope.getBinding(name);
    if (binding?.path.isClassDeclaration()) return this.instances(binding.path, args, place);
    const imported = binding && importOf(binding);
    if (imported) return this.imported(imported, rest, args, place);
    const typedef = findTypedef(place.from, name);
    if (typedef) return this.type(parseType(typedef), { ...place, open: [...place.open, {}] });
    if (args.length > 0 && (name === 'Readonly' || name === 'Required')) return args[0];
    if (args.length > 0 && name === 'Partial') return partial(args[0]);
    if (args.length > 0 && name === 'NonNullable')
      return args[0].kind === 'maybe' ? args[0].type : args[0];
    if (args.length > 0 && (name === 'Array' || name === 'ReadonlyArray')) return arrayOf(args[0]);
    const keys = name === 'Record' && args[0]?.kind === 'scalar' && args[0].literals;
    if (keys && args[1])
      return { kind: 'record', members: new Map(keys.map((key) => [String(key), args[1]])) };
    if (args.length > 1 && (name === 'Pick' || name === 'Omit'))
      return picked(args[0], args[1], name === 'Pick');
    return builtinType(rest.at(-1) ?? name) ?? other(name);
  }

  private declared(
    paths: NodePath[],
    [member]: string[],
    args: Declared[],
    outer: Place,
  ): Declared {
    const [first] = paths;
    if (first.isTSEnumDeclaration()) {
      const members = enumMembers(first);
      const values = member === undefined ? [...members.values()] : [members.get(member)];
      return unionOf(
        values.map((value) => (value === undefined ? scalar('number') : literalType(value))),
        first.node,
      );
    }
    const { id } = first.node as t.TSInterfaceDeclaration;
    return this.expanding(first, id.name, outer, () => {
      const place = this.inside(first, args, { ...outer, open: [...outer.open, first.node] });
      if (first.isTSTypeAliasDeclaration()) return this.type(first.node.typeAnnotation, place);
      const bodies = paths.flatMap(({ node }) =>
        node.type === 'TSInterfaceDeclaration' ? node : [],
      );
      const parts = bodies.flatMap((node) => [
        ...(node.extends ?? []).map((base) => this.type(base, place)),
        this.members(node.body.body, place),
      ]);
      const type = intersectionOf(parts, first.node);
      const methods = bodies.flatMap(({ body }) =>
        body.body.flatMap((one) => (one.type === 'TSMethodSignature' && nameOf(one.key)) || []),
      );
      if (type.kind !== 'record' || methods.length === 0) return type;
      return {
        ...type,
        implemented: { methods, by: () => this.family(first, id.name, [], place) },
      };
    });
  }

  /** The place within a generic declaration. */
  private inside(declaration: NodePath, args: Declared[], outer: Place): Place {
    const place: Place = { from: declaration, args: new Map(), open: outer.open };
    const { typeParameters } = declaration.node as t.TSInterfaceDeclaration;
    typeParameters?.params.forEach((param, i) =>
      place.args.set(param.name, args[i] ?? this.type(param.default ?? param.constraint, place)),
    );
    return place;
  }

  private expanding(
    { node: key }: NodePath,
    name: string,
    { open }: Place,
    expand: () => Declared,
  ): Declared {
    if (open.includes(key))
      return { kind: 'link', name, key, target: () => this.expanded.get(key)! };
    const type = expand();
    const named = type.kind === 'record' ? { ...type, key } : type;
    this.expanded.set(key, named);
    return named;
  }

  private instances(path: ClassPath, args: Declared[], outer: Place): Declared {
    const name = path.node.id?.name ?? 'a class';
    return this.expanding(path, name, outer, () =>
      this.family(path, name, args, { ...outer, open: [...outer.open, path.node] }),
    );
  }

  /** The instances of a class or an interface: of each class that the build sees to be one. */
  private family(base: NodePath, name: string, args: Declared[], outer: Place): Declared {
    const classes = classesUnder(base, this.site);
    if (classes.length === 0)
      return other(
        name,
        `No class that the build sees is one. Declare such a class beside ${name}, or import it where the kernel is.`,
      );
    return familyOf(
      classes.map((one) => {
        const members = new Map(
          lineOf(one)
            .toReversed()
            .flatMap((path) => [
              ...this.fields(path, this.inside(path, path === base ? args : [], outer)),
            ]),
        );
        const own = functionName(one as NodePath as FunctionPath);
        const tag = tagOf(own, spanOf(one.node));
        return {
          kind: 'record',
          members,
          classes: [{ name: own, tag, path: () => one }],
          variants: [[tag, [...members.keys()]]],
        };
      }),
    );
  }

  private fields(path: ClassPath, place: Place): Map<string, Declared> {
    const fix =
      "A launch can reach it only if its class is in the kernel's file. Move the class there, or declare the field with `private` in place of `#`.";
    return new Map(
      [...fieldsWritten(path)].map(
        ([name, { annotation, optional, value }]): [string, Declared] => {
          const text = `the field ${name.replace(/@.*/, '')} of an argument`;
          if (isPrivate(name) && spanOf(path.node).filename) return [name, other(text, fix)];
          const type = annotation
            ? this.type(annotation, place)
            : value
              ? this.ofValue(value, place)
              : scalar('number');
          if (type.kind === 'other')
            return [name, { ...type, text: type.text ?? `the member ${name}` }];
          const own = optional ? maybe(type) : type;
          return [name, isPrivate(name) ? { kind: 'other', text, fix, exposable: own } : own];
        },
      ),
    );
  }

  /** A field with no written type is taken as a number, unless its first value shows otherwise. The launch checks. */
  private ofValue(given: NodePath, place: Place): Declared {
    const value = unwrap(given);
    const { node } = value;
    const isArray = node.type === 'NewExpression' && nameOf(node.callee) === 'Array';
    if (
      node.type === 'NewExpression' &&
      node.callee.type === 'Identifier' &&
      !(isArray && !node.typeParameters)
    ) {
      const args =
        (node.typeParameters as t.TSTypeParameterInstantiation | undefined)?.params ?? [];
      return this.named(
        [node.callee.name],
        args.map((arg) => this.type(arg, place)),
        place,
      );
    }
    const type = typeOfInitialiser(given) ?? scalar('number');
    if (type.kind !== 'list' || type.element) return type;
    const items = itemsMade(value).map((item) => this.ofValue(item, place));
    return arrayOf(items.length > 0 ? unionOf(items, node) : scalar('number'));
  }
}

const templateKeys = new WeakMap<t.Node, Record<string, object>>();

function templateKey(owner: t.Node, name: string): object {
  if (!templateKeys.has(owner)) templateKeys.set(owner, Object.create(null));
  return (templateKeys.get(owner)![name] ??= {});
}

export function resolveType(node: t.Node | undefined, from: NodePath): Declared {
  try {
    return new Resolver(from).type(node, { from, args: new Map(), open: [] });
  } catch (error) {
    // A file that is imported only for a type that no kernel needs may fail to parse.
    if (error instanceof Problem) return { kind: 'other', problem: error };
    throw error;
  }
}

/** The type of what `new` makes, if that is a class. */
export function typeOfNew(path: NodePath<t.NewExpression>): Declared | undefined {
  const { callee } = path.node;
  if (callee.type !== 'Identifier') return undefined;
  const type = resolveType({ type: 'TSTypeReference', typeName: callee }, path);
  return type.kind === 'record' && type.classes ? type : undefined;
}
