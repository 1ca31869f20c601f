// What build.mjs provides.
declare module 'std-sources' {
  const sources: Record<string, string>;
  export default sources;
}

declare module '*?text' {
  const text: string;
  export default text;
}
