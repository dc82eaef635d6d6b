import { replaceInString } from '../../config/jsonc/node-edits';
import type { Secret } from '../../secrets/find';
import { findSecrets } from '../find-secrets';
import { editFix, type Fix } from '../problem';
import type { LintedServer, Value } from '../server';
import { suggestVariable } from '../variable-name';

const message =
  'This looks like a secret, and others can read this file. Replace it with a variable, and revoke it if it was ever committed.';

export function checkLiteralSecrets(server: LintedServer): void {
  if (!server.file.context.source.shared) return;
  for (const value of server.values) {
    for (const secret of findSecrets(value)) {
      const at = server.spanIn(value, secret.index, secret.text.length);
      server.report({
        code: 'secret.literal',
        severity: 'warning',
        message,
        at,
        fixes: () => fixesFor(server, value, secret),
      });
    }
  }
  // Stored values do not reach the helper's command, so there is no fix.
  const helper = server.parsed.fields.get('headersHelper')?.value;
  if (helper?.type === 'string' && findSecrets({ text: helper.value }).length > 0)
    server.report({ code: 'secret.literal', severity: 'warning', message, at: helper });
}

function fixesFor(server: LintedServer, value: Value, secret: Secret): Fix[] {
  // If the secret is a variable's default, remove it together with the ":-".
  const holder = value.variables.findLast(
    ({ index, text }) => index < secret.index && secret.index < index + text.length,
  );
  const variable =
    holder?.name ?? freeName(server, suggestVariable(server.name, value.field, secret.label), secret.text);
  const { index, text } = holder ?? secret;
  const reference = holder ? `${holder.text.slice(0, holder.text.indexOf(':-'))}}` : `\${${variable}}`;
  const edits = [replaceInString(server.spanIn(value, index, text.length), reference)];
  if (!server.file.context.loaded || !server.entry)
    return [editFix(`Replace with ${reference}, and drop the secret`, edits)];
  const title = `Move to secret storage as ${reference}`;
  return [
    {
      kind: 'store-secret',
      title,
      server: server.name,
      variable,
      value: holder?.fallback ?? secret.text,
      edits,
    },
  ];
}

/** A variable name that this server does not already use for another value. */
function freeName(server: LintedServer, wanted: string, secret: string): string {
  const used = new Set(server.values.flatMap(({ variables }) => variables.map(({ name }) => name)));
  const isTaken = (name: string): boolean =>
    used.has(name) ||
    server.isStored(name) ||
    (server.lookUp({ form: 'plain', name, text: '', index: 0 })?.value ?? secret) !== secret;
  let name = wanted;
  for (let count = 2; isTaken(name); count++) name = `${wanted}_${count}`;
  return name;
}
