// One call of a library function: it checks the arguments, finds the device, and copies typed arrays.
import { globalIdx, SuperstepError, type Device, type DeviceChoice, type Stream } from 'superstep';
import { classNameOf, elementOf, kernelOf, runSeries, show, viewOf } from 'superstep/internal';
import { Batch } from './batch';
import { ANY, Operand, throughVectors, type Data, type ElementType, type Use } from './operands';

/** Where a function runs. With neither, it goes where a launch would. */
export interface CallOptions {
  device?: DeviceChoice | undefined;
  stream?: Stream | undefined;
}

type Artifact = ReturnType<typeof kernelOf>[number];

type View = NonNullable<ReturnType<typeof viewOf>>;

const TARGETS = ['cuda', 'opencl', 'spirv', 'wgsl', 'wasm', 'js', 'check'] as const;
const MAX_LENGTH = 2 ** 31 - 1;

/* @kernel wraps */
export function clear(x: Uint32Array): void {
  x[globalIdx.x] = 0;
}

const standIns = new Map<string, Artifact>();

/** A kernel that every device runs, with the function's name and needs, and less the targets that it lacks. */
function standIn(
  name: string,
  features: Artifact['features'] = [],
  lacking: string[] = [],
): Artifact {
  const key = features.length + lacking.length > 0 ? `${name} ${features} ${lacking}` : name;
  if (!standIns.has(key)) {
    const absent = Object.fromEntries(lacking.map((target) => [target, undefined]));
    standIns.set(key, { ...kernelOf(clear)[0], ...absent, name, features, emulable: true });
  }
  return standIns.get(key)!;
}

const listed = (items: string[], word: string): string =>
  items.join(', ').replace(/, ([^,]*)$/, ` ${word} $1`);

const withArticle = (name: string): string => `${name[0] === 'I' ? 'an' : 'a'} ${name}`;

export class Call<Given extends CallOptions> {
  readonly options: Given;
  private readonly operands: Operand[] = [];
  private like: Artifact;

  /** `own` names the options other than `device` and `stream`. */
  constructor(
    private readonly name: string,
    options: Given | undefined,
    own: (keyof Given & string)[] = [],
  ) {
    this.like = standIn(name);
    this.options = options === undefined ? ({} as Given) : options;
    const known = (): string[] => [...own, 'device', 'stream'];
    if (typeof this.options !== 'object' || !this.options || Symbol.toStringTag in this.options)
      throw this.invalid(
        `the options must be { ${known().join(', ')} }, but got ${show(options)}.`,
      );
    for (const key in this.options) {
      if (key !== 'device' && key !== 'stream' && !own.includes(key))
        throw this.invalid(
          `the option "${key}" is unknown. The options are ${listed(known(), 'and')}.`,
        );
    }
  }

  invalid(reason: string): SuperstepError {
    return new SuperstepError('invalid-argument', `${this.name}(): ${reason}`);
  }

  /** `like` is a list of types, or an earlier argument whose type it must have. */
  array(name: string, value: Data, use: Use, like: ElementType[] | Operand = ANY): Operand {
    const view = viewOf(value);
    if (view?.storage.disposed)
      throw new SuperstepError('disposed', `${this.name}(): ${name} has been disposed.`);
    const type = view?.type ?? elementOf(value);
    const types = like instanceof Operand ? [like.type] : like;
    if (!type || !types.includes(type)) {
      const names = withArticle(listed(types.map(classNameOf), 'or'));
      const wanted = like === ANY ? 'a typed array' : names;
      const why = like instanceof Operand ? `, as ${like.name} is` : '';
      throw this.invalid(
        `${name} must be ${wanted} or a Vector of one${why}, but is ${show(value)}.`,
      );
    }
    this.operands.push(new Operand(name, value, type, use));
    this.checkParts(this.operands.at(-1)!, 1);
    return this.operands.at(-1)!;
  }

  /** For an argument whose elements are moved in parts, which an index must be able to count. */
  checkParts({ name, length }: Operand, parts: number): void {
    const most = Math.floor(MAX_LENGTH / parts);
    if (length > most)
      throw this.invalid(`${name} can have at most ${most} elements, but has ${length}.`);
  }

  /** `what` says where the number comes from. */
  checkLength({ name, length }: Operand, wanted: number, what: string): void {
    if (length !== wanted)
      throw this.invalid(`${name} must have ${wanted} elements (${what}), but has ${length}.`);
  }

  size(option: keyof Given & string): number {
    const value = this.options[option] as number;
    if (Number.isInteger(value) && value >= 0 && value <= MAX_LENGTH) return value;
    throw this.invalid(
      `the option ${option} must be a whole number from 0 up, but is ${show(value)}.`,
    );
  }

  /** The first is the default. */
  oneOf<Value>(option: keyof Given & string, values: Value[]): Value {
    const value = this.options[option] as Value | undefined;
    if (value === undefined || values.includes(value)) return value ?? values[0];
    const wanted = listed(values.map(show), 'or');
    throw this.invalid(`the option ${option} must be ${wanted}, but is ${show(value)}.`);
  }

  /** The device must be able to compute with this type. */
  computesWith({ type }: Operand): void {
    if (type === 'f64') this.like = standIn(this.name, ['f64']);
  }

  /** The device must be able to run this. */
  launches(kernel: Artifact): void {
    const lacking = TARGETS.filter(
      (target) => !kernel[target] && !kernel.binaries?.some((binary) => binary.target === target),
    );
    this.like = standIn(this.name, kernel.features, lacking);
  }

  /** `inPlace` names the two arguments that may be one array. */
  private checkOverlaps(inPlace: Operand[]): void {
    for (const [i, a] of this.operands.entries()) {
      for (const b of this.operands.slice(i + 1)) {
        const may = inPlace.includes(a) && inPlace.includes(b);
        if ((a.use === 'reads' && b.use === 'reads') || !a.overlaps(b) || (may && a.isSame(b)))
          continue;
        throw new SuperstepError(
          'aliased-arguments',
          `${this.name}(): ${a.name} and ${b.name} overlap. Pass ${may ? 'one array for both, or ' : ''}separate arrays.`,
        );
      }
    }
  }

  /** `choose` may take its time. The launches still take effect in the order of this call. */
  run<Result, Choice = undefined>(
    issue: (batch: Batch, choice: Choice) => Result | Promise<Result>,
    { inPlace = [], choose }: Plan<Choice> = {},
  ): Promise<Result> {
    const { operands } = this;
    const { device, stream } = this.options;
    const written = operands.filter(({ use }) => use !== 'reads');
    if (written.length > 0) this.checkOverlaps(inPlace);
    const isUnread = (one: Operand): boolean =>
      operands.every((other) => other.use === 'replaces' || !other.overlaps(one));
    const start = (): Promise<Result> =>
      runSeries({
        like: this.like,
        where: { device, stream },
        views: operands.map(viewOfOperand),
        written: written.map(viewOfOperand),
        replaced: written.filter(isUnread).map(viewOfOperand),
        choose: (on) => choose?.(on) as Choice,
        issue: (on, choice) => new Batch(on, stream).run((batch) => issue(batch, choice)),
      });
    return operands.every(({ vector }) => vector)
      ? start()
      : throughVectors(operands, stream, start);
  }
}

interface Plan<Choice> {
  inPlace?: Operand[];
  choose?: (device: Device) => Choice | Promise<Choice>;
}

const viewOfOperand = ({ vector }: Operand): View => viewOf(vector)!;
