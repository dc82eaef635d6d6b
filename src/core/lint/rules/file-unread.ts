import { basename, dirname, relative } from 'node:path';
import type { LintedFile } from '../context';

export function checkUnreadFile(file: LintedFile): void {
  const { source, places, env, loaded } = file.context;
  const [first] = file.document.entries;
  if (loaded || file.plugin || source.format !== 'mcp-json' || !first) return;
  const at = file.document.wrapperSpan ?? first.nameSpan;
  const isSame = (a: string, b: string | undefined): boolean => b !== undefined && relative(a, b) === '';
  const isConfigFolder = isSame(places.fileFolder, env.CLAUDE_CONFIG_DIR);
  if (basename(places.fileFolder) !== '.claude' && !isConfigFolder) {
    const message =
      'Patchbay does not load this file. To use its servers, open its folder or list it in "patchbay.configFiles", and check "patchbay.strictConfig".';
    file.report({ code: 'file.unread', severity: 'information', message, at });
    return;
  }
  const to = isConfigFolder || isSame(dirname(places.fileFolder), places.home) ? 'user' : 'project';
  const target = to === 'user' ? 'the user scope in .claude.json' : ".mcp.json in the project's root";
  file.report({
    code: 'file.unread',
    severity: 'warning',
    message: `Neither Patchbay nor Claude Code reads servers from this place. Move them to ${target}.`,
    at,
    fixes: () => [{ kind: 'move-servers', title: `Move the servers to ${target}`, to }],
  });
}
