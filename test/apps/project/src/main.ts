import { run } from './run.js';

// TypeScript takes a second to read the DOM's declarations, in each of dozens of builds.
declare const console: { log(text: string): void };

void run().then(console.log);
