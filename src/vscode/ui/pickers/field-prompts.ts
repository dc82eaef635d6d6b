import * as vscode from 'vscode';
import {
  defaultsOf,
  faultOf,
  labelOfValue,
  readField,
  titleOfValue,
  type Field,
  type JsonObject,
} from '../../../core';
import { answered, tokenOf } from '../cancellation';
import { plain } from '../plain-text';
import { askText } from './ask-text';
import { pickFrom } from './pick-from';
import { showPick } from './show-pick';

/** A box's prompt takes 300 characters, and a field's description needs some of them. */
const maxMessageLength = 200;

interface Context {
  title: string;
  /** The question that the fields answer. It stays in sight at each step. */
  message?: string;
  /** Whether formats such as `email` are checked. For a tool they are advice, and its server has the last word. */
  checksFormats: boolean;
  signal?: AbortSignal;
}

/** Starts from `current`. Resolves with undefined for an optional field that is left out. */
async function askField(field: Field, current: unknown, context: Context): Promise<unknown> {
  const { checksFormats, signal } = context;
  const token = signal && tokenOf(signal);
  const title = plain(`${context.title}: ${field.title}`);
  const hint = plain(field.description ?? (field.kind === 'number' ? 'A number.' : ''));
  const prompt = context.message;
  const items = field.options.map(({ label, value }) => ({
    label: plain(label),
    value,
    description: [field.schema.default].flat().includes(value) ? 'default' : undefined,
    picked: [current].flat().includes(value),
  }));
  if (field.kind === 'choices') {
    const valueOf = (picks: readonly { value: unknown }[]): unknown =>
      picks.length === 0 && !field.required ? undefined : picks.map(({ value }) => value);
    const check = (picks: readonly { value: unknown }[]): string | undefined =>
      faultOf(field, valueOf(picks));
    return valueOf(await pickFrom(items, { title, hint, prompt, many: true, check, token }));
  }
  if (field.kind === 'choice') {
    const none = { label: '$(dash) Leave out', value: undefined, picked: current === undefined };
    const choices = field.required ? items : [...items, none];
    const [picked] = await pickFrom(choices, { title, hint, prompt, token });
    return picked?.value;
  }
  const read = (text: string): { value: unknown; fault?: string } =>
    text === '' && !field.required ? { value: undefined } : readField(field, text, { checksFormats });
  const value = current === undefined ? '' : labelOfValue(current);
  const check = (text: string): string | undefined => read(text).fault;
  const both = [prompt, hint].filter(Boolean).join(' · ');
  return read(await answered(askText({ title, prompt: both, value, check }, signal))).value;
}

interface Summary<Action> {
  actions: readonly Action[];
  heading: string;
  /** What to say of a field that has no value. */
  unset(field: Field): string;
  /** What to start from when such a field is picked. */
  suggest(field: Field): unknown;
}

/** Lists every answer, and lets the user change any until they pick an action. */
async function review<Action extends string>(
  fields: readonly Field[],
  values: Map<string, unknown>,
  summary: Summary<Action>,
  context: Context,
): Promise<Action> {
  for (;;) {
    if (context.signal?.aborted) throw new vscode.CancellationError();
    const items: (vscode.QuickPickItem & { field?: Field; action?: Action })[] = [
      ...summary.actions.map((action) => ({ label: action, action })),
      { label: summary.heading, kind: vscode.QuickPickItemKind.Separator },
      ...fields.map((field) => {
        const value = values.get(field.name);
        const description = plain(value === undefined ? summary.unset(field) : titleOfValue(field, value));
        return { label: plain(field.title), description, detail: plain(field.description ?? ''), field };
      }),
    ];
    const options = {
      title: plain(context.title),
      placeHolder: `Go on, or pick one of the ${summary.heading} to change it`,
      prompt: context.message,
    };
    const { field, action } = await answered(
      showPick(items, options, context.signal && tokenOf(context.signal)),
    );
    if (action !== undefined) return action;
    if (field)
      values.set(
        field.name,
        await askField(field, values.get(field.name) ?? summary.suggest(field), context),
      );
  }
}

function objectOf(values: Map<string, unknown>): JsonObject {
  return Object.fromEntries([...values].filter(([, value]) => value !== undefined));
}

export interface FieldsQuestion<Action extends string> {
  title: string;
  fields: readonly Field[];
  /** Offered as the answers. */
  earlier?: JsonObject;
  /** The ways to finish, with codicons. The first is taken unasked when no field is optional. */
  actions: readonly [Action, ...Action[]];
}

/** Asks for a tool's required arguments in turn, then offers the optional ones in a list. */
export async function askFields<Action extends string>(
  question: FieldsQuestion<Action>,
): Promise<{ action: Action; values: JsonObject }> {
  const { title, fields, earlier, actions } = question;
  const context = { title, checksFormats: false };
  const defaults = defaultsOf(fields);
  const suggested = new Map([...defaults, ...Object.entries(earlier ?? {})]);
  const suggest = ({ name }: Field): unknown => suggested.get(name) ?? undefined;
  const values = new Map<string, unknown>();
  for (const field of fields)
    if (field.required) values.set(field.name, await askField(field, suggest(field), context));
  const unset = (field: Field): string =>
    defaults.has(field.name) ? `default: ${titleOfValue(field, defaults.get(field.name))}` : 'optional';
  const action = fields.every(({ required }) => required)
    ? actions[0]
    : await review(fields, values, { actions, heading: 'arguments', unset, suggest }, context);
  return { action, values: objectOf(values) };
}

/** Fills in a server's form, starting from its defaults. The answers are always shown before they are sent. */
export async function askForm(
  title: string,
  message: string,
  fields: readonly Field[],
  signal: AbortSignal,
): Promise<JsonObject> {
  const context = { title, message: plain(message, maxMessageLength), checksFormats: true, signal };
  const defaults = defaultsOf(fields);
  const values = new Map(defaults);
  for (const field of fields) {
    const value = values.get(field.name);
    if (field.required || faultOf(field, value, context) !== undefined)
      values.set(field.name, await askField(field, value, context));
  }
  const summary = {
    actions: ['$(send) Send'],
    heading: 'answers',
    unset: () => 'left out',
    suggest: () => undefined,
  };
  await review(fields, values, summary, context);
  return objectOf(values);
}
