import { options } from './settings.js';

export default { presets: ['@babel/preset-typescript'], plugins: [['superstep/babel', options]] };
