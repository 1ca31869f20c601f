// Which part of the project may import which. `npm run lint` enforces it.
//
// Each list goes from the lowest layer to the highest. A file belongs to the longest path that it
// starts with, and may import its own part, or a lower layer. Parts of one layer do not see each other.

const PACKAGES = [
  'runtime',
  'packages/compiler packages/std',
  'packages/unplugin-kernel packages/graph',
  'babel-plugin-kernel swc-plugin-kernel packages/cli',
  'examples playground',
  'bench',
  'fixtures',
  'fuzz',
];

// Within a package, a type may come from any layer. '.' is whatever no other part holds.

const COMPILER = [
  'maps',
  'limits options ir',
  'diagnostics',
  'frontend',
  'output analysis',
  'lower',
  'optimise',
  'represent',
  'library schedule',
  'targets',
  'artifact',
  'loops',
  '.',
];

const RUNTIME = [
  '.',
  'backends',
  'backends/cpu backends/cuda backends/opencl backends/vulkan backends/webgpu',
  'backends/native backends/wasm',
  'backends/check backends/recording',
  'launch',
  'loops replay',
  'index',
  'internal',
  'tools',
];

const GRAPH = ['.', 'format', 'engine picture tape capture', 'index', 'compiler', 'internal'];

/** A rule for each part, which forbids the other parts of its layer and those above. */
function layered(folder, layers, only = {}) {
  const parts = layers.flatMap((names, layer) =>
    names.split(' ').map((name) => ({ name, layer, path: name === '.' ? '' : `${name}[/.]` })),
  );
  const isWithin = (inner, outer) =>
    inner !== outer && (outer.name === '.' || inner.name.startsWith(`${outer.name}/`));
  const filesOf = (part) => {
    const inner = parts.filter((other) => isWithin(other, part));
    return `^${folder}${inner.map(({ path }) => `(?!${path})`).join('')}${part.path}`;
  };
  return parts.flatMap((part) => {
    const above = parts.filter((other) => other !== part && other.layer >= part.layer);
    if (above.length === 0) return [];
    return {
      name: 'import-lower-layers',
      from: { path: filesOf(part) },
      to: { path: above.map(filesOf), ...only },
    };
  });
}

const VALUES = { dependencyTypesNot: ['type-only', 'type-import'] };
const PACKAGE = '^(runtime|packages/[^/]+|[^/]+-plugin-kernel|playground|examples)/';

const forbidden = [
  {
    name: 'import-packages-by-name',
    comment: 'The names are the `paths` of tsconfig.base.json, and each leads to an entry.',
    from: { path: PACKAGE },
    to: { path: PACKAGE, pathNot: '^$1/', dependencyTypesNot: ['aliased-tsconfig-paths'] },
  },
  ...layered('', PACKAGES),
  ...layered('packages/compiler/src/', COMPILER, VALUES),
  // The registry of devices loads the backends through their list, which so belongs to no layer.
  ...layered('runtime/src/(?!backends/list)', RUNTIME, VALUES),
  {
    name: 'only-the-registry-lists-backends',
    from: { pathNot: '^runtime/src/devices\\.ts' },
    to: { path: '^runtime/src/backends/list' },
  },
  ...layered('packages/graph/src/', GRAPH, VALUES),
];

export default {
  forbidden: forbidden.map((rule) => ({ ...rule, severity: 'error' })),
  options: {
    exclude: '(^|/)(node_modules|dist|test)/',
    tsConfig: { fileName: 'tsconfig.json' },
    tsPreCompilationDeps: true,
    skipAnalysisNotInRules: true,
  },
};
