import superstep from 'superstep/vite';

export default {
  plugins: [superstep()],
  resolve: { alias: { '~': `${process.cwd()}/src` } },
  preview: { headers: { 'Content-Security-Policy': "default-src 'self'; img-src data:" } },
};
