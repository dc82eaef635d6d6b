import { isObject, stringsOf, type JsonObject } from '../json';

/** The only settings of the editor that hold outside it. None of them can start a server. */
export type RuleSettings = {
  allowedTools: string[];
  askTools: string[];
  disallowedTools: string[];
  exposedTools: Record<string, string[]>;
  /** These two are by server, and as they were typed. They are left out while they are empty. */
  sandbox?: JsonObject;
  roots?: JsonObject;
};

export function confinementSettingsIn(values: JsonObject): Pick<RuleSettings, 'sandbox' | 'roots'> {
  const { sandbox, roots } = values;
  const isFilled = (value: unknown): value is JsonObject => isObject(value) && Object.keys(value).length > 0;
  return { ...(isFilled(sandbox) && { sandbox }), ...(isFilled(roots) && { roots }) };
}

/** Takes them from settings as the user typed them, which can be of any type. */
export function ruleSettingsIn(values: JsonObject = {}): RuleSettings {
  const exposed = Object.entries(isObject(values.exposedTools) ? values.exposedTools : {});
  return {
    allowedTools: stringsOf(values.allowedTools),
    askTools: stringsOf(values.askTools),
    disallowedTools: stringsOf(values.disallowedTools),
    exposedTools: Object.fromEntries(exposed.map(([server, globs]) => [server, stringsOf(globs)])),
    ...confinementSettingsIn(values),
  };
}

export function hasRules(rules: RuleSettings): boolean {
  return Object.values(rules).some((items) => Object.keys(items).length > 0);
}
