export const IN_NODE = false;
