// Jest's sandbox makes heavy code much slower, and loads it afresh for each file.
const { runInThisContext } = require('node:vm');

/** Node's own `require`. What it gives belongs to another realm, so `instanceof` fails on it. */
module.exports = runInThisContext('process').getBuiltinModule('module').createRequire(__filename);
