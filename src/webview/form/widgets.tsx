import { deepEquals, type WidgetProps } from '@rjsf/utils';
import { type ReactNode, useContext, useState } from 'react';
import { ControlAttributes } from './frame';
import { type FormSchema, textOf } from './schema';

type Props = Pick<WidgetProps<unknown, FormSchema>, 'schema' | 'name' | 'required' | 'onChange'> & {
  value: unknown;
};

const longText =
  /(^|[_-])(body|code|contents?|description|diff|html|markdown|message|patch|prompt|script|sql|text|thought|xml|yaml)$/;
const shortCode = /(country|currency|language|lang|postal|zip|status|stock|city|station|area)[_-]code$/;

export function TextWidget({ schema, name, value, onChange }: Props): ReactNode {
  const attributes = useContext(ControlAttributes);
  // A number on its way, such as "-0.", does not survive being parsed and printed.
  const [text, setText] = useState(
    typeof value === 'string' || typeof value === 'number' ? String(value) : '',
  );
  const control = {
    ...attributes,
    value: text,
    spellCheck: false,
    placeholder: placeholderOf(schema, value),
    onChange: ({ target }: { target: { value: string } }): void => {
      setText(target.value);
      onChange((schema.type === 'string' ? target.value : target.value.trim()) || undefined);
    },
  };
  if (schema.type !== 'string') return <input {...control} className="number" autoComplete="off" />;
  if (schema.notation === 'password') return <input {...control} type="password" autoComplete="off" />;

  const words = name.replace(/(?<=[a-z])(?=[A-Z])/g, '_').toLowerCase();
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

export function SelectWidget({ schema, value, onChange }: Props): ReactNode {
  const attributes = useContext(ControlAttributes);
  const choices = schema.choices ?? [];
  return (
    <select
      {...attributes}
      value={choices.findIndex((choice) => deepEquals(choice.value, value))}
      onChange={({ target }) => onChange(choices[Number(target.value)]?.value)}
    >
      <option value={-1}>{placeholderOf(schema, value) ?? 'Not set'}</option>
      {choices.map(({ label }, index) => (
        <option key={index} value={index}>
          {label}
        </option>
      ))}
    </select>
  );
}

/** A checkbox cannot say "not set", so only a boolean that has to be true or false gets one. */
export function CheckboxWidget(props: Props): ReactNode {
  const attributes = useContext(ControlAttributes);
  const { schema, required, value, onChange } = props;
  if (!required || schema.nullable) {
    const choices = [true, false].map((choice) => ({ label: String(choice), value: choice }));
    return <SelectWidget {...props} schema={{ ...schema, choices }} />;
  }
  return (
    <input
      {...attributes}
      type="checkbox"
      checked={(value ?? schema.preset) === true}
      onChange={({ target }) => onChange(target.checked)}
    />
  );
}

/** Says what a control that looks empty stands for. */
export function placeholderOf(schema: FormSchema, value: unknown): string | undefined {
  if (value === '' || (value === null && schema.nullable)) return JSON.stringify(value);
  return schema.preset === undefined ? undefined : `Default: ${textOf(schema.preset)}`;
}
