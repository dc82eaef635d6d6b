import { homeVariable, projectVariable } from '../../config/entries/portable-variables';
import { spanWithin, type StringNode } from '../../config/jsonc/nodes';
import type { Span } from '../../config/jsonc/text';
import type { LintedFile } from '../context';
import type { Finding, Fix } from '../problem';
import { rewrite, type LintedServer } from '../server';

const homeFolder =
  /(?<=^|=)(?:[A-Za-z]:[\\/]+Users[\\/]+|\/(?:mnt\/[a-z]\/)?Users\/|\/home\/)(?!(?:Shared|Public|linuxbrew|node|vscode)(?:[\\/]|$))[^\\/:$%]+(?=[\\/]|$)/;

export function checkPersonalPaths(server: LintedServer): void {
  for (const value of server.values) {
    const finding =
      value.explained || value.field === 'url' ? undefined : personalPathIn(value.node, server.file);
    if (!finding) continue;
    value.explained = true;
    server.report(finding);
  }
}

export function personalPathIn(node: StringNode, { context, document }: LintedFile): Finding | undefined {
  const match = context.source.shared ? homeFolder.exec(node.value) : null;
  if (!match) return undefined;
  const { 0: home, index } = match;
  const startOf = ({ length }: string): Span => spanWithin(document.text, node, index, length);
  const fixes = (): Fix[] => {
    const { folder } = context.places;
    const path = node.value.slice(index);
    const inProject =
      folder.length > home.length &&
      path.startsWith(folder) &&
      /^(?:[\\/]|$)/.test(path.slice(folder.length));
    return [
      ...(inProject ? [rewrite(startOf(folder), projectVariable)] : []),
      rewrite(startOf(home), homeVariable),
    ];
  };
  return {
    code: 'path.personal',
    severity: 'warning',
    message: `This path leads into one person's home folder, and others share this file. Start it with "${homeVariable}", or make it relative to the project.`,
    at: startOf(home),
    fixes,
  };
}
