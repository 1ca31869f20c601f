import superstep from 'superstep/vite';
import { browser, options } from './settings.js';

export default {
  plugins: [superstep(options)],
  ssr: { noExternal: true },
  build: {
    outDir: 'out',
    ssr: !browser,
    sourcemap: true,
    rollupOptions: { input: 'src/main.ts', output: { entryFileNames: 'main.js' } },
  },
};
