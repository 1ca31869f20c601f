// What a test asks of a build.
export const {
  browser = false,
  minify = true,
  checkTypes = true,
  options,
} = JSON.parse(process.env.SETTINGS ?? '{}');
