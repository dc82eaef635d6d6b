import { type Entry, mapTexts, textsOf } from '../config/entry';
import { inputVariableName } from '../config/portable-variables';
import { findVariables, replaceVariables } from '../config/variables';
import { isArray, isObject, type JsonObject } from '../json';

/** A value that the other client asked its user for, as `${input:id}`, and that becomes a variable here. */
export interface DraftInput {
  id: string;
  variable: string;
  description?: string;
  /** It may hold variables. */
  default?: string;
  isPassword: boolean;
  /** The values to choose from. Empty where any text will do. */
  options: string[];
}

const textIn = (value: unknown): string | undefined =>
  typeof value === 'string' && value !== '' ? value : undefined;

function optionsOf({ options }: JsonObject): string[] {
  return (isArray(options) ? options : []).flatMap(
    (option) => textIn(isObject(option) ? option.value : option) ?? [],
  );
}

/** The inputs that an entry uses. `declared` is the `inputs` list of VS Code's `mcp.json`. */
export function inputsOf(entry: Entry, server: string, declared: unknown): DraftInput[] {
  const declarations = isArray(declared) ? declared.filter(isObject) : [];
  const inputs = new Map<string, DraftInput>();
  const taken = new Set<string>();
  for (const { form, name: id, fallback } of textsOf(entry).flatMap(({ text }) => findVariables(text))) {
    if (form !== 'input' || inputs.has(id)) continue;
    const declaration = declarations.find((candidate) => candidate.id === id) ?? {};
    const usual = inputVariableName(server, id);
    let variable = usual;
    for (let count = 2; taken.has(variable); count++) variable = `${usual}_${count}`;
    taken.add(variable);
    inputs.set(id, {
      id,
      variable,
      description: textIn(declaration.description),
      default: fallback ?? textIn(declaration.default),
      isPassword: declaration.password === true,
      options: optionsOf(declaration),
    });
  }
  return [...inputs.values()];
}

/** The default as it stands in the entry. A password stays out of the file, and `${X:-…}` cannot hold braces. */
export function writtenDefault(input: DraftInput): string | undefined {
  return input.isPassword || /[{}]/.test(input.default ?? '') ? undefined : input.default;
}

export function withInputsAsVariables(entry: Entry, inputs: readonly DraftInput[]): Entry {
  return mapTexts(entry, (text) =>
    replaceVariables(text, ({ form, name }) => {
      const input = form === 'input' ? inputs.find(({ id }) => id === name) : undefined;
      if (!input) return undefined;
      const fallback = writtenDefault(input);
      return `\${${input.variable}${fallback === undefined ? '' : `:-${fallback}`}}`;
    }),
  );
}

/** What a reader of the entry would otherwise not know of an input. */
export function remarkOn(input: DraftInput): string | undefined {
  const { variable, description, options, isPassword } = input;
  const isDefaultUnsaid = input.default !== undefined && !isPassword && writtenDefault(input) === undefined;
  const facts = [
    description,
    options.length > 0 && `one of ${options.join(', ')}`,
    isDefaultUnsaid && `usually ${input.default ?? ''}`,
  ].filter((fact) => typeof fact === 'string');
  return facts.length > 0 ? `${variable}: ${facts.join('; ')}` : undefined;
}
