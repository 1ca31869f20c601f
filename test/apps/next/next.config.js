import { resolve } from 'node:path';

const usesLoader = process.env.ADAPTER === 'loader';

export default {
  typescript: { ignoreBuildErrors: true },
  experimental: { swcPlugins: usesLoader ? [] : [['superstep/swc', {}]] },
  turbopack: {
    // The tools are installed there.
    root: resolve('../..'),
    rules: usesLoader ? { '*.ts': { loaders: ['superstep/loader'] } } : {},
  },
};
