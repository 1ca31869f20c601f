import { options } from './settings.js';
import { config } from './webpack-like.js';

export default config(['ts-loader', { loader: 'superstep/loader', options }]);
