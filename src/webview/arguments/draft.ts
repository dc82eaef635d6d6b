import type { FormSchema } from '../form/schema';
import { syntaxProblems } from '../form/unparsed';
import { startingValue, valueToSend } from '../form/values';
import { isObject, type JsonObject } from '../json';
import { parseJson } from './parse';
import type { Problem } from './problems';

/** The arguments as they are being typed. */
export type Draft = { view: 'Form'; value: JsonObject } | { view: 'JSON'; text: string };

export type Reading = { values: JsonObject } | { problems: Problem[] };

export function startingDraft(schema: FormSchema | undefined, given: object | undefined): Draft {
  const value = given ?? (schema && startingValue(schema));
  return draftOf(schema ? 'Form' : 'JSON', isObject(value) ? value : {});
}

export function draftOf(view: Draft['view'], value: JsonObject): Draft {
  return view === 'Form' ? { view, value } : { view, text: JSON.stringify(value, null, 2) };
}

/** The arguments that a draft stands for, or why it stands for none. They may still break the schema. */
export function read(draft: Draft, schema: FormSchema | undefined): Reading {
  if (draft.view === 'Form') {
    const problems = syntaxProblems(draft.value);
    if (problems.length > 0) return { problems };
    // The round trip takes out what JSON cannot carry, such as the undefined of a cleared field.
    return readText(JSON.stringify(valueToSend(schema ?? {}, draft.value)));
  }
  return readText(draft.text);
}

function readText(text: string): Reading {
  const parsed = parseJson(text.trim() === '' ? '{}' : text);
  if ('error' in parsed) return { problems: [{ path: [], message: parsed.error }] };
  if (isObject(parsed.value)) return { values: parsed.value };
  return {
    problems: [{ path: [], message: 'The arguments must be a JSON object, such as { "name": "value" }.' }],
  };
}
