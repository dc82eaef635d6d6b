import { portableForm } from '../../config/entries/portable-variables';
import type { VariableReference } from '../../config/entries/variables';
import { quoted, type Fix } from '../problem';
import { rewrite, type LintedServer } from '../server';

export function checkUnportableVariables(server: LintedServer): void {
  if (!server.file.portable) return;
  for (const value of server.values) {
    // Claude Code ignores these fields altogether, which has its own diagnostic.
    if (value.field === 'cwd' || value.field === 'envFile') continue;
    for (const variable of value.variables) {
      if (isPortable(variable, server.file.plugin)) continue;
      const meant = portableForm(variable, server.name);
      const at = server.spanIn(value, variable.index, variable.text.length);
      const shown = variable.fallback === undefined ? variable.text : variable.name;
      const advice =
        meant === undefined || variable.fallback ? 'Use "${NAME}" or plain text.' : `Write "${meant}".`;
      server.report({
        code: 'variable.unportable',
        severity: 'warning',
        message: `Claude Code and Copilot do not expand ${quoted(shown)} in this file. ${advice}`,
        at,
        fixes: (): Fix[] =>
          meant === undefined ? [] : [{ ...rewrite(at, meant), title: 'Use the portable form' }],
      });
    }
  }
}

function isPortable({ form, name, text, fallback }: VariableReference, plugin: boolean): boolean {
  if (form !== 'plain') return plugin && text.startsWith('${user_config.');
  return plugin || fallback !== undefined || (name !== 'CLAUDE_PROJECT_DIR' && name !== 'CLAUDE_PLUGIN_ROOT');
}
