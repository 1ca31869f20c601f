/** False in a browser build, whose minifier then drops what only Node and its drivers can use. */
export const IN_NODE = true;
