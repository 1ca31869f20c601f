// What a test asks of a build.
export const { browser = false, options } = JSON.parse(process.env.SETTINGS ?? '{}');
