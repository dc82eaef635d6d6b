import { type ReactNode, useRef } from 'react';
import { flushSync } from 'react-dom';
import type { Problem } from '../arguments/problems';
import { Checkbox, ChoiceControl, TextControl } from './controls';
import { EmptyNote } from './empty-note';
import { type Field, type FieldOf, openedField, withVariant } from './field';
import { focusFirstControl } from './focus';
import { FormProblems, Frame, kindOf, labelOf } from './frame';
import type { FieldProps } from './props';
import { isSentAsObject } from './read';
import { Rows } from './rows';
import { type FormSchema, textOf } from './schema';

interface Props {
  form: Field;
  problems: Problem[];
  onChange: (form: Field) => void;
}

export function ArgumentsForm({ form, problems, onChange }: Props): ReactNode {
  return (
    <FormProblems value={problems}>
      <FieldView field={form} path={[]} required isNeeded isCertain onChange={onChange} />
    </FormProblems>
  );
}

function FieldView(props: FieldProps): ReactNode {
  const { field, path, required } = props;
  if (field.kind === 'union') return <Union {...props} field={field} />;
  return (
    <Frame path={path} schema={field.schema} required={required}>
      <Control {...props} />
      <EmptyNote {...props} />
    </Frame>
  );
}

function Control({ field, ...rest }: FieldProps): ReactNode {
  switch (field.kind) {
    case 'text':
    case 'number':
    case 'json':
      return <TextControl {...rest} field={field} />;
    case 'choice':
      return <ChoiceControl {...rest} field={field} />;
    case 'checkbox':
      return <Checkbox {...rest} field={field} />;
    case 'object':
      return <Members {...rest} field={field} />;
    case 'list':
      return <Rows {...rest} field={field} View={FieldView} />;
    default:
      return <FillIn {...rest} field={field} />;
  }
}

function Members({ field, path, isNeeded, isCertain, onChange }: FieldProps<FieldOf<'object'>>): ReactNode {
  const { members, schema } = field;
  const isSent = isSentAsObject(field, isNeeded);
  const others = Object.keys(field.others);
  return (
    <div className="members">
      {members.map((member, index) => (
        <FieldView
          key={member.name}
          field={member.field}
          path={[...path, member.name]}
          required={member.required}
          isNeeded={member.required && isSent}
          isCertain={member.required && isCertain && !schema.nullable}
          onChange={(changed) =>
            onChange({
              ...field,
              members: members.with(index, { ...member, field: changed }),
              blank: undefined,
            })
          }
        />
      ))}
      {members.length === 0 && <p className="muted">This tool takes no arguments.</p>}
      {others.length > 0 && <p className="muted">Also sent, and editable as JSON: {others.join(', ')}</p>}
    </div>
  );
}

function FillIn({ field, path, isCertain, onChange }: FieldProps): ReactNode {
  const button = useRef<HTMLButtonElement>(null);
  const open = (): void => {
    const frame = button.current?.closest('.field');
    const around = frame?.parentElement;
    const place = frame && around ? [...around.children].indexOf(frame) : -1;
    // Opening may replace this element, so the new one is found by its position.
    flushSync(() => onChange(openedField(field.schema, isCertain)));
    focusFirstControl(around?.children[place]);
  };
  return (
    <button ref={button} type="button" aria-label={`Fill in ${labelOf(path)}`} onClick={open}>
      Fill In
    </button>
  );
}

function Union(props: FieldProps<FieldOf<'union'>>): ReactNode {
  const { field, path, isCertain, onChange } = props;
  return (
    <div className="variants">
      <select
        aria-label={`Type of ${labelOf(path)}`}
        value={field.index}
        onChange={({ target }) => onChange(withVariant(field, Number(target.value), isCertain))}
      >
        {field.variants.map((variant, place) => (
          <option key={place} value={place}>
            {nameOf(variant)}
          </option>
        ))}
      </select>
      <FieldView
        key={field.index}
        {...props}
        field={field.inner}
        onChange={(inner) => onChange({ ...field, inner })}
      />
    </div>
  );
}

function nameOf(variant: FormSchema): string {
  if (variant.title) return variant.title;
  if (variant.choices) return variant.choices.map(({ label }) => label).join(', ');
  if (variant.items?.type) return `array of ${variant.items.type}`;
  if (!variant.properties) return kindOf(variant) || 'nested value';
  const tag = Object.values(variant.properties).find(({ choices }) => choices?.length === 1);
  return tag ? textOf(tag.choices?.[0]?.value) : `{ ${Object.keys(variant.properties).join(', ')} }`;
}
