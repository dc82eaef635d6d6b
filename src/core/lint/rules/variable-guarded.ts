import type { LintedServer } from '../server';

export function checkGuardedVariables(server: LintedServer): void {
  if (!server.entry || server.entry.type === 'stdio') return;
  for (const value of server.values) {
    for (const variable of value.variables) {
      if (server.lookUp(variable)?.origin !== 'guarded') continue;
      server.report({
        code: 'variable.guarded',
        severity: 'warning',
        message: `${variable.name} is never sent to a remote server, so it reads as empty. If this server should have it, use a variable of another name.`,
        at: server.spanIn(value, variable.index, variable.text.length),
      });
    }
  }
}
