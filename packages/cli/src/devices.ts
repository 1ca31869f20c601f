import { parseArgs } from 'node:util';
import { columns, devices, getDevice, messageOf, surveyAll, type Device } from '@superstep/runtime';

const row = ({ id, kind, memory, features, name }: Device): string[] => [
  id,
  kind,
  memory > 0 ? `${(memory / 2 ** 30).toFixed(1)} GiB` : '-',
  features.join(' ') || '-',
  name,
];

export async function run(args: string[]): Promise<number> {
  const { values } = parseArgs({ args, options: { json: { type: 'boolean' } } });
  const found = await devices();
  const unavailable = (await surveyAll()).flatMap(({ backend, problem, adapters }) => [
    ...(problem ? [`${backend} is unavailable. ${problem}`] : []),
    ...adapters.flatMap((adapter) => {
      const reason = adapter.whyNoCompiler?.();
      return reason ? [`${adapter.device.id} runs only prebuilt kernels. ${reason}`] : [];
    }),
  ]);
  if (values.json) {
    console.log(JSON.stringify(found, null, 2));
    for (const line of unavailable) console.error(line);
    return 0;
  }
  const chosen = await getDevice().then(({ id }) => `The default device is ${id}.`, messageOf);
  console.log(
    [
      ...columns([['id', 'kind', 'memory', 'features', 'name'], ...found.map(row)]),
      '',
      chosen,
      ...unavailable,
    ].join('\n'),
  );
  return 0;
}
