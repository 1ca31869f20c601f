// A plan's steps as launches on one device.
import { SuperstepError } from 'superstep';
import {
  GEOMETRY_VALUES,
  loadExtras,
  planFor,
  refusal,
  sizeOf,
  type Adapter,
  type Artifact,
  type Call,
  type Context,
  type ElementType,
  type ReplayedLaunch,
  type Storage,
} from 'superstep/internal';
import { revive } from '../format/kernels';
import {
  arenaBytes,
  type Flavour,
  type Form,
  type Place,
  type Plan,
  type Step,
} from '../format/plan';

const flavourOf = ({ target }: Adapter): Flavour =>
  target === 'wasm' || target === 'js' ? 'cpu' : 'gpu';

export const inTick = ({ at, bytes, flip = 0 }: Place, parity: number): Place => ({
  at: at + parity * flip,
  bytes,
});

/** WebGPU binds a buffer as one type, so there the 8-bit params have a buffer of their own. */
function bankSizes(plan: Plan, { target }: Adapter): number[] {
  const narrow = plan.regions['8-bit params'];
  return target === 'wgsl' && narrow > 0 ? [narrow, arenaBytes(plan) - narrow] : [arenaBytes(plan)];
}

export class Launcher {
  private readonly artifacts: Artifact[];
  private readonly flavour: Flavour;
  readonly banks: number[];

  constructor(
    private readonly plan: Plan,
    private readonly adapter: Adapter,
  ) {
    loadExtras();
    this.artifacts = plan.kernels.map(revive);
    this.flavour = flavourOf(adapter);
    this.banks = bankSizes(plan, adapter);
  }

  locate(at: number): [bank: number, offset: number] {
    return this.banks.length > 1 && at >= this.banks[0] ? [1, at - this.banks[0]] : [0, at];
  }

  private callOf({ kernel, threads, block }: Form, args: Step['args'], parity: number): Call {
    const artifact = this.artifacts[kernel];
    const banks = this.banks.map(() => ({}));
    const call: Call = {
      artifact,
      geometry: { threads, block },
      values: new Array(args.length + GEOMETRY_VALUES),
      operands: [],
    };
    artifact.params.forEach((param, position) => {
      const arg = args[position];
      if (typeof arg === 'string' || !param.array)
        return void (call.values[position] = Number(arg));
      const [bank, begin] = this.locate(inTick(arg, parity).at);
      const { type } = param as { type: ElementType };
      // Only WebGPU minds that arguments which do not overlap are in one buffer.
      const storage = (this.adapter.target === 'wgsl' ? banks[bank] : {}) as Storage;
      const length = (call.values[position] = arg.bytes / sizeOf(type));
      call.operands.push({
        param,
        position,
        view: {
          storage,
          type,
          offset: begin / sizeOf(type),
          length,
          begin,
          end: begin + arg.bytes,
        },
      });
    });
    return call;
  }

  /** Why the device cannot run the graph, if so. */
  refusal(): SuperstepError | undefined {
    const { device, limits, target, hasRoom } = this.adapter;
    for (const { forms, args } of this.plan.steps) {
      const form = forms[this.flavour];
      const refused =
        form && this.artifacts[form.kernel][target]
          ? refusal(this.callOf(form, args, 0), this.adapter)
          : new SuperstepError(
              'feature-unsupported',
              `The graph cannot run on "${device.id}": it was compiled without the target "${target}".`,
            );
      if (refused) return refused;
    }
    const fits =
      this.banks.every((bytes) => bytes <= limits.arrayBytes) && (hasRoom?.(this.banks) ?? true);
    return fits
      ? undefined
      : new SuperstepError(
          'out-of-memory',
          `The graph's arena of ${arenaBytes(this.plan)} bytes does not fit "${device.id}".`,
        );
  }

  launchOf(
    { forms, args }: Omit<Step, 'label'>,
    parity: number,
    context: Context,
    buffers: unknown[],
  ): ReplayedLaunch {
    const form = forms[this.flavour]!;
    const call = this.callOf(form, args, parity);
    const places = call.operands.map(({ position }) => inTick(args[position] as Place, parity));
    return {
      call,
      plan: planFor(call, context, form.general ? call.artifact.variants.general : undefined),
      buffers: places.map(({ at }) => buffers[this.locate(at)[0]]),
      accesses: call.operands.flatMap(({ param: { reads, writes } }, i) =>
        reads || writes
          ? [{ memory: 0, begin: places[i].at, end: places[i].at + places[i].bytes, writes }]
          : [],
      ),
    };
  }
}
