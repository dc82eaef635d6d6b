import { numberFault } from '../../core/for-webview';
import { parseJson } from '../arguments/parse';
import type { Problem } from '../arguments/problems';
import { type Field, Unreadable } from './field';

const decimal = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;

/** Whether nothing has been typed, chosen or added in the field. */
export function isEmpty(field: Field): boolean {
  switch (field.kind) {
    case 'text':
      return field.text === '';
    case 'number':
    case 'json':
      return field.text.trim() === '';
    case 'choice':
      return field.chosen === undefined;
    case 'checkbox':
      return false;
    case 'object':
      return Object.keys(field.others).length === 0 && field.members.every(({ field }) => isUnset(field));
    case 'list':
      return field.rows.length === 0;
    case 'union':
      return isUnset(field.inner);
    case 'postponed':
      return true;
  }
}

function isUnset(field: Field): boolean {
  return field.blank === undefined && isEmpty(field);
}

/**
 * What an empty field sends. An optional one is left out, and a required one takes the only value that it
 * can mean, if there is one. `{}` for an object means that each member is then read by the same rule.
 */
export function emptyValue({ kind, schema, blank }: Field, isNeeded: boolean): unknown {
  if (blank !== undefined || !isNeeded) return blank;
  // Rows that are not on the screen must not come back as a default.
  if (schema.preset !== undefined && kind !== 'list' && kind !== 'object') return schema.preset;
  if (schema.nullable) return null;
  if (schema.choices?.length === 1) return schema.choices[0]?.value;
  return kind === 'list' ? [] : kind === 'object' ? {} : undefined;
}

/** Whether an object is among the arguments, so that its required members are needed. */
export function isSentAsObject(field: Field, isNeeded: boolean): boolean {
  return !isEmpty(field) || (emptyValue(field, isNeeded) ?? undefined) !== undefined;
}

/** The value that a form stands for. Where it has problems, the value holds `Unreadable` parts. */
export function readForm(form: Field): { value: unknown; problems: Problem[] } {
  const problems: Problem[] = [];
  const read = (field: Field, isNeeded: boolean, path: string[]): unknown => {
    const unreadable = (text: string, message: string): Unreadable => {
      problems.push({ path, message });
      return new Unreadable(text);
    };
    if (field.kind === 'union') return read(field.inner, isNeeded, path);
    if (field.kind === 'object' && isSentAsObject(field, isNeeded)) {
      const members = field.members
        .map(({ name, required, field }): [string, unknown] => [name, read(field, required, [...path, name])])
        .filter(([, value]) => value !== undefined);
      return { ...Object.fromEntries(members), ...field.others };
    }
    if (isEmpty(field)) return emptyValue(field, isNeeded);
    switch (field.kind) {
      case 'text':
        return field.text;
      case 'number': {
        const noNumber = field.schema.type === 'integer' ? 'Must be an integer.' : 'Must be a number.';
        const fault = decimal.test(field.text.trim()) ? numberFault(field.text) : noNumber;
        return fault === undefined ? Number(field.text) : unreadable(field.text, fault);
      }
      case 'json': {
        const parsed = parseJson(field.text);
        if ('value' in parsed) return parsed.value;
        const isPlainText = !parsed.isJson && !field.schema.holds && !/^\s*[[{"]/.test(field.text);
        return isPlainText ? field.text : unreadable(field.text, parsed.error);
      }
      case 'choice':
        return field.chosen;
      case 'checkbox':
        return field.checked;
      case 'list':
        return field.rows.map((row, index) => {
          const place = [...path, String(index)];
          const item = read(row.field, true, place);
          if (item === undefined) problems.push({ path: place, message: 'A value is required.' });
          return item;
        });
      default:
        return undefined;
    }
  };
  return { value: read(form, true, []), problems };
}
