import { isObject, stringsOf, type JsonObject } from '../json';

/** The only settings of the editor that hold outside it. None of them can start a server. */
export type RuleSettings = {
  allowedTools: string[];
  askTools: string[];
  disallowedTools: string[];
  exposedTools: Record<string, string[]>;
};

/** Takes them from settings as the user typed them, which can be of any type. */
export function ruleSettingsIn(values: JsonObject = {}): RuleSettings {
  const exposed = Object.entries(isObject(values.exposedTools) ? values.exposedTools : {});
  return {
    allowedTools: stringsOf(values.allowedTools),
    askTools: stringsOf(values.askTools),
    disallowedTools: stringsOf(values.disallowedTools),
    exposedTools: Object.fromEntries(exposed.map(([server, globs]) => [server, stringsOf(globs)])),
  };
}

export function hasRules({ exposedTools, ...lists }: RuleSettings): boolean {
  return [Object.keys(exposedTools), ...Object.values(lists)].some((items) => items.length > 0);
}
