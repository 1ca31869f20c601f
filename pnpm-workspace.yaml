packages:
  - babel-plugin-kernel
  - swc-plugin-kernel
  - runtime
  - playground
  - packages/*

# Each of these ships its binary in a package, so no install script has to run.
ignoredBuiltDependencies:
  - '@parcel/watcher'
  - '@swc/core'
  - esbuild
  - koffi
  - unrs-resolver
  - webgpu
