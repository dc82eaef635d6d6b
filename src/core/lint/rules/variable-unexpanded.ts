import { homeVariable } from '../../config/entries/portable-variables';
import { programOf } from '../../config/entries/command-line';
import { rewrite, type LintedServer, type Value } from '../server';

const suspect = /[$%~]/;
const shellForm =
  /(?<=^|[\s=:/\\])(?:\$([A-Z_][A-Z0-9_]+)(?=$|[\s/\\:@&])|%([A-Za-z_]\w{3,})%)|(?<=^|=)~(?=$|[\\/])|\$\{[^{}]*\}/g;
const shells = /^(?:(?:ba|z|da|fi)?sh|cmd|pwsh|powershell|wsl|ssh)$/;

export function checkUnexpanded(server: LintedServer): void {
  for (const value of server.values) {
    if (!suspect.test(value.text) || value.variables[0]?.text === value.text || reachesShell(server, value))
      continue;
    for (const { 0: written, 1: posixName, 2: windowsName, index } of value.text.matchAll(shellForm)) {
      if (value.variables.some((known) => known.index <= index && index < known.index + known.text.length))
        continue;
      const name = posixName ?? windowsName;
      const meant = written === '~' ? homeVariable : name && `\${${name}}`;
      // Many servers expand a "~" in their own arguments and variables.
      const mayWork = written === '~' && (value.field === 'args' || value.field === 'env');
      const at = server.spanIn(value, index, written.length);
      value.explained = true;
      server.report({
        code: 'variable.unexpanded',
        severity: mayWork ? 'information' : 'warning',
        message:
          written === '~'
            ? `"~" is passed on as it is, since no shell is involved. Write "${homeVariable}".`
            : `${posixName ? 'Only Copilot expands this form of variable. Patchbay and Claude Code pass it on' : 'This form of variable is passed on'} as it is. Write "\${NAME}" or "\${NAME:-default}".`,
        at,
        fixes: () => (meant ? [rewrite(at, meant)] : []),
      });
    }
  }
}

/** A shell expands these forms itself, and splitting a command line turns `$NAME` into `${NAME}`. */
function reachesShell({ entry, values }: LintedServer, value: Value): boolean {
  if (entry?.type !== 'stdio') return false;
  if (value.field === 'command') return entry.command !== value.text;
  return (
    value.field === 'args' &&
    values.some(({ field, text }) => field !== 'env' && shells.test(programOf(text)))
  );
}
