import { fingerprint, isObject, stringsOf, valueAt, type JsonObject } from '../../json';
import { log } from '../../log';
import { uptime } from '../../scheduling';
import { permissionModes, type SettingsLevel } from '../settings';
import { parseSettingsFile } from './claude-files';
import { joinSandboxSpellings } from './sandbox-spellings';
import { rewriteMilliseconds, type TrackedFile } from './tracked-file';

/** How long after a file's change the editor may still hand over what it read in the middle of that change. */
const editorLagMilliseconds = 30_000;

const prefix = 'patchbay.';
const mapsByServer = ['exposedTools', 'sandbox', 'roots'];
/** A key of ours in a text that does not parse. It may lack its quotes, or be cut off. */
const ourKey = /(?<![\w./@-])patchbay(?:\.|["']?\s*(?::|$))/;

/**
 * The editor takes `"patchbay.askTools"`, `"patchbay": { "askTools": … }` and `"patchbay.exposedTools.db"`.
 * Where a list has two spellings, the ask and deny rules of both hold.
 */
function ourSettingsIn(settings: JsonObject): JsonObject {
  const dotted = Object.entries(settings).flatMap(([key, value]) =>
    key.startsWith(prefix) ? [[key.slice(prefix.length), value] as const] : [],
  );
  const byServer = mapsByServer.flatMap((setting) => {
    const values = dotted.flatMap(([name, value]) =>
      name.startsWith(`${setting}.`) ? [[name.slice(setting.length + 1), value] as const] : [],
    );
    return values.length > 0 ? [[setting, Object.fromEntries(values)] as const] : [];
  });
  const spelledOut = Object.fromEntries(byServer);
  const nested = isObject(settings.patchbay) ? settings.patchbay : {};
  refuseTwoLists([nested.exposedTools, settings[`${prefix}exposedTools`], spelledOut.exposedTools]);
  const ours = withRestrictions({ ...nested, ...Object.fromEntries(dotted) }, nested);
  const sandbox = joinSandboxSpellings([settings[`${prefix}sandbox`], nested.sandbox], spelledOut.sandbox);
  return { ...withRestrictions(ours, spelledOut), ...(Object.keys(sandbox).length > 0 && { sandbox }) };
}

/** Throws where two spellings of `exposedTools` differ on one server, since either could be the one that is meant. */
function refuseTwoLists(spellings: unknown[]): void {
  const lists = new Map<string, string>();
  for (const [server, globs] of spellings.filter(isObject).flatMap((each) => Object.entries(each))) {
    if ((lists.get(server) ?? fingerprint(globs)) !== fingerprint(globs))
      throw new Error(`patchbay.exposedTools has two lists for "${server}". Keep one of them.`);
    lists.set(server, fingerprint(globs));
  }
}

/** A reader of our settings in one of the editor's files, by name without `patchbay.`. */
export function editorSettingsReader(
  pointer: readonly string[],
): (content: Buffer) => JsonObject | undefined {
  let hadOurs = false;
  return (content) => {
    try {
      const data = parseSettingsFile(content);
      if (data === undefined) return undefined;
      const settings = valueAt(data, pointer);
      const ours = ourSettingsIn(isObject(settings) ? settings : {});
      hadOurs = Object.keys(ours).length > 0;
      return ours;
    } catch (error) {
      // A mistake among other extensions' settings is none of our business.
      // Without its zero bytes, a file in UTF-16 shows its keys too.
      if (hadOurs || ourKey.test(content.toString().replaceAll('\0', ''))) throw error;
      log.debug('A settings file that has no setting of ours does not parse', error);
      return undefined;
    }
  };
}

/** `values`, made as strict as `other` is. */
export function withRestrictions(values: JsonObject, other: JsonObject): JsonObject {
  const result = { ...values };
  for (const name of ['askTools', 'disallowedTools']) {
    const rules = new Set(stringsOf(values[name]));
    const missing = stringsOf(other[name]).filter((rule) => !rules.has(rule));
    if (missing.length > 0) result[name] = [...rules, ...missing];
  }
  for (const name of mapsByServer) {
    const [kept, given] = [other[name], values[name]];
    if (!isObject(kept)) continue;
    // A file that is cut off leaves the last server's value empty.
    const whole = Object.entries(isObject(given) ? given : {}).filter(
      ([server, value]) => !(server in kept && isObject(value) && Object.keys(value).length === 0),
    );
    result[name] = { ...kept, ...Object.fromEntries(whole) };
  }
  const strictness = ({ permissionMode }: JsonObject): number =>
    Math.max(
      0,
      permissionModes.findIndex((mode) => mode === permissionMode),
    );
  if (strictness(other) > strictness(values)) result.permissionMode = other.permissionMode;
  for (const name of ['strictConfig', 'confirmChangedTools']) if (other[name] === true) result[name] = true;
  return result;
}

/**
 * One level of the editor's settings. The editor reads an empty file as "no settings", and takes what it can
 * from a truncated one. So around a change of the file, its last good restrictions hold beside the editor's.
 */
export class GuardedLevel {
  /** When the result of `guard` will differ though nothing else changes, on the clock of `uptime()`. */
  expiresAt = Infinity;
  private handed: JsonObject = {};
  private guarded: JsonObject = {};
  /** What the editor handed over earlier, for a level whose file is out of our sight. */
  private fading: { values: JsonObject; until: number }[] = [];

  guard(level: SettingsLevel, file: TrackedFile<{ data?: JsonObject }> | undefined): SettingsLevel {
    const now = uptime();
    const lagsUntil =
      file?.fault === undefined ? (file?.changedAt ?? -Infinity) + editorLagMilliseconds : Infinity;
    const written = now < lagsUntil ? file?.value?.data : undefined;
    this.fading = this.fading.filter(({ until }) => now < until);
    if (!written && level.mayBeElsewhere && fingerprint(this.handed) !== fingerprint(level.values))
      this.fading.push({ values: this.handed, until: now + rewriteMilliseconds });
    this.handed = level.values;

    const earlier = written ? [{ values: written, until: lagsUntil }] : this.fading;
    let { values } = level;
    this.expiresAt = Infinity;
    for (const { values: other, until } of earlier) {
      const stricter = withRestrictions(values, other);
      // Losing an entry would stop its server, or uncover another of the same name that it disables.
      for (const name of ['servers', 'configFiles']) {
        if (other[name] !== undefined && fingerprint(other[name]) === fingerprint(this.guarded[name]))
          stricter[name] = other[name];
      }
      if (fingerprint(stricter) !== fingerprint(level.values))
        this.expiresAt = Math.min(this.expiresAt, until);
      values = stricter;
    }
    this.guarded = values;
    return { ...level, values };
  }
}
