// A model whose every tick is a step of training.
import * as forGraph from 'superstep/internal';
import { checkKeys, invalidArgument } from '../errors';
import type { Draft } from './draft';
import { definitionOf, nodesOf, type Model, type Node } from './model';
import type { OperationName } from './operations';
import { checkNames, redraft } from './rewrites';

/** Options of `trainingGraph`. */
export interface TrainingOptions {
  /** The output to lessen. The default is `loss`. */
  loss?: string;
  /** The default is `adam`. */
  method?: 'adam' | 'sgd';
  /** The first value of the param `training.rate`. The default is 0.001. */
  rate?: number;
  /** The params to train. The default is all but the means and variances that `batchnorm` is given. */
  params?: readonly string[];
}

/** As in Kingma and Ba's paper. */
const ADAM = { mean: 0.9, square: 0.999, epsilon: 1e-8 };

type Term = Node | number;

/** Gives the step that a param takes against its gradient. */
function methodFor(
  draft: Draft,
  method: string,
  rate: Node,
): (param: Node, gradient: Node) => Node {
  const apply = (op: OperationName, ...args: Term[]): Node =>
    draft.apply(
      op,
      args.map((arg) => (typeof arg === 'number' ? draft.constant(arg) : arg)),
    );
  if (method === 'sgd') return (_, gradient) => apply('mul', gradient, rate);
  function average(name: string, { shape }: Node, value: Term, decay: number): Node {
    const state = draft.declare('state', name, shape, () => 0);
    const next = apply('add', apply('mul', state, decay), apply('mul', value, 1 - decay));
    draft.next(state, next);
    return next;
  }
  // An average that starts at 0 is too small by the same factor as an average of ones.
  const [ofMean, ofSquare] = (['mean', 'square'] as const).map((kind) =>
    average(`training.${kind}`, rate, 1, ADAM[kind]),
  );
  const corrected = apply('div', apply('mul', rate, apply('sqrt', ofSquare)), ofMean);
  return (param, gradient) => {
    const mean = average(`training.mean.${param.name}`, param, gradient, ADAM.mean);
    const square = average(
      `training.square.${param.name}`,
      param,
      apply('mul', gradient, gradient),
      ADAM.square,
    );
    return apply(
      'div',
      apply('mul', mean, corrected),
      apply('add', apply('sqrt', square), ADAM.epsilon),
    );
  };
}

/** The params become states of the same names, which each tick moves against the gradient of the loss. */
export function trainingGraph(model: Model, options: TrainingOptions = {}): Model {
  const definition = definitionOf(model);
  checkKeys(options, ['loss', 'method', 'rate', 'params'], 'trainingGraph()');
  const { loss = 'loss', method = 'adam', rate = 0.001 } = options;
  const statistics = nodesOf(definition, 'batchnorm').flatMap(({ args }) => args.slice(3));
  const names =
    options.params ??
    nodesOf(definition, 'param')
      .filter((param) => !statistics.includes(param))
      .map(({ name }) => name!);
  checkNames([loss], model.outputs, 'output');
  checkNames(names, model.params, 'param');
  if (method !== 'adam' && method !== 'sgd')
    throw invalidArgument(`method must be "adam" or "sgd", but is ${forGraph.show(method)}.`);
  if (!(Number.isFinite(rate) && rate >= 0))
    throw invalidArgument(`rate must be a number from 0 up, but is ${forGraph.show(rate)}.`);
  if (names.length === 0) throw invalidArgument('The model has no param to train.');

  const trained = nodesOf(definition, 'param').filter(({ name }) => names.includes(name!));
  const [draft, now] = redraft(definition, (node, into) =>
    trained.includes(node)
      ? into.declare('state', node.name!, node.shape, () => node.data!)
      : undefined,
  );
  const stepOf = methodFor(
    draft,
    method,
    draft.declare('param', 'training.rate', [], () => rate),
  );
  for (const param of trained.map(now))
    draft.next(
      param,
      draft.apply('sub', [
        param,
        stepOf(param, draft.apply('grad', [draft.outputs.get(loss)!, param])),
      ]),
    );
  return draft.finish();
}
