import { homeVariable, projectVariable } from '../../config/entries/portable-variables';
import type { Fix } from '../problem';
import { rewrite, type LintedServer, type Value } from '../server';

const homeFolder =
  /(?<=^|=)(?:[A-Za-z]:[\\/]+Users[\\/]+|\/(?:mnt\/[a-z]\/)?Users\/|\/home\/)(?!(?:Shared|Public|linuxbrew|node|vscode)(?:[\\/]|$))[^\\/:$%]+(?=[\\/]|$)/;

export function checkPersonalPaths(server: LintedServer): void {
  if (!server.file.context.source.shared) return;
  for (const value of server.values) {
    const match = value.explained || value.field === 'url' ? null : homeFolder.exec(value.text);
    if (!match) continue;
    value.explained = true;
    server.report({
      code: 'path.personal',
      severity: 'warning',
      message: `This path leads into one person's home folder, and others share this file. Start it with "${homeVariable}", or make it relative to the project.`,
      at: server.spanIn(value, match.index, match[0].length),
      fixes: () => fixesFor(server, value, match.index, match[0]),
    });
  }
}

function fixesFor(server: LintedServer, value: Value, index: number, home: string): Fix[] {
  const { folder } = server.file.context.places;
  const path = value.text.slice(index);
  const inProject =
    folder.length > home.length && path.startsWith(folder) && /^(?:[\\/]|$)/.test(path.slice(folder.length));
  return [
    ...(inProject ? [rewrite(server.spanIn(value, index, folder.length), projectVariable)] : []),
    rewrite(server.spanIn(value, index, home.length), homeVariable),
  ];
}
