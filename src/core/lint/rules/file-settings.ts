import type { LintedFile } from '../context';

export function checkSettingsFile(file: LintedFile): void {
  const { source } = file.context;
  const { wrapperSpan, entries } = file.document;
  if (source.format !== 'claude-settings' || !wrapperSpan || entries.length === 0) return;
  const to = source.scope === 'explicit' ? 'project' : source.scope;
  const target = to === 'project' ? '.mcp.json' : `the ${to} scope in .claude.json`;
  file.report({
    code: 'file.settings',
    severity: 'warning',
    message: `Claude Code ignores "mcpServers" in a settings file, so these servers work only here. Move them to ${target}.`,
    at: wrapperSpan,
    fixes: () => [{ kind: 'move-servers', title: `Move the servers to ${target}`, to }],
  });
}
