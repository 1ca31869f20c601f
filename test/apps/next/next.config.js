const loader = { '*.ts': { loaders: ['superstep/loader'] } };

export default {
  typescript: { ignoreBuildErrors: true },
  ...(process.env.ADAPTER === 'loader'
    ? { turbopack: { rules: loader } }
    : { experimental: { swcPlugins: [['superstep/swc', {}]] } }),
};
