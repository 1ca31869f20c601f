module.exports = {
  testMatch: ['**/test/*.test.ts'],
  testPathIgnorePatterns: ['/node_modules/', '<rootDir>/dist/'],
  modulePathIgnorePatterns: ['<rootDir>/\\.(bundle|cache|gpu-kit)/'],
  moduleNameMapper: {
    '^superstep$': '<rootDir>/dist/index.js',
    '^superstep/graph$': '<rootDir>/dist/graph/index.js',
    '^superstep/(graph/compiler)$': '<rootDir>/dist/$1.js',
  },
  transform: {
    '\\.ts$': [
      'babel-jest',
      {
        configFile: false,
        presets: ['@babel/preset-typescript'],
        plugins: [require.resolve('./dist/babel.js'), '@babel/plugin-transform-modules-commonjs'],
      },
    ],
  },
  globalSetup: './test/support/setup.js',
  globalTeardown: './test/support/teardown.js',
  testSequencer: './test/support/order.js',
  testTimeout: 120_000,
  // On two cores, the default would be one.
  maxWorkers: '100%',
};
