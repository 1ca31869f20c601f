packages:
  - babel-plugin-kernel
  - runtime
  - packages/*

# Each of these ships its binary in a package, so no install script has to run.
ignoredBuiltDependencies:
  - '@parcel/watcher'
  - esbuild
  - koffi
  - unrs-resolver
  - webgpu
