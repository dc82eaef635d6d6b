import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const packageFolder = /^.*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/;

/** The licence of every package that a bundle took a file from. */
export function noticesOf(inputs) {
  const folders = inputs.flatMap((path) => packageFolder.exec(path)?.[0] ?? []);
  const notices = [...new Set(folders)].map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    const files = readdirSync(folder).filter((file) => /^(?:licen[cs]e|notice)/i.test(file));
    const texts = files.map((file) => readFileSync(join(folder, file), 'utf8').trim());
    return [`${name} ${version} (${license})`, ...texts].join('\n\n');
  });
  const sections = ['MCP Patchbay bundles the packages below.', ...new Set(notices.sort())];
  return `${sections.join(`\n\n${'-'.repeat(80)}\n\n`)}\n`;
}
