import { resolve } from 'node:path';
import recipe from './recipe.js';

export default {
  ...recipe,
  typescript: { ignoreBuildErrors: true },
  // The tools are installed there.
  turbopack: { ...recipe.turbopack, root: resolve('../..') },
};
