import { mapTexts, textsOf, type Entry } from '../config/entries/entry';
import { inputVariableName } from '../config/entries/portable-variables';
import { findVariables, replaceVariables } from '../config/entries/variables';
import { isArray, isObject, type JsonObject } from '../json';
import { quoted } from '../lint/problem';

/** A value that the other client prompts for, written as `${input:id}`. Importing turns it into a variable. */
export interface DraftInput {
  id: string;
  variable: string;
  /** The id under which `inputs` declares it, which may be spelt differently. */
  declaredAs?: string;
  description?: string;
  /** The default may itself contain variables. */
  default?: string;
  isPassword: boolean;
  /** The values to choose from. Empty where any text will do. */
  options: string[];
}

function textIn(value: unknown): string | undefined {
  if (typeof value === 'number' || typeof value === 'boolean') return String(value);
  return typeof value === 'string' && value !== '' ? value : undefined;
}

function optionsOf({ options }: JsonObject): string[] {
  return (isArray(options) ? options : []).flatMap(
    (option) => textIn(isObject(option) ? option.value : option) ?? [],
  );
}

/** The declaration with this id, or else the only one whose id differs just in case and punctuation. */
function declarationOf(id: string, declarations: readonly JsonObject[]): JsonObject | undefined {
  const lettersOf = (text: unknown): string =>
    String(text)
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]/gu, '');
  const [similar, another] = declarations.filter((candidate) => lettersOf(candidate.id) === lettersOf(id));
  return declarations.find((candidate) => candidate.id === id) ?? (another ? undefined : similar);
}

/** The inputs that an entry uses. `declared` is the `inputs` list of VS Code's `mcp.json`. */
export function inputsOf(entry: Entry, server: string, declared: unknown): DraftInput[] {
  const declarations = isArray(declared) ? declared.filter(isObject) : [];
  const inputs = new Map<string, DraftInput>();
  const taken = new Set<string>();
  for (const { form, name: id, fallback } of textsOf(entry).flatMap(({ text }) => findVariables(text))) {
    if (form !== 'input' || inputs.has(id)) continue;
    const declaration = declarationOf(id, declarations) ?? {};
    const usual = inputVariableName(server, id);
    let variable = usual;
    for (let count = 2; taken.has(variable); count++) variable = `${usual}_${count}`;
    taken.add(variable);
    inputs.set(id, {
      id,
      variable,
      declaredAs: textIn(declaration.id),
      description: textIn(declaration.description),
      default: fallback ?? textIn(declaration.default),
      isPassword: declaration.password === true,
      options: optionsOf(declaration),
    });
  }
  return [...inputs.values()];
}

/**
 * The default to write into the entry. There is none for a password, or for text with braces, which `${X:-…}`
 * cannot hold.
 */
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

/**
 * A comment for the entry, with what the variable alone does not show: the input's description, choices and
 * default.
 */
export function remarkOn(input: DraftInput): string | undefined {
  const { variable, description, options, isPassword } = input;
  const isDefaultOmitted = input.default !== undefined && !isPassword && writtenDefault(input) === undefined;
  const facts = [
    description,
    options.length > 0 && `one of ${options.join(', ')}`,
    isDefaultOmitted && `usually ${input.default ?? ''}`,
  ].filter((fact) => typeof fact === 'string');
  return facts.length > 0 ? `${variable}: ${facts.join('; ')}` : undefined;
}

/**
 * Tells the user which variable replaced an input. `hasDeclarations` is false if the entry came without an
 * `inputs` list.
 */
export function noteOn({ id, variable, declaredAs }: DraftInput, hasDeclarations: boolean): string {
  const note = `The input ${quoted(id)} is now the variable ${variable}.`;
  if (declaredAs === id || !hasDeclarations) return note;
  return declaredAs === undefined
    ? `${note} "inputs" does not declare it, so it has no description or default from there.`
    : `${note} "inputs" spells it ${quoted(declaredAs)}, and that declaration was used.`;
}
