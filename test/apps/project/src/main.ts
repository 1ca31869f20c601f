import { run } from './run.js';

void run().then(console.log);
