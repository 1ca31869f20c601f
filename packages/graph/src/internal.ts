// The entry of @superstep/graph: what the command needs beyond the public names.
export { checkInputs } from './engine/values';
export { isBinary, readBinary } from './format/binary';
export { arenaBytes } from './format/plan';
export { LIMITS } from './limits';
export { pictureOf } from './picture/index';
