// node dist/cli.js run examples/fashion/serve.ts fashion/small.bin [PORT]
// It answers a POST of 784 grey bytes with their class. It loads no compiler of graphs.
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { openGraph, type Graph } from 'superstep/graph';

const NAMES = [
  'T-shirt',
  'trousers',
  'pullover',
  'dress',
  'coat',
  'sandal',
  'shirt',
  'trainer',
  'bag',
  'ankle boot',
];

async function classify(graph: Graph, pixels: Uint8Array): Promise<string> {
  const { shares } = await graph.tick({ pixels });
  const label = shares.indexOf(Math.max(...shares));
  return JSON.stringify({ label, name: NAMES[label], share: shares[label] });
}

async function main([path = 'fashion/small.bin', port = '8080']: string[]): Promise<void> {
  const graph = await openGraph(readFileSync(path));
  if (!graph.inputs.pixels || !graph.outputs.shares)
    throw new Error(`${path} is not a binary that train.ts wrote.`);
  const [, length] = graph.inputs.pixels;
  const server = createServer((request, response) => {
    if (Number(request.headers['content-length']) !== length)
      return void response.writeHead(400).end(`Post ${length} bytes.\n`);
    buffer(request)
      .then((pixels) => classify(graph, pixels))
      .then(
        (answer) => response.writeHead(200, { 'content-type': 'application/json' }).end(answer),
        (error: Error) => response.writeHead(500).end(error.message),
      );
  });
  await new Promise<void>((resolve, reject) =>
    server.on('error', reject).listen(Number(port), '127.0.0.1', resolve),
  );
  console.log(
    `Serving ${path} on ${graph.device.id} at http://127.0.0.1:${(server.address() as AddressInfo).port}`,
  );
}

await main(process.argv.slice(2)).catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
