// The entry of @superstep/unplugin-kernel: what the other adapters and the command need.
export { announced, compileFile, isTypeScript, reading, succeeded, withInlineMap } from './file';
export { readModule, resolveAlias } from './modules';
export {
  isProduction,
  nearestPackage,
  OPTIONS_VARIABLE,
  projectOptions,
  readProfile,
  readSource,
} from './project';
export { metaInCommonJs, stripTypes } from './typescript/strip';
export { parsedConfig } from './typescript/tsc';
export { filesIn, tsconfigOf, type Reads } from './typescript/tsconfig';
export { isInstalled, needsCompiling, optionsFor } from './wanted';
