import { run } from '../src/run';
import Client from './client';

export const dynamic = 'force-dynamic';

export default async function Page() {
  return (
    <>
      <p id="server">{await run(process.env.DEVICE)}</p>
      <Client />
    </>
  );
}
