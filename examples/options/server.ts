import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { price } from './price.ts';
import { BadQuery, readQuery } from './query.ts';

const SAMPLE = '/price?spot=42&strike=40&rate=0.1&volatility=0.2&years=0.5';
/** Each request in progress holds memory on the device. */
const MAX_PENDING = 64;
let pending = 0;

async function answer(url: string): Promise<[status: number, body: object]> {
  const [path, query] = url.split('?');
  if (path !== '/price') return [404, { error: `Try ${SAMPLE}` }];
  if (pending === MAX_PENDING) return [503, { error: 'The server is busy.' }];
  pending++;
  try {
    const { option, paths, seed } = readQuery(new URLSearchParams(query));
    return [200, await price(option, paths, seed)];
  } catch (error) {
    return [error instanceof BadQuery ? 400 : 500, { error: (error as Error).message }];
  } finally {
    pending--;
  }
}

const server = createServer(async (request, response) => {
  const [status, body] = await answer(request.url!);
  response.writeHead(status, { 'Content-Type': 'application/json' });
  response.end(`${JSON.stringify(body)}\n`);
});

// This opens the device and compiles the kernels, so that no request waits for that.
await answer(SAMPLE);
server.listen(Number(process.env.PORT ?? 3000), '127.0.0.1', () =>
  console.log(`Try http://127.0.0.1:${(server.address() as AddressInfo).port}${SAMPLE}`),
);
