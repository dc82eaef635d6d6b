import { pathTo, serverMapPath, setValue } from '../config/entries/edits';
import { parseConfig } from '../config/entries/parse';
import type { SourceForm } from '../config/entries/server-map';
import { applyTextEdits } from '../config/jsonc/text';

/**
 * The text with the lists of the file's `sandbox` written into the named entries that use it, so that those can
 * leave the file. Throws for such an entry that does not load, whose lists cannot be known.
 */
export function withOwnSandboxes(text: string, source: SourceForm, names: readonly string[]): string {
  const { sandbox: ofFile, entries } = parseConfig(text, source);
  if (!ofFile) return text;
  const mapPath = serverMapPath(text, source);
  const put = (current: string, path: string[], value: unknown): string =>
    applyTextEdits(current, setValue(current, path, value));
  return entries
    .filter(({ name, sandbox }) => names.includes(name) && sandbox?.isOn)
    .reduce((current, { name, content, fields, fault }) => {
      if (content?.type !== 'stdio')
        throw new Error(
          `${name} uses the file's "sandbox", which can go with it only once it loads. ${fault}`,
        );
      if (ofFile.items.length === 0) return current;
      const written = fields.get('sandbox');
      const path = written ? pathTo(text, written) : [...mapPath, name, 'sandbox'];
      const filled = put(current, path, content.sandbox);
      // The old value may have been what turned the sandbox on.
      return fields.has('sandboxEnabled') ? filled : put(filled, [...mapPath, name, 'sandboxEnabled'], true);
    }, text);
}
