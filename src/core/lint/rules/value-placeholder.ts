import { replaceVariables } from '../../config/entries/variables';
import { isPlaceholder } from '../../secrets/placeholders';
import { rewrite, type LintedServer } from '../server';
import { suggestVariable } from '../variable-name';

export function checkPlaceholders(server: LintedServer): void {
  if (server.entry?.disabled) return;
  for (const value of server.values) {
    const { text, label, field, variables } = value;
    if (!isPlaceholder(text) || !isPlaceholder(replaceVariables(text, () => '_'))) continue;
    value.explained = true;
    server.report({
      code: 'value.placeholder',
      severity: 'warning',
      message:
        'This looks like a placeholder from a guide. Put in the real value, or a variable such as "${NAME}".',
      at: value.node,
      fixes: () => {
        if (label === undefined || variables.length > 0) return [];
        const start = /^(?:Bearer|Basic|Token) +/i.exec(text)?.[0].length ?? 0;
        const name = suggestVariable(server.name, field, label);
        return [rewrite(server.spanIn(value, start, text.length - start), `\${${name}}`)];
      },
    });
  }
}
