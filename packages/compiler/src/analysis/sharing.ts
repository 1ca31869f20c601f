// Checks that a kernel cannot tell a copy of an object from the object itself.
//
// A copy links two holders. A write through one makes that member stale in those linked to it, and
// reading a stale member is refused. A copy also ends the references into its target: one that is
// used again is reported as dangling, and the next attempt makes a copy of it in time.
import { problem, type Reporter } from '../diagnostics/reporter';
import type { Span, Stmt } from '../ir/nodes';
import { IDENTITY, type Holder, type ObjectEvent, type Reference } from '../ir/objects';
import { bodiesOf, rewriteStatements } from '../ir/walk';
import { getOrInsert } from '../maps';
import { runFlow, type Body } from './flow';

type Write = ObjectEvent & { event: 'read' | 'write' };

/** What is known of one holder. */
interface Facts {
  links: ReadonlySet<Holder>;
  /** The writes that it missed. */
  missed: ReadonlySet<Write>;
  dangling: ReadonlySet<Reference>;
}

type State = ReadonlyMap<Holder, Facts>;

const NOTHING: Facts = { links: new Set(), missed: new Set(), dangling: new Set() };

const union = <Item>(a: ReadonlySet<Item>, b: Iterable<Item>): ReadonlySet<Item> =>
  [...b].every((item) => a.has(item)) ? a : new Set([...a, ...b]);

const except = <Item>(all: ReadonlySet<Item>, gone: Item): ReadonlySet<Item> =>
  new Set([...all].filter((item) => item !== gone));

function merge(a: State, b: State): State {
  let merged: Map<Holder, Facts> | undefined;
  for (const [holder, theirs] of b) {
    const own = a.get(holder) ?? NOTHING;
    if (own === theirs) continue;
    const both = {
      links: union(own.links, theirs.links),
      missed: union(own.missed, theirs.missed),
      dangling: union(own.dangling, theirs.dangling),
    };
    if (both.links !== own.links || both.missed !== own.missed || both.dangling !== own.dangling)
      (merged ??= new Map(a)).set(holder, both);
  }
  return merged ?? a;
}

/** One walk in source order finds the few holders and references that need following. */
class Survey {
  /** The holders that are written, and those that copies connect to one. */
  readonly exposed = new Set<Holder>();
  /** The references that are used after a copy into their holder, or in a loop with one. */
  readonly doubtful = new Map<Holder, Reference[]>();
  /** The events of recursive functions, where one holder stands for those of many calls. */
  readonly stacked = new Set<ObjectEvent>();
  empty = true;
  private readonly neighbours = new Map<Holder, Holder[]>();
  private readonly lastCopy = new Map<Holder, number>();
  private readonly taken = new Map<Reference, { position: number; loops: number }>();
  private position = 0;

  constructor(body: Stmt[]) {
    this.walk(body, 0, false);
    for (const holder of this.exposed)
      for (const other of this.neighbours.get(holder) ?? []) this.exposed.add(other);
  }

  private walk(body: Stmt[], loops: number, stacked: boolean): void {
    for (const stmt of body) {
      const isLoop = stmt.kind === 'loop';
      for (const inner of bodiesOf(stmt))
        this.walk(inner, loops + Number(isLoop), stacked || (isLoop && !!stmt.recursion));
      if (stmt.kind !== 'object') continue;
      this.empty = false;
      this.position++;
      if (stacked) this.stacked.add(stmt);
      this.note(stmt, loops, stacked);
    }
  }

  private note(event: ObjectEvent, loops: number, stacked: boolean): void {
    const add = <Item>(lists: Map<Holder, Item[]>, holder: Holder, item: Item): unknown =>
      lists.get(holder)?.push(item) ?? lists.set(holder, [item]);
    if (event.event === 'refer')
      this.taken.set(event.reference, { position: this.position, loops });
    if (event.event === 'write') this.exposed.add(event.holder);
    for (const [from, to] of event.event === 'copy' ? event.pairs : []) {
      add(this.neighbours, from, to);
      add(this.neighbours, to, from);
      this.lastCopy.set(to, this.position);
    }
    const reference = (event.event === 'read' || event.event === 'write') && event.reference;
    const taken = reference && this.taken.get(reference);
    if (
      !taken ||
      !(
        stacked ||
        loops > taken.loops ||
        (this.lastCopy.get(reference.holder) ?? 0) > taken.position
      )
    )
      return;
    this.taken.delete(reference);
    add(this.doubtful, reference.holder, reference);
  }
}

export function checkSharing(
  { body, exit }: Body,
  reporter: Reporter,
): { body: Stmt[]; dangling: Set<string>; shared: Set<Holder> } {
  const [dangling, shared] = [new Set<string>(), new Set<Holder>()];
  const survey = new Survey(body);
  if (survey.empty) return { body, dangling, shared };

  /** Each keeps the links that its holder had before a shuffle, if those include itself. */
  const memos = new Map<Holder, Holder>();
  const refused = new Set<Span>();
  const refuse = (write: Write, holder: Holder, seen?: Span): void => {
    shared.add(holder).add(write.holder);
    if (refused.has(write.at)) return;
    refused.add(write.at);
    const isArray = !!(holder.isArray || write.holder.isArray);
    const found = problem('shared-object', write.at, holder.name, isArray);
    reporter.report(seen ? found.note('the copy is used here', seen) : found);
  };

  function step(event: Stmt, before: State): State {
    if (event.kind !== 'object') return before;
    let after: Map<Holder, Facts> | undefined;
    const factsOf = (holder: Holder): Facts => (after ?? before).get(holder) ?? NOTHING;
    const change = (holder: Holder, changes: Partial<Facts>): unknown =>
      (after ??= new Map(before)).set(holder, { ...factsOf(holder), ...changes });
    const forget = (holder: Holder): void => {
      if (survey.stacked.has(event) || factsOf(holder) === NOTHING) return;
      for (const other of factsOf(holder).links)
        change(other, { links: except(factsOf(other).links, holder) });
      change(holder, { links: NOTHING.links, missed: NOTHING.missed });
    };

    if (event.event === 'create') {
      forget(event.holder);
    } else if (event.event === 'refer') {
      const { holder } = event.reference;
      if (factsOf(holder).dangling.has(event.reference))
        change(holder, { dangling: except(factsOf(holder).dangling, event.reference) });
    } else if (event.event === 'shuffle') {
      for (const holder of event.holders.filter((one) => survey.exposed.has(one))) {
        const [{ links }, memo] = [
          factsOf(holder),
          getOrInsert(memos, holder, () => ({ name: '' })),
        ];
        if (!event.isDone) change(memo, { links: links.has(holder) ? links : NOTHING.links });
        else if (!factsOf(memo).links.has(holder)) change(holder, { links: except(links, holder) });
      }
    } else if (event.event === 'copy') {
      const targets = new Set(event.pairs.flatMap(([, to]) => (to.many ? [] : [to])));
      // Where a source is overwritten too, its place in the links goes to what it was copied into.
      const heirs = (holder: Holder): Holder[] => [
        ...(targets.has(holder) && !survey.stacked.has(event) ? [] : [holder]),
        ...event.pairs.flatMap(([from, to]) => (from === holder ? [to] : [])),
      ];
      const links = event.pairs.map(([from, to]) => {
        const sharers = [...[...factsOf(from).links].flatMap(heirs), ...heirs(from)];
        const twice =
          from === to ||
          factsOf(from).links.has(to) ||
          event.pairs.filter(([a, b]) => a === from && b === to).length > 1;
        return survey.exposed.has(to)
          ? sharers.filter((other) => other !== to || (to.many && twice))
          : [];
      });
      targets.forEach(forget);
      event.pairs.forEach(([, to], i) => {
        for (const other of links[i]) change(other, { links: union(factsOf(other).links, [to]) });
        const ended = survey.doubtful.get(to) ?? [];
        if (links[i].length + ended.length > 0)
          change(to, {
            links: union(factsOf(to).links, links[i]),
            dangling: union(factsOf(to).dangling, ended),
          });
      });
    } else if (event.event !== 'spread') {
      const { holder, reference, member } = event;
      const facts = factsOf(holder);
      if (reference && facts.dangling.has(reference)) dangling.add(reference.key);
      for (const other of event.event === 'write' ? facts.links : [])
        change(other, { missed: union(factsOf(other).missed, [event]) });
      for (const write of event.event === 'read' ? facts.missed : []) {
        const isWhole = [member, write.member].includes(undefined) && write.member !== IDENTITY;
        if (isWhole || member === write.member) refuse(write, holder, event.at);
      }
    }
    return after ?? before;
  }

  if (survey.exposed.size + survey.doubtful.size > 0) {
    for (const [holder, { missed }] of runFlow<State>(body, exit, new Map(), {
      step,
      merge,
    }) ?? []) {
      for (const write of holder.outlives ? missed : [])
        if (write.member !== IDENTITY) refuse(write, holder);
    }
  }
  return {
    body: rewriteStatements(body, (stmt) => (stmt.kind === 'object' ? [] : stmt)),
    dangling,
    shared,
  };
}
