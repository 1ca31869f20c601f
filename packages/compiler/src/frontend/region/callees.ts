// Which functions a parameter or a variable may hold, as far as its file shows. The loops compile those in, and the
// code at the loops finds which of them it is.
import type { Binding, NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { functionDigest } from '@superstep/runtime';
import { importOf } from '../imports';
import { moduleOf } from '../modules';
import { child, children, unwrap } from '../parse';
import { arityInMath } from './callbacks';
import { canBeNoted } from './closures';
import { callsIn, Evidence } from './methods/evidence';
import { keyName, returnedBy } from './methods/owners';
import { recordedFor } from './recorded';

/** Each adds its code to the kernel. */
const MOST_CANDIDATES = 6;

export interface Candidate {
  path: NodePath;
  /** For the plan. */
  name: string;
  /** Code for `which` in the runtime: the function itself, or else the digest of its text. */
  identity: string;
  /** Set for a function of `Math` that ignores any further arguments. */
  arity?: number;
  /** Set for a closure that is noted as it is made, with the variables of its own that are out of scope at the loops. */
  hidden?: Binding[];
}

interface Values {
  paths: NodePath[];
  /** No other code can give it a value. */
  areAll: boolean;
}

const joined = (all: Values[]): Values => ({
  paths: all.flatMap(({ paths }) => paths),
  areAll: all.every(({ areAll }) => areAll),
});

const UNKNOWN: Values = { paths: [], areAll: false };

function isFunctionName(binding: Binding): boolean {
  const { path, constant } = binding;
  const made = path.isVariableDeclarator() && path.node.init ? unwrap(child(path, 'init')) : path;
  return !!importOf(binding) || (constant && binding.kind !== 'param' && made.isFunction());
}

/** What the calls in this file pass for a parameter. */
function argumentsFor({ path: param }: Binding, seen: Set<Binding>): Values {
  const owner = param.parentPath!;
  const fallback = param.isAssignmentPattern() ? [valuesIn(child(param, 'right'), seen)] : [];
  const named = owner.isFunctionDeclaration() ? owner : owner.parentPath!;
  const { id } = named.node as t.FunctionDeclaration | t.VariableDeclarator;
  const binding = id?.type === 'Identifier' && named.parentPath!.scope.getBinding(id.name);
  const isPlain = (param.isAssignmentPattern() ? child(param, 'left') : param).isIdentifier();
  const passedBy = (call: NodePath): Values => {
    const args = children(call, 'arguments').slice(0, (param.key as number) + 1);
    if (args.some((arg) => arg.isSpreadElement())) return UNKNOWN;
    return joined(args.slice(param.key as number).map((arg) => valuesIn(arg, seen)));
  };
  // A call of any method of that name may be one of this.
  const calls = isPlain && owner.isMethod() && callsIn(moduleOf(owner)!).get(keyName(owner));
  if (!binding || binding.path !== named || !isPlain)
    return joined([...fallback, ...(calls || []).map(passedBy), UNKNOWN]);
  const passed = binding.referencePaths.map((use) =>
    use.key === 'callee' ? passedBy(use.parentPath!) : UNKNOWN,
  );
  const isExported = !!named
    .parentPath!.find((outer) => outer.isStatement() && !outer.isVariableDeclaration())
    ?.isExportDeclaration();
  return joined([...fallback, ...passed, ...(isExported ? [UNKNOWN] : [])]);
}

function valuesOf(binding: Binding, seen: Set<Binding>): Values {
  if (seen.has(binding)) return UNKNOWN;
  seen.add(binding);
  const all = [binding.path, ...binding.constantViolations].map((path): Values => {
    if (path === binding.path && binding.kind === 'param') return argumentsFor(binding, seen);
    if (path.isVariableDeclarator() && path.node.id.type === 'Identifier')
      return path.node.init ? valuesIn(child(path, 'init'), seen) : joined([]);
    return path.isAssignmentExpression() && path.node.left.type === 'Identifier'
      ? valuesIn(child(path, 'right'), seen)
      : UNKNOWN;
  });
  return joined(all);
}

/** The function of this file that a name always stands for. */
function functionNamed(binding: Binding | undefined): NodePath | undefined {
  if (!binding || !isFunctionName(binding) || importOf(binding)) return undefined;
  return binding.path.isVariableDeclarator() ? unwrap(child(binding.path, 'init')) : binding.path;
}

function resultsOf(callee: NodePath, seen: Set<Binding>): NodePath[] {
  const binding = callee.isIdentifier() ? callee.scope.getBinding(callee.node.name) : undefined;
  const maker = functionNamed(binding);
  if (!maker || seen.has(binding!)) return [];
  seen.add(binding!);
  return returnedBy(maker);
}

function valuesIn(wrapped: NodePath, seen: Set<Binding>): Values {
  const path = unwrap(wrapped);
  const among = (...keys: string[]): Values =>
    joined(keys.map((key) => valuesIn(child(path, key), seen)));
  if (path.isConditionalExpression()) return among('consequent', 'alternate');
  if (path.isLogicalExpression()) return among('left', 'right');
  const binding = path.isIdentifier() ? path.scope.getBinding(path.node.name) : undefined;
  // A closure that came through another variable may be of any call.
  if (binding && !isFunctionName(binding)) return { ...valuesOf(binding, seen), areAll: false };
  const isOfMath =
    path.isMemberExpression({ computed: false }) &&
    child(path, 'object').isIdentifier({ name: 'Math' });
  if (binding || isOfMath || path.isFunction()) return { paths: [path], areAll: true };
  if (path.isCallExpression()) {
    const results = resultsOf(unwrap(child(path, 'callee')), seen);
    return { ...joined(results.map((result) => valuesIn(result, seen))), areAll: false };
  }
  const evidence = new Evidence();
  if (path.isMemberExpression()) evidence.value(path, []);
  const paths = [...evidence.functions].filter((one) => moduleOf(one) === moduleOf(path));
  return { paths, areAll: false };
}

/** The variables from around a function that it uses. Undefined if it uses `this`. */
function capturesOf(made: NodePath): Binding[] | undefined {
  const captures: Binding[] = [];
  let usesThis = false;
  made.traverse({
    ThisExpression: () => void (usesThis = true),
    Identifier({ node, scope, key, parent }) {
      const binding = scope.getBinding(node.name);
      const isMemberName = key === 'property' && !(parent as t.MemberExpression).computed;
      if (
        binding &&
        !isMemberName &&
        binding.scope.path !== made &&
        !binding.scope.path.isDescendant(made)
      )
        captures.push(binding);
    },
  });
  return usesThis ? undefined : captures;
}

/** As it is when it runs: with no types. */
function textOf(made: NodePath): string {
  const { source } = moduleOf(made)!;
  const cuts: [start: number, end: number][] = [];
  made.traverse({
    TSTypeAnnotation(path) {
      cuts.push([path.node.start!, path.node.end!]);
      path.skip();
    },
  });
  const ends = [made.node.start!, ...cuts.sort((a, b) => a[0] - b[0]).flat(), made.node.end!];
  return ends.map((end, i) => (i % 2 ? source.slice(ends[i - 1], end) : '')).join('');
}

/** A function that the variable may hold, and a variable of that which the loops cannot read. */
export function hiddenCaptureOf(binding: Binding): [line: number, name: string] | undefined {
  if (isFunctionName(binding)) return undefined;
  for (const path of valuesOf(binding, new Set()).paths.filter((one) => one.isFunction())) {
    const all = capturesOf(path);
    const name = all
      ? (all.find(({ scope }) => !scope.path.isProgram()) ?? all[0])?.identifier.name
      : 'this';
    if (name) return [path.node.loc!.start.line, name];
  }
  return undefined;
}

/** Undefined unless the code at a closure can hand over all its variables that the loop lacks. */
function asNoted(
  given: NodePath,
  loop: NodePath,
  isShared: (one: Binding) => boolean,
): Candidate | undefined {
  const path = given.isIdentifier()
    ? functionNamed(given.scope.getBinding(given.node.name))
    : given;
  const own = path && canBeNoted(path) && moduleOf(path) === moduleOf(loop) && capturesOf(path);
  if (!own) return undefined;
  const isHidden = ({ scope }: Binding): boolean => !loop.isDescendant(scope.path);
  const captures = new Set(own);
  for (const one of captures) {
    const helper = isHidden(one) && functionNamed(one);
    const further = helper ? capturesOf(helper) : [];
    if (!further) return undefined;
    for (const inner of further) captures.add(inner);
  }
  const isKnown = (one: Binding): boolean =>
    isHidden(one)
      ? path.scope.parent.getBinding(one.identifier.name) === one
      : one.scope.path.isProgram() || isShared(one);
  if (![...captures].every(isKnown)) return undefined;
  return {
    path,
    name: `the function at line ${path.node.loc!.start.line}`,
    identity: `"closure@${path.node.start}"`,
    hidden: [...captures].filter(isHidden),
  };
}

/** None for a name that is one function, or that the loops assign. Noting a closure takes time, so only a marked loop may ask for it. */
export function candidatesFor(binding: Binding, loops: NodePath[], isMarked: boolean): Candidate[] {
  const [loop] = loops;
  const isInLoops = (path: NodePath): boolean => loops.some((one) => path.isDescendant(one));
  const init =
    binding.path.isVariableDeclarator() &&
    binding.path.node.init &&
    unwrap(child(binding.path, 'init'));
  const isAlias = init && binding.constant && (init.isIdentifier() || init.isMemberExpression());
  if (isFunctionName(binding) || [binding.path, ...binding.constantViolations].some(isInLoops))
    return [];
  const recorded = recordedFor(moduleOf(loop)!)
    .filter(({ name, kind }) => kind === 'call' && name === binding.identifier.name)
    .map(({ path }) => path);
  const { paths, areAll } = joined([
    valuesOf(binding, new Set()),
    { paths: recorded, areAll: true },
  ]);
  if (isAlias && areAll) return [];
  // Only variables that last as long as this one are the same for its closure and for the loops.
  const home = binding.kind === 'param' ? binding.scope.parent : binding.scope;
  const isShared = ({ scope }: Binding): boolean =>
    areAll && (scope === home || home.path.isDescendant(scope.path));
  const noted = (path: NodePath): Candidate | [] =>
    (isMarked && !recorded.includes(path) && asNoted(path, loop, isShared)) || [];
  const candidates = paths.flatMap((path): Candidate | Candidate[] => {
    if (path.isFunction()) {
      if (!capturesOf(path)?.every(isShared)) return noted(path);
      const name = `the function ${recorded.includes(path) ? 'in the profile' : `at line ${path.node.loc!.start.line}`}`;
      return { path, name, identity: String(functionDigest(textOf(path))) };
    }
    const name = path.isIdentifier()
      ? path.node.name
      : `Math.${((path.node as t.MemberExpression).property as t.Identifier).name}`;
    const [root, member] = name.split('.');
    const arity = member ? arityInMath(member) : undefined;
    const isSeen = loop.scope.getBinding(root) === path.scope.getBinding(root);
    return isSeen ? { path, name, identity: name, arity } : noted(path);
  });
  // A variable that one closure's text names may be another than it is in a second with the same text.
  const isAmbiguous = (one: Candidate): boolean =>
    one.path.isFunction() &&
    paths.some(
      (other) =>
        other.isFunction() &&
        String(functionDigest(textOf(other))) === one.identity &&
        !capturesOf(other)?.every(isShared),
    );
  const distinct = new Map(
    candidates.filter((one) => !isAmbiguous(one)).map((one) => [one.identity, one]),
  );
  return [...distinct.values()].slice(0, MOST_CANDIDATES);
}
