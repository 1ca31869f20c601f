declare module '*?text' {
  const text: string;
  export default text;
}

/** A module as it is written, with no loop offloaded. */
declare module '*?plain';
