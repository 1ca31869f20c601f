// The compiled programs in memory. The least recently used make way for new ones.
import type { Artifact, Variant } from '../artifact';
import { emulates } from '../backend';
import { debug, onChange, settings } from '../config';
import type { Context } from '../context';
import { SuperstepError } from '../errors';
import { totals } from '../stats';
import type { Call } from './call';
import { extras, loaded } from './extras';
import {
  chooseVariant,
  isSameList,
  measure,
  pastLimits,
  refusal,
  sharedConstants,
  sharingOf,
  type Plan,
} from './plan';
import type { Fixed } from './schedules';
import { showSize } from './shape';

const USUAL_LIMIT = 64;

/** One of the plans that have the same variant and block. */
interface Entry {
  sharing?: number[];
  pools?: number[];
  fixed?: Fixed;
  plan: Plan;
}

const plans = new WeakMap<Artifact, WeakMap<Context, Map<number, Entry[]>>>();
const compiled = new Map<Plan, Context>();
let uses = 0;

/** The `SS_FIXED_` constants of the sources. */
const fixedConstants = (fixed: Fixed = []): Record<string, number> =>
  Object.fromEntries(fixed.flatMap((at, i) => (i % 2 ? [] : [[`SS_FIXED_${at}`, fixed[i + 1]]])));

/** Every operand must have its view. Throws if the device cannot run the launch. */
export function planFor(call: Call, context: Context, chosen?: Variant): Plan {
  const { artifact } = call;
  const { adapter } = context;
  const block = measure(call, adapter);
  // `check` finds the threads and the element itself. A variant is chosen only for sizes that are made up.
  const race = !chosen && adapter.target !== 'check' && artifact.race?.(call.values);
  if (race) throw new SuperstepError('data-race', race);
  const sharing = sharingOf(call);
  const { variants, proof, schedules, lengths } = artifact;
  const isProved = !chosen && (!proof || proof(call.values));
  const scheduled =
    isProved && schedules ? extras().schedules.chooseSchedule(call, adapter, !!sharing) : undefined;
  if (schedules) call.scheduled = scheduled;
  const fixed =
    !chosen && (scheduled || lengths)
      ? extras().schedules.fixedArguments(call, adapter)
      : undefined;
  const own = scheduled?.artifact ?? artifact;
  const overflow = own.wgslMemory && adapter.target === 'wgsl' ? extras().overflow : undefined;
  const pools = overflow?.poolsFor(call, sharing, adapter.limits);
  if (pools === false) throw refusal(call, adapter);
  const inSoftware = emulates(adapter, own);
  // Packets gain nothing beside arithmetic in software, and a driver would compile four times the code.
  const isSlow = inSoftware && !!variants.packed?.doubles;
  const variant =
    chosen ??
    (isProved && !scheduled
      ? chooseVariant(call, !!(sharing ?? pools) || isSlow)
      : own.variants.general);
  const role = variant === own.variants.general ? 0 : variant === variants.packed ? 2 : 1;
  const key = scheduled ? 0 : role + 3 * (block[0] + 1025 * (block[1] + 1025 * block[2]));
  const alike = plans.get(own)?.get(context)?.get(key) ?? [];
  const known = alike.find(
    (one) =>
      isSameList(one.sharing, sharing) &&
      isSameList(one.pools, pools) &&
      isSameList(one.fixed, fixed),
  )?.plan;
  // An external kernel's grid is checked each time.
  if (known && !artifact.external) return known;

  const refused = refusal(call, adapter);
  if (refused) throw refused;
  if (known) return known;
  const plan: Plan = {
    artifact: own,
    variant,
    block: scheduled ? own.block! : block,
    sharing: sharing && own.params.map((_, position) => sharing[position] ?? position),
    pools,
    overflow,
    constants: { ...sharedConstants(own, call.values), ...fixedConstants(fixed) },
    inSoftware,
    used: 0,
    holds: 0,
  };
  if (!plans.has(own)) plans.set(own, new WeakMap());
  const ofKernel = plans.get(own)!;
  ofKernel.set(
    context,
    (ofKernel.get(context) ?? new Map()).set(key, [...alike, { sharing, pools, fixed, plan }]),
  );
  return plan;
}

/** The use that a program was compiled for has been counted already. */
export function markUsed(plan: Plan): void {
  if (plan.used > 0) totals.cacheHits++;
  plan.used = ++uses;
}

/** Programs that a graph holds do not count, or a large graph would leave no room for any other. */
export function evict(): void {
  const limit = settings().cacheLimit ?? USUAL_LIMIT;
  if (compiled.size <= limit) return;
  const idle = [...compiled].filter(([{ holds }]) => holds === 0);
  const excess = Math.max(idle.length - limit, 0);
  for (const [plan, context] of idle.sort(([a], [b]) => a.used - b.used).slice(0, excess)) {
    const { program } = plan;
    compiled.delete(plan);
    plan.program = plan.compiled = plan.cached = undefined;
    plan.used = 0;
    void context.drain().then(() => context.driver.release?.(program));
  }
}

async function compile(plan: Plan, context: Context): Promise<void> {
  const start = performance.now();
  try {
    if (loaded?.schedules.hasScratch(plan.artifact)) await loaded.schedules.reserveScratch(context);
    plan.program = await context.during(context.driver.compile(plan));
  } catch (error) {
    // It may throw before the promise has been stored.
    await undefined;
    plan.compiled = undefined;
    const isRefused = (error as SuperstepError)?.code === 'compile-failed';
    throw (
      context.lost ?? ((isRefused && pastLimits(plan, context.adapter, { cause: error })) || error)
    );
  }
  noteCompiled(plan, context, start);
}

function noteCompiled(plan: Plan, context: Context, start: number): void {
  compiled.set(plan, context);
  onChange.add(evict);
  totals[plan.cached ? 'cacheHits' : 'cacheMisses']++;
  const ms = (performance.now() - start).toFixed(1);
  debug(
    `${plan.cached ? 'loaded' : 'compiled'} ${plan.variant.entry} for ${context.adapter.device.id} in ${ms} ms, with blocks of ${showSize(plan.block)}.`,
  );
  const { name, advice } = plan.artifact;
  if (advice) debug(`${name} ${advice}.`);
}

/** Undefined if it is compiled. Hold the plan until it has been used. */
export const compilePlan = (plan: Plan, context: Context): Promise<void> | undefined =>
  plan.program ? undefined : (plan.compiled ??= compile(plan, context));

/** Compiles plans, and keeps them so until the result is called. */
export async function holdPlans(plans: Plan[], context: Context): Promise<() => void> {
  const distinct = [...new Set(plans)];
  for (const plan of distinct) plan.holds++;
  const release = (): void => {
    for (const plan of distinct.splice(0)) plan.holds--;
    evict();
  };
  try {
    for (const plan of distinct) await compilePlan(plan, context);
  } catch (error) {
    release();
    throw error;
  }
  return release;
}

/** As `compilePlan`, but it blocks. */
export function compilePlanNow(plan: Plan, context: Context): void {
  if (plan.program) return;
  const start = performance.now();
  plan.program = context.driver.compileNow!(plan);
  noteCompiled(plan, context, start);
}
