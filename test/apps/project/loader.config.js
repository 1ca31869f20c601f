import { options } from './settings.js';
import { config, tsLoader } from './webpack-like.js';

export default config([tsLoader, { loader: 'superstep/loader', options }]);
