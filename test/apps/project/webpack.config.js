import superstep from 'superstep/webpack';
import { options } from './settings.js';
import { config } from './webpack-like.js';

export default config('ts-loader', [superstep(options)]);
