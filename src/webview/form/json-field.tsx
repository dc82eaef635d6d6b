import type { FieldProps } from '@rjsf/utils';
import { type ReactNode, useContext, useState } from 'react';
import { parseJson } from '../arguments/parse';
import { ControlAttributes } from './frame';
import type { FormSchema } from './schema';
import { unparsed, unparsedText } from './unparsed';
import { placeholderOf } from './widgets';

const examples = { object: '{ "key": "value" }', array: '[ ]' };

/** For a value whose schema names no fields: a free-form object, a tuple, or anything at all. */
export function JsonField({
  schema,
  formData,
  fieldPathId,
  onChange,
}: FieldProps<unknown, FormSchema>): ReactNode {
  const attributes = useContext(ControlAttributes);
  const [text, setText] = useState(() =>
    formData === undefined ? '' : (unparsedText(formData) ?? JSON.stringify(formData, null, 2)),
  );
  return (
    <textarea
      {...attributes}
      className={schema.holds ? 'code lines' : 'code'}
      rows={schema.holds ? 4 : 1}
      spellCheck={false}
      placeholder={placeholderOf(schema, undefined) ?? (schema.holds && examples[schema.holds])}
      value={text}
      onChange={({ target }) => {
        setText(target.value);
        onChange(valueOf(target.value, schema), fieldPathId.path);
      }}
    />
  );
}

function valueOf(text: string, schema: FormSchema): unknown {
  if (text.trim() === '') return undefined;
  const parsed = parseJson(text);
  if ('value' in parsed) return parsed.value;
  return schema.holds || /^\s*[[{"]/.test(text) ? unparsed(text) : text;
}
