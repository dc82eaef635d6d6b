import { asWritten, mapTexts, oauthOf, type Entry } from '../config/entries/entry';
import { portableForm } from '../config/entries/portable-variables';
import { transportFor } from '../config/entries/read-type';
import { replaceVariables } from '../config/entries/variables';
import { isArray, isObject, type JsonObject } from '../json';
import { inputsOf, withInputsAsVariables } from './inputs';

const isEmpty = (value: unknown): boolean =>
  (isArray(value) || isObject(value)) && Object.keys(value).length === 0;

/** The entry with a definite type, and with variables that Claude Code expands too. */
export function portableEntry(entry: Entry, server: string): Entry {
  const written = asWritten(entry);
  const portable = mapTexts(withInputsAsVariables(written, inputsOf(entry, server, [])), (text) =>
    replaceVariables(text, (variable) =>
      variable.form === 'plain' ? undefined : portableForm(variable, server),
    ),
  );
  if (portable.type === 'stdio') return portable;
  const { flatOauth, ...remote } = portable;
  return {
    ...remote,
    type: remote.type === 'auto' ? transportFor(remote.url) : remote.type,
    ...(flatOauth && { oauth: oauthOf(portable) }),
  };
}

/** The portable entry as it is written into a file. An empty `tools` stays, since it means that there are none. */
export function portableValue(entry: Entry, server: string): JsonObject {
  return Object.fromEntries(
    Object.entries(portableEntry(entry, server)).filter(
      ([field, value]) => field === 'tools' || !isEmpty(value),
    ),
  );
}
