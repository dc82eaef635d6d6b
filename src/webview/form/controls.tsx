import { type ReactNode, useContext } from 'react';
import { sameJson } from '../json';
import type { FieldOf } from './field';
import { ControlAttributes } from './frame';
import { textOf } from './schema';
import type { FieldProps } from './props';
import { emptyValue } from './read';

const longText =
  /(^|[_-])(body|code|contents?|description|diff|html|markdown|message|patch|prompt|script|sql|text|thought|xml|yaml)$/;
const shortCode = /(country|currency|language|lang|postal|zip|status|stock|city|station|area)[_-]code$/;
const examples = { object: '{ "key": "value" }', array: '[ ]' };

export function TextControl(props: FieldProps<FieldOf<'text' | 'number' | 'json'>>): ReactNode {
  const { field, path, onChange } = props;
  const { kind, schema, text } = field;
  const control = {
    ...useContext(ControlAttributes),
    value: text,
    spellCheck: false,
    placeholder: placeholderOf(props) ?? (schema.holds && examples[schema.holds]),
    onChange: ({ target }: { target: { value: string } }): void =>
      onChange({ ...field, text: target.value, blank: undefined }),
  };
  if (kind === 'number') return <input {...control} className="number" autoComplete="off" />;
  if (kind === 'json')
    return (
      <textarea {...control} className={schema.holds ? 'code lines' : 'code'} rows={schema.holds ? 4 : 1} />
    );
  if (schema.notation === 'password') return <input {...control} type="password" autoComplete="off" />;

  const words = String(path.at(-1))
    .replace(/(?<=[a-z])(?=[A-Z])/g, '_')
    .toLowerCase();
  const multiline = (longText.test(words) && !shortCode.test(words)) || text.includes('\n');
  // Even one line is a text area, because an input would drop the line breaks of pasted text.
  return (
    <textarea
      {...control}
      className={multiline ? 'lines' : undefined}
      rows={multiline ? 4 : 1}
      onKeyDown={(event) => {
        if (event.key === 'Enter' && !multiline && !event.shiftKey && !event.nativeEvent.isComposing) {
          event.preventDefault();
        }
      }}
    />
  );
}

export function ChoiceControl(props: FieldProps<FieldOf<'choice'>>): ReactNode {
  const { field, onChange } = props;
  const choices = field.schema.choices ?? [];
  // Null is a choice only while it is chosen, since "not set" is nearly always what is meant.
  const options = field.chosen === null ? [...choices, { label: 'null', value: null }] : choices;
  return (
    <select
      {...useContext(ControlAttributes)}
      value={options.findIndex(({ value }) => sameJson(value, field.chosen))}
      onChange={({ target }) => onChange({ ...field, chosen: options[Number(target.value)]?.value })}
    >
      <option value={-1}>{placeholderOf(props) ?? 'Not set'}</option>
      {options.map(({ label }, index) => (
        <option key={index} value={index}>
          {label}
        </option>
      ))}
    </select>
  );
}

export function Checkbox({ field, onChange }: FieldProps<FieldOf<'checkbox'>>): ReactNode {
  return (
    <input
      {...useContext(ControlAttributes)}
      type="checkbox"
      checked={field.checked}
      onChange={({ target }) => onChange({ ...field, checked: target.checked })}
    />
  );
}

/** The placeholder text: what an empty control will send, or its default. */
function placeholderOf({ field, isNeeded }: FieldProps): string | undefined {
  const sent = emptyValue(field, isNeeded);
  if (sent !== undefined) return `Sent as ${JSON.stringify(sent)}`;
  const { preset } = field.schema;
  return preset === undefined ? undefined : `Default: ${textOf(preset)}`;
}
