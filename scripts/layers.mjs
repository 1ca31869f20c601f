// The ESLint rule that keeps imports in one direction.
import { dirname, join, relative } from 'node:path';

const within = (folder, layers) =>
  layers.map((names) => names.split(' ').map((name) => join(folder, name)));

/**
 * Each list goes from the lowest layer to the highest. A file belongs to the longest path that it
 * starts with, and may import its own part, or a lower layer. Parts of one layer do not see each other.
 */
const PACKAGES = within('', [
  'runtime',
  'packages/compiler packages/std',
  'packages/unplugin-kernel packages/graph',
  'babel-plugin-kernel swc-plugin-kernel packages/cli',
  'examples playground',
  'bench',
  'fixtures',
  'fuzz',
]);

/** In these, a type may come from any layer. */
const PHASES = [
  within('runtime/src', [
    '.',
    'backends',
    'backends/cpu backends/cuda backends/opencl backends/vulkan backends/webgpu',
    'backends/native backends/wasm',
    'backends/check',
    'backends/list',
    'launch',
    'loops',
    'for-graph for-std',
    'index',
  ]),
  within('packages/compiler/src', [
    'limits options ir',
    'diagnostics',
    'parse',
    'output types',
    'analyse',
    'transform',
    'lower',
    'library check grad',
    'emit',
    'loops',
    '.',
  ]),
  within('packages/graph/src', [
    '.',
    'format replay',
    'compiler engine picture tape capture',
    'index',
  ]),
];

function placeOf(path, layers) {
  const parts = layers.flatMap((names, layer) => names.map((name) => ({ name, layer })));
  const holds = ({ name }) => path.startsWith(name) && /^($|[\\/.])/.test(path.slice(name.length));
  return parts.filter(holds).sort((a, b) => b.name.length - a.name.length)[0];
}

export default {
  meta: {
    type: 'problem',
    messages: { upward: '{{from}} may not import {{to}}. See scripts/layers.mjs.' },
  },
  create(context) {
    const file = relative(join(import.meta.dirname, '..'), context.filename);
    function check({ source, importKind, exportKind }) {
      if (!source?.value?.startsWith('.')) return;
      const isType = (importKind ?? exportKind) === 'type';
      for (const layers of isType ? [PACKAGES] : [PACKAGES, ...PHASES]) {
        const [from, to] = [file, join(dirname(file), source.value)].map((path) =>
          placeOf(path, layers),
        );
        if (from && to && from.name !== to.name && to.layer >= from.layer)
          context.report({
            node: source,
            messageId: 'upward',
            data: { from: from.name, to: to.name },
          });
      }
    }
    return {
      'ImportDeclaration, ImportExpression, ExportNamedDeclaration, ExportAllDeclaration': check,
    };
  },
};
