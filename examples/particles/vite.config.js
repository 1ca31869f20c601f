import superstep from 'superstep/vite';

export default { plugins: [superstep()] };
