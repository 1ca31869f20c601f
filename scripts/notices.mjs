// The licences of the packages whose code is copied into dist/.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;

export function writeNotices(files) {
  const folders = new Set(
    files.flatMap((file) => PACKAGE_FOLDER.exec(file.replaceAll('\\', '/'))?.[0] ?? []),
  );
  const notices = [...folders].map((folder) => {
    const read = (name) => readFileSync(join(folder, name), 'utf8');
    const { name, version, license } = JSON.parse(read('package.json'));
    const texts = readdirSync(folder).filter((file) => /^licen[cs]e/i.test(file));
    return [`${name} ${version} (${license})`, ...texts.map(read)].join('\n\n');
  });
  writeFileSync('dist/NOTICES.txt', [...new Set(notices)].sort().join('\n\n---\n\n'));
}
