import superstep from 'superstep/vite';

// With no GPU, these let the page use every core.
const headers = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

export default { plugins: [superstep()], server: { headers }, preview: { headers } };
