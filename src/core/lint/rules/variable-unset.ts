import { unsetVariables } from '../../config/entries/variables';
import type { LintedServer } from '../server';

export function checkUnsetVariables(server: LintedServer): void {
  if (!server.active) return;
  const { plugin, portable, context } = server.file;
  for (const value of server.values) {
    if (value.variables.every((variable) => server.lookUp(variable))) continue;
    const stored = value.variables.flatMap(({ name }) =>
      server.isStored(name) ? [[name, ''] as const] : [],
    );
    const scope = stored.length > 0 ? { ...server.scope, stored: new Map(stored) } : server.scope;
    for (const variable of unsetVariables(value.text, scope)) {
      const { name, form } = variable;
      // Claude Code gives these to a plugin; elsewhere an input is already reported as unportable.
      if (form === 'input' ? portable : plugin && name.startsWith('CLAUDE_PLUGIN_')) continue;
      const advice = context.loaded
        ? 'Export it, or store a value; otherwise you are asked when the server starts.'
        : 'Export it, or give it a default.';
      server.report({
        code: 'variable.unset',
        severity: form === 'input' || !context.loaded ? 'information' : 'warning',
        message:
          form === 'input'
            ? `${name} has no stored value, so you are asked when the server starts.`
            : `${name} is not set. ${advice}`,
        at: server.spanIn(value, variable.index, variable.text.length),
        fixes: () =>
          context.loaded
            ? [
                {
                  kind: 'set-variable',
                  title: `Store a value for ${name}…`,
                  server: server.name,
                  variable: name,
                },
              ]
            : [],
      });
    }
  }
}
