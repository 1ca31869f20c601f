// Reads a text spec into a model.
import type { SuperstepError } from 'superstep';
import * as forGraph from 'superstep/internal';
import { messageOf } from 'superstep/internal';
import { checkKeys, invalidArgument, invalidGraph } from '../../errors';
import { bytesIn } from '../../format/binary';
import { listSafetensors, type Listed } from '../../format/safetensors';
import { LIMITS } from '../../limits';
import { isSameShape, showShape, type Shape, type TensorData } from '../../tensors';
import { Draft } from '../draft';
import type { Model, Node } from '../model';
import { OPERATIONS, type OperationName } from '../operations';
import { kernelNode } from '../user-kernels';
import { expand, ordered, type Counters, type Line } from './expand';
import { parse, type Call, type Name, type Statement, type Value } from './syntax';
import { Source } from './tokens';

/** Options of `parseGraph`. */
export interface SpecOptions {
  /** Names the spec in errors. */
  filename?: string;
  /** Gives a file that `load` names. */
  readFile?(path: string): ArrayBuffer | ArrayBufferView;
  /** Gives the exports of a module that `import` names. */
  importModule?(path: string): unknown;
}

class Reader {
  private readonly draft = new Draft();
  private readonly nodes = new Map<string, Node>();
  private readonly kernels = new Map<string, unknown>();
  private readonly files = new Map<string, Map<string, Listed>>();

  constructor(
    private readonly source: Source,
    private readonly options: SpecOptions,
  ) {}

  /** Puts the place in what `action` throws. */
  private at<Result>(at: number, action: () => Result): Result {
    try {
      return action();
    } catch (error) {
      throw 'column' in (error as SuperstepError) && 'code' in (error as object)
        ? error
        : this.source.error(at, messageOf(error));
    }
  }

  private async import(statements: Statement[]): Promise<void> {
    for (const statement of statements) {
      if (statement.kind === 'repeat') await this.import(statement.body);
      if (statement.kind !== 'import') continue;
      const { names, from } = statement;
      let exported: Record<string, unknown>;
      try {
        if (!this.options.importModule) throw new Error('Pass importModule to parseGraph().');
        exported = Object(await this.options.importModule(from.text.slice(1, -1)));
      } catch (error) {
        throw this.source.error(from.at, `${from.text} cannot be imported. ${messageOf(error)}`);
      }
      for (const { text, at } of names) {
        if (!(text in exported))
          throw this.source.error(at, `${from.text} does not export ${text}.`);
        if (Object.hasOwn(OPERATIONS, text) || this.kernels.has(text))
          throw this.source.error(at, `There is an operation named ${text} already.`);
        this.at(at, () => forGraph.kernelOf(exported[text]));
        this.kernels.set(text, exported[text]);
      }
    }
  }

  private plain(value: Value, counters: Counters): unknown {
    if (value.kind === 'list') return value.items.map((item) => this.plain(item, counters));
    if (value.kind === 'literal')
      return typeof value.value === 'string' ? counters.text(value.value) : value.value;
    const count = value.kind === 'name' ? counters.valueOf(value) : undefined;
    if (count === undefined)
      throw this.source.error(value.at, 'Only numbers can stand here, and no tensor.');
    return count;
  }

  private load({ args, options }: Call, { key, counters }: Line, shape: Shape): Float32Array {
    const [path, name = key] = args.map((arg) => this.plain(arg, counters));
    const transpose =
      options[0]?.[0].text === 'transpose' ? this.plain(options[0][1], counters) : undefined;
    if (
      typeof path !== 'string' ||
      typeof name !== 'string' ||
      args.length > 2 ||
      options.length > Number(typeof transpose === 'boolean')
    )
      throw invalidGraph(
        'load takes the path of a safetensors file, then the name of a tensor if that differs, and the option transpose=true.',
      );
    try {
      if (!this.options.readFile) throw new Error('Pass readFile to parseGraph().');
      if (!this.files.has(path))
        this.files.set(
          path,
          listSafetensors(bytesIn(this.options.readFile(path), 'The result of readFile()')),
        );
    } catch (error) {
      throw invalidGraph(`${path} cannot be loaded. ${messageOf(error)}`);
    }
    const all = this.files.get(path)!;
    const tensor = all.get(name);
    if (!tensor)
      throw invalidGraph(
        `${path} has no tensor "${name}". It has ${[...all.keys()].slice(0, 20).join(', ') || 'none'}${all.size > 20 ? ' and more' : ''}.`,
      );
    if (!tensor.read)
      throw invalidGraph(
        `"${name}" of ${path} is ${tensor.dtype}, and only F16, BF16, F32 and F64 can be loaded.`,
      );
    if (transpose && shape.length !== 2) throw invalidGraph('Only a matrix can be transposed.');
    if (!isSameShape(tensor.shape, transpose ? shape.toReversed() : shape))
      throw invalidGraph(
        `${key} is ${showShape(shape)}${transpose ? ' once it is transposed' : ''}, but "${name}" of ${path} is ${showShape(tensor.shape)}.`,
      );
    const [data, [rows, columns]] = [tensor.read(), shape];
    return transpose
      ? data.map((_, i) => data[(i % columns) * rows + Math.floor(i / columns)])
      : data;
  }

  private named(name: Name, counters: Counters): Node {
    const key = counters.name(name);
    const node = this.nodes.get(key);
    if (node) return node;
    throw this.source.error(name.at, `${key} is not defined.`);
  }

  private call(call: Call, counters: Counters, shape?: Shape): Node {
    const { text } = call;
    const options = Object.fromEntries(
      call.options.map(([key, value]) => [key.text, this.plain(value, counters)]),
    );
    if (Object.keys(options).length < call.options.length)
      throw invalidGraph('An option is given twice.');
    if (this.kernels.has(text)) {
      const isScalar = (arg: Value): boolean =>
        (arg.kind === 'literal' && typeof arg.value !== 'string') ||
        (arg.kind === 'name' && counters.valueOf(arg) !== undefined);
      const args = call.args.map((arg) =>
        isScalar(arg) ? (this.plain(arg, counters) as number) : this.tensor(arg, counters),
      );
      return this.draft.add(kernelNode(this.kernels.get(text), args, { shape, ...options }));
    }
    if (text === 'load')
      throw invalidGraph(
        'load gives the value of a param or a state, as in `param w: f32[2] = load("file")`.',
      );
    if (!Object.hasOwn(OPERATIONS, text))
      throw invalidGraph(
        `There is no operation ${text}. There are ${Object.keys(OPERATIONS).join(', ')}, and imported kernels.`,
      );
    const args = [...call.args];
    if (text === 'reshape' && args.at(-1)?.kind === 'list')
      options.shape = this.plain(args.pop()!, counters);
    return this.draft.apply(
      text as OperationName,
      args.map((arg) => this.tensor(arg, counters)),
      options,
    );
  }

  /** `shape` is the one that is declared for it. */
  private tensor(value: Value, counters: Counters, shape?: Shape): Node {
    return this.at(value.at, () => {
      if (value.kind === 'name' && counters.valueOf(value) === undefined)
        return this.named(value, counters);
      if (value.kind === 'call') {
        const node = this.call(value, counters, shape);
        node.blame ??= (message): Error => this.source.error(value.at, message);
        return node;
      }
      const number = this.plain(value, counters);
      if (typeof number === 'number') return this.draft.constant(number);
      throw invalidGraph(
        `Expected a tensor or a number.${value.kind === 'list' ? ' Declare a list of numbers as a param.' : ''}`,
      );
    });
  }

  private valueOf(line: Line): Node {
    const { kind, key, name, value, counters } = line;
    const shape = line.shape?.map((size) => counters.number(size));
    if (kind === 'input' || kind === 'param' || kind === 'state') {
      const data = (): TensorData =>
        this.at(value!.at, () =>
          value!.kind === 'call' && value!.text === 'load'
            ? this.load(value!, line, shape!)
            : (this.plain(value!, counters) as TensorData),
        );
      const node = this.draft.declare(kind, key, shape!, value && data);
      return Object.assign(node, {
        blame: (message: string) => this.source.error(name.at, message),
      });
    }
    const node = value ? this.tensor(value, counters, shape) : this.named(name, counters);
    if (shape && !isSameShape(shape, node.shape))
      throw invalidGraph(
        `${key} is declared as ${showShape(shape)}, but its value is ${showShape(node.shape)}.`,
      );
    return node;
  }

  async read(): Promise<Model> {
    const { source, draft, nodes } = this;
    const statements = parse(source);
    const lines = expand(source, statements);
    const definitions = ordered(source, lines);
    await this.import(statements);
    for (const line of definitions) {
      nodes.set(
        line.key,
        this.at(line.name.at, () => this.valueOf(line)),
      );
      this.at(line.name.at, () => draft.name(nodes.get(line.key)!, line.key));
    }
    for (const line of lines) {
      this.at(line.name.at, () => {
        if (line.kind === 'next')
          draft.next(this.named(line.name, line.counters), this.valueOf(line));
        if (line.kind === 'output')
          draft.output(line.key, line.value ? nodes.get(line.key)! : this.valueOf(line));
      });
    }
    return this.at(source.text.length, () => draft.finish());
  }
}

/** The model that a spec describes. Its errors have the code `invalid-graph`, and a `line` and a `column`. */
export async function parseGraph(text: string, options: SpecOptions = {}): Promise<Model> {
  if (typeof text !== 'string')
    throw invalidArgument(`parseGraph() takes a spec's text, but got ${forGraph.show(text)}.`);
  checkKeys(options, ['filename', 'readFile', 'importModule'], 'parseGraph()');
  const source = new Source(text, options.filename ?? 'spec');
  if (text.length > LIMITS.specBytes)
    throw source.error(
      0,
      `A spec has at most ${LIMITS.specBytes} characters. Load large params from a safetensors file.`,
    );
  return new Reader(source, options).read();
}
