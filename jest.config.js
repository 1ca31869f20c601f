const common = {
  testPathIgnorePatterns: ['/node_modules/', '<rootDir>/dist/'],
  modulePathIgnorePatterns: ['<rootDir>/\\.(bundle|cache|gpu-kit|gpu-host)/'],
  moduleNameMapper: {
    '^superstep$': '<rootDir>/dist/index.js',
    '^(superstep/internal|@superstep/runtime)$': '<rootDir>/dist/internal.js',
    '^@superstep/(.*)$': '<rootDir>/packages/$1/src/internal.ts',
    '^superstep/graph$': '<rootDir>/dist/graph/index.js',
    '^superstep/(compiler|graph/compiler)$': '<rootDir>/dist/$1.js',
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
};

/** Jest runs a project's setup only if one of its tests is chosen. */
const withDrivers = {
  ...common,
  globalSetup: './test/support/setup.js',
  globalTeardown: './test/support/teardown.js',
};

module.exports = {
  projects: [
    {
      ...common,
      displayName: 'unit',
      testMatch: ['<rootDir>/{runtime,*-plugin-kernel,packages/!(cli)}/test/*.test.ts'],
      globalSetup: './test/support/environment.js',
    },
    { ...withDrivers, displayName: 'conformance', testMatch: ['<rootDir>/test/*.test.ts'] },
    {
      ...withDrivers,
      displayName: 'packaging',
      testMatch: ['<rootDir>/{test/packaging,packages/cli/test}/*.test.ts'],
    },
  ],
  testSequencer: './test/support/order.js',
  testTimeout: 120_000,
  // On two cores, the default would be one.
  maxWorkers: '100%',
};
