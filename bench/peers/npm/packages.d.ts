// These may not be installed, so the type check must not depend on them.
declare module '@jax-js/jax';
declare module 'gpu.js';
declare module 'typegpu';
