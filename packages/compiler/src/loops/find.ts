// Goes through a file's loops and marked calls, and decides which are offloaded.
import type { NodePath } from '@babel/traverse';
import type * as t from '@babel/types';
import { asRefusal, Refusal } from '../diagnostics/refusal';
import { problem, Problem, type Reporter } from '../diagnostics/reporter';
import { deviceMarker } from '../frontend/hints';
import { loopMarker, markerWords, type LoopMarker } from '../frontend/marked';
import { bothPrecisions, commentHolders } from '../frontend/markers';
import { spanOf, unwrap } from '../frontend/parse';
import { arrayCallAt, type ArrayCall } from '../frontend/region/array-calls';
import {
  isFileLeftAlone,
  isLeftAlone,
  markerAmong,
  markerOf,
  markersOf,
  statementOf,
} from '../frontend/region/markers';
import type { Span } from '../ir/nodes';
import { CAPACITIES } from '../lower/lists/bounds';
import { guardsOf, reworded } from './call-output';
import { explanationOf, obstaclesIn, verdictsIn, type LoopPlan, type Verdict } from './plan';
import { withDependences } from './reasons';
import { regionOf, simplifiedOf, type Region, type Settings, type Simplified } from './region';

const WORDS = ['await', 'f32', 'f64', 'schedule=off'];

interface Exclusion {
  reason: string;
  /** It is in a kernel or a helper, where a loop's marker means nothing. */
  onDevice?: boolean;
}

interface SourceLoop {
  /** For a call, its callback. */
  path: NodePath;
  call?: ArrayCall;
  markers: LoopMarker[];
  inner: SourceLoop[];
  /** Why no loop here is touched. */
  excluded?: Exclusion;
}

export interface Search extends Settings {
  /** Why every loop is left alone, if so. */
  off?: string;
  /** Compiles a region, or throws a refusal. */
  finish(region: Region, roomier?: Region): void;
}

function exclusionOf(path: NodePath): Exclusion | undefined {
  for (const outer of path.getAncestry()) {
    if (outer.isLoop() && markerOf(outer)?.kind === 'never_gpu')
      return { reason: `${outer === path ? 'it' : 'a loop around it'} is marked @never_gpu` };
    if (!outer.isFunction() && !outer.isClass()) continue;
    if (isLeftAlone(outer))
      return { reason: `its ${outer.isClass() ? 'class' : 'function'} is marked @never_gpu` };
    if (commentHolders(outer).some(({ leadingComments }) => leadingComments?.some(markerWords)))
      return { reason: 'it is part of a kernel', onDevice: true };
    if (
      outer.isFunction() &&
      !outer.isMethod() &&
      outer.getStatementParent() &&
      deviceMarker(outer)
    )
      return { reason: 'it is part of a @device helper', onDevice: true };
  }
  return undefined;
}

/** A loop in a function that is inside another loop counts as outermost. A marked call's callback is its body. */
function loopsOf(program: NodePath<t.Program>): SourceLoop[] {
  const outermost: SourceLoop[] = [];
  const byNode = new Map<t.Node, SourceLoop>();
  const add = (loop: SourceLoop): void => {
    const around = loop.path.findParent((outer) => outer.isLoop() || outer.isFunction());
    const list = byNode.get(around?.node as t.Node)?.inner ?? outermost;
    // The last call of a chain is met first.
    list.splice(
      list.findLastIndex(({ path }) => path.node.start! < loop.path.node.start!) + 1,
      0,
      loop,
    );
    byNode.set(unwrap(loop.path).node, loop);
  };
  program.traverse({
    Loop: (path: NodePath) =>
      add({ path, markers: markersOf(path), inner: [], excluded: exclusionOf(path) }),
    CallExpression(path: NodePath) {
      const call = arrayCallAt(path);
      if (!call) return;
      const { args, markers } = call;
      const isLeft = markerAmong(markers)!.kind === 'never_gpu';
      const excluded =
        exclusionOf(path) ?? (isLeft ? { reason: 'it is marked @never_gpu' } : undefined);
      add({ path: args[0], call, markers, inner: [], excluded });
    },
  });
  return outermost;
}

const isMarked = ({ markers }: SourceLoop): boolean =>
  (markerAmong(markers)?.kind ?? 'never_gpu') !== 'never_gpu';
/** A call makes its own region, and none with the loop around it. */
const holdsMarker = (loop: SourceLoop): boolean =>
  isMarked(loop) || loop.inner.some((inner) => !inner.call && holdsMarker(inner));
const statementsOf = ({ path, call }: SourceLoop): NodePath[] => call?.args ?? [statementOf(path)];

const fewOrLeaving = (at: Span): Refusal =>
  new Refusal(
    [
      'its iterations are independent, but too few, or they leave a variable whose last value depends on the data',
      'Declare its temporary variables inside it.',
    ],
    at,
  );

/** It runs only for arrays of integers, and so would all that is joined to it. */
const isConfined = ({ schedule }: Region): boolean => schedule.confined.length > 0;

export class Finder {
  private readonly loops: SourceLoop[];
  /** Working these out takes time, and only a plan needs them. */
  private readonly explanations: (() => Iterable<[Span, Verdict]>)[] = [];

  constructor(
    program: NodePath<t.Program>,
    private readonly reporter: Reporter,
    private readonly search: Search,
  ) {
    this.loops = loopsOf(program);
    const off =
      search.off ??
      (isFileLeftAlone(program, reporter.source) ? 'its file is marked @never_gpu' : undefined);
    if (off) this.leave(this.loops, off);
    else {
      this.checkMarkers((program.parent as t.File).comments ?? []);
      this.visit(this.loops);
    }
  }

  private checkMarkers(comments: t.Comment[]): void {
    const claimed = new Set<t.Comment>();
    const claim = ({ path, markers, inner, excluded }: SourceLoop): void => {
      for (const { kind, words, comment } of excluded?.onDevice ? [] : markers) {
        claimed.add(comment);
        const report = (word: string, reason: string, fix: string): void =>
          this.reporter.report(problem('invalid-option', comment.loc!, word, reason, fix));
        if (kind !== 'never_gpu' && words.includes('f32') && words.includes('f64'))
          this.reporter.report(bothPrecisions(comment.loc!));
        for (const word of kind === 'never_gpu' ? [] : words) {
          if (!WORDS.includes(word))
            report(
              word,
              'is unknown',
              `The words after @${kind} are await, f32, f64 and schedule=off. Start a remark with a colon.`,
            );
          else if (
            word === 'await' &&
            !(
              path.getFunctionParent()?.node.async ??
              (path.scope.getProgramParent().block as t.Program).sourceType === 'module'
            )
          )
            report(
              word,
              'needs an async function around the loop',
              'Make the function async, or remove the word.',
            );
        }
      }
      inner.forEach(claim);
    };
    this.loops.forEach(claim);
    for (const comment of comments) {
      const marker = loopMarker(comment);
      // "@gpu marks a loop" is prose.
      if (
        marker &&
        marker.kind !== 'never_gpu' &&
        !claimed.has(comment) &&
        marker.words.every((word) => WORDS.includes(word))
      )
        this.reporter.report(problem('misplaced-loop-marker', comment.loc!, marker.kind));
    }
  }

  private note({ path }: SourceLoop, verdict: () => Omit<Verdict, 'offloaded'>): void {
    this.explanations.push(() => [[spanOf(path.node), { offloaded: false, ...verdict() }]]);
  }

  private leave(loops: SourceLoop[], reason: string): void {
    for (const loop of loops) {
      this.note(loop, () => ({ reason }));
      this.leave(loop.inner, reason);
    }
  }

  /** What goes wrong in the analysis must not stop a build that never asked for this loop. */
  private attempt<Result>(loops: SourceLoop[], action: () => Result): Result | Refusal {
    try {
      return action();
    } catch (error) {
      if (error instanceof Problem) return asRefusal(error);
      const reason = `the compiler failed on it, which is a bug in Superstep (${(error as Error).message})`;
      return new Refusal(reason, spanOf(loops[0].path.node));
    }
  }

  private regionFor(loops: SourceLoop[], simplified?: Simplified): Region | Refusal {
    return this.attempt(loops, () =>
      regionOf(
        simplified ?? simplifiedOf(loops.flatMap(statementsOf), this.reporter, this.search),
        this.search,
      ),
    );
  }

  private refuse(loop: SourceLoop, refusal: Refusal, simplified?: Simplified): void {
    const place = spanOf(loop.path.node);
    const isHere = ({ at }: Refusal): boolean => at.start.line === place.start.line;
    const all = (): Refusal[] => withDependences(refusal, this.search.text);
    this.note(loop, () => {
      const obstacles =
        simplified && this.attempt([loop], () => obstaclesIn(simplified, this.search.text));
      const isKnown = obstacles instanceof Map && obstacles.has(place);
      const own = (isKnown && obstacles.get(place)) || refusal;
      const isFew = own === refusal && refusal.cause === 'no-kernel' && isKnown;
      return {
        ...explanationOf(
          isFew ? [fewOrLeaving(place)] : own === refusal ? all() : [own, ...own.others],
          place,
        ),
        parallel: isKnown ? !obstacles.get(place) : undefined,
      };
    });
    for (const one of isMarked(loop) ? all() : []) {
      const found = loop.call ? reworded(one, loop.call) : one;
      const note = `the ${loop.call ? 'call' : 'loop'} is marked here`;
      this.reporter.report(isHere(one) ? found : found.note(note, place));
    }
    this.visit(loop.inner);
  }

  /** Only a marked loop is worth twice the code. */
  private roomier(loops: SourceLoop[], usual: Region): Region | undefined {
    if (!usual.guessesRoom || !loops.some(holdsMarker)) return undefined;
    const manner = { ...this.search, capacity: CAPACITIES.at(-1) };
    const region = this.attempt(loops, () =>
      regionOf(simplifiedOf(usual.statements, this.reporter, manner), this.search),
    );
    // The same code at the loops serves both.
    const border = ({ inputs, outputs }: Region): string =>
      JSON.stringify([inputs, outputs].map((all) => all.map(({ name }) => name)));
    return region instanceof Refusal || border(region) !== border(usual) ? undefined : region;
  }

  private accept(loops: SourceLoop[], region: Region): void {
    const refusal = this.attempt(loops, () =>
      this.search.finish(region, this.roomier(loops, region)),
    );
    if (refusal instanceof Refusal) {
      for (const loop of loops) {
        if (refusal.cause === 'slower') this.leave([loop], refusal.reason);
        else this.refuse(loop, refusal);
      }
      return;
    }
    this.leave(loops, 'nothing uses its result');
    for (const { inner } of loops) this.leave(inner, 'it is unrolled, or nothing uses its result');
    const callsIn = (list: SourceLoop[]): SourceLoop[] =>
      list.flatMap((loop) => (loop.call ? [loop] : callsIn(loop.inner)));
    this.leave(callsIn(loops.flatMap(({ inner }) => inner)), 'it is part of the loop around it');
    this.explanations.push(() => {
      const [{ call, path }] = loops;
      const verdicts = verdictsIn(region, this.search.text);
      const own = verdicts.get(spanOf(path.node));
      if (call && own?.guards) own.guards = guardsOf(call, region, own.guards);
      return verdicts;
    });
  }

  private visit(loops: SourceLoop[]): void {
    let run: { loops: SourceLoop[]; region: Region } | undefined;
    const end = (): void => run && this.accept(run.loops, run.region);
    for (const loop of loops) {
      if (loop.excluded) {
        this.leave([loop], loop.excluded.reason);
        continue;
      }
      const isWanted = this.search.automatic || holdsMarker(loop);
      const simplified = isWanted
        ? this.attempt([loop], () => simplifiedOf(statementsOf(loop), this.reporter, this.search))
        : undefined;
      const alone =
        !simplified || simplified instanceof Refusal
          ? simplified
          : this.regionFor([loop], simplified);
      if (!alone) {
        this.note(loop, () => ({ reason: "it is not marked, and `offload` is not 'auto'" }));
        this.visit(loop.inner);
      } else if (alone instanceof Refusal)
        this.refuse(loop, alone, simplified instanceof Refusal ? undefined : simplified);
      else if (loop.call) this.accept([loop], alone);
      else {
        const [last, own] = [run && statementOf(run.loops.at(-1)!.path), statementOf(loop.path)];
        const follows = last?.container === own.container && last.key === (own.key as number) - 1;
        const together =
          follows &&
          run!.region.force === alone.force &&
          run!.region.awaits === alone.awaits &&
          ![run!.region, alone].some(({ crossings }) => crossings.returned) &&
          isConfined(run!.region) === isConfined(alone) &&
          this.regionFor([...run!.loops, loop]);
        if (together && !(together instanceof Refusal))
          run = { loops: [...run!.loops, loop], region: together };
        else {
          end();
          run = { loops: [loop], region: alone };
        }
      }
    }
    end();
  }

  plan(): LoopPlan[] {
    const verdicts = new Map(this.explanations.flatMap((explain) => [...explain()]));
    const planOf = ({ path: { node }, call, inner }: SourceLoop): LoopPlan => ({
      file: this.reporter.file,
      line: node.loc!.start.line,
      method: call?.method,
      ...verdicts.get(spanOf(node))!,
      inner: inner.map(planOf),
    });
    return this.loops.map(planOf);
  }
}
