import * as vscode from 'vscode';
import type { JsonObject } from '../core/json';
import { labelOfValue, readField, type Field } from '../core/schema/fields';
import { answered } from './cancellation';
import { plain } from './plain';

export interface FieldsQuestion<Action extends string> {
  title: string;
  fields: readonly Field[];
  /** Offered as the answers. */
  earlier?: JsonObject;
  /** The ways to finish, with codicons. The first is taken unasked when no field is optional. */
  actions: readonly [Action, ...Action[]];
  token?: vscode.CancellationToken;
}

/** Resolves with undefined for an optional field that is left empty. */
async function askField(
  field: Field,
  title: string,
  given: unknown,
  token?: vscode.CancellationToken,
): Promise<unknown> {
  const current = given ?? field.schema.default ?? undefined;
  const options = { title: plain(`${title}: ${field.title}`), ignoreFocusOut: true };
  const hint = plain(field.description ?? (field.kind === 'number' ? 'A number.' : ''));
  const items = field.options.map(({ label, value }) => ({
    label: plain(label),
    value,
    description: value === current ? (given === undefined ? 'default' : 'last used') : undefined,
    picked: Array.isArray(current) && current.includes(value),
  }));
  if (field.kind === 'choices') {
    const picks = vscode.window.showQuickPick(
      items,
      { ...options, placeHolder: hint, canPickMany: true },
      token,
    );
    return (await answered(picks)).map(({ value }) => value);
  }
  if (field.kind === 'choice') {
    const none = field.required ? [] : [{ label: '$(dash) Leave out', value: undefined }];
    return (
      await answered(
        vscode.window.showQuickPick([...items, ...none], { ...options, placeHolder: hint }, token),
      )
    ).value;
  }
  const isLeftOut = (text: string): boolean => text === '' && !field.required;
  const validateInput = (text: string): string | undefined => {
    const fault = isLeftOut(text) ? undefined : readField(field, text).fault;
    return fault && plain(fault);
  };
  const value = current === undefined ? '' : labelOfValue(current);
  const text = await answered(
    vscode.window.showInputBox({ ...options, prompt: hint, value, validateInput }, token),
  );
  return isLeftOut(text) ? undefined : readField(field, text).value;
}

/** Asks for each required field in turn, then offers the optional ones in a list. */
export async function askFields<Action extends string>(
  question: FieldsQuestion<Action>,
): Promise<{ action: Action; values: JsonObject }> {
  const { title, fields, earlier = {}, actions, token } = question;
  const values = new Map<string, unknown>();
  const ask = async (field: Field): Promise<void> => {
    const value = await askField(field, title, values.get(field.name) ?? earlier[field.name], token);
    if (value === undefined) values.delete(field.name);
    else values.set(field.name, value);
  };
  for (const field of fields) if (field.required) await ask(field);
  if (fields.every(({ required }) => required))
    return { action: actions[0], values: Object.fromEntries(values) };

  for (;;) {
    const items: (vscode.QuickPickItem & { field?: Field; action?: Action })[] = [
      ...actions.map((action) => ({ label: action, action })),
      { label: 'arguments', kind: vscode.QuickPickItemKind.Separator },
      ...fields.map((field) => {
        const fallback = field.schema.default ?? undefined;
        const unset = fallback === undefined ? 'optional' : `default: ${labelOfValue(fallback)}`;
        const description = plain(values.has(field.name) ? labelOfValue(values.get(field.name)) : unset);
        return { label: plain(field.title), description, detail: plain(field.description ?? ''), field };
      }),
    ];
    const options = {
      title: plain(title),
      placeHolder: 'Go on, or pick an argument to set',
      ignoreFocusOut: true,
    };
    const { field, action } = await answered(vscode.window.showQuickPick(items, options, token));
    if (action !== undefined) return { action, values: Object.fromEntries(values) };
    if (field) await ask(field);
  }
}
