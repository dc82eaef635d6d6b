import getDefaultRegistry from '@rjsf/core/lib/getDefaultRegistry.js';
import type { FieldProps } from '@rjsf/utils';
import { type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import { isArray } from '../json';
import { focusFirstControl } from './focus';
import { Frame, kindOf, labelOf } from './frame';
import { type FormSchema, textOf } from './schema';
import { fits, startingValue, variantFor } from './values';

type Props = FieldProps<unknown, FormSchema>;

const standard = getDefaultRegistry<unknown, FormSchema>().fields;
const mostRows = 100;

export function SchemaField(props: Props): ReactNode {
  const { schema, formData, fieldPathId } = props;
  // Decided once, or the control would change under the hands of someone who is typing.
  const [asJson] = useState(() => needsJson(schema, formData));
  if (schema.expand) return <PostponedField {...props} />;
  if (schema.variants) return <VariantField {...props} />;
  if (!standard.SchemaField) return null;
  if (!asJson || fieldPathId.path.length === 0) {
    const onChange: Props['onChange'] = (value, path, ...rest) => {
      // RJSF would make a list of a missing object whose first key is a number.
      const isFirstKey = schema.properties && formData === undefined && path.length > fieldPathId.path.length;
      if (isFirstKey) props.onChange({}, fieldPathId.path);
      props.onChange(value, path, ...rest);
    };
    return (
      <standard.SchemaField
        {...props}
        onChange={onChange}
        formData={schema.items ? (formData ?? undefined) : formData}
      />
    );
  }
  const holds = schema.type === 'object' || schema.type === 'array' ? schema.type : schema.holds;
  return <standard.SchemaField {...props} schema={{ description: schema.description, holds }} />;
}

function needsJson(schema: FormSchema, value: unknown): boolean {
  // RJSF writes null into a row that was cleared.
  if (value === null)
    return schema.nullable === true && (schema.type === 'object' || schema.type === 'array');
  return !fits(schema, value) || (isArray(value) && value.length > mostRows);
}

/** A list whose last row was removed counts as not filled in. */
export function ArrayField(props: Props): ReactNode {
  if (!standard.ArrayField) return null;
  const onChange: Props['onChange'] = (value, path) => {
    const emptied = path.length === props.fieldPathId.path.length && isArray(value) && value.length === 0;
    props.onChange(emptied ? undefined : value, path);
  };
  return <standard.ArrayField {...props} onChange={onChange} />;
}

function PostponedField(props: Props): ReactNode {
  const { schema, formData, fieldPathId, required } = props;
  const isItem = typeof fieldPathId.path.at(-1) === 'number';
  const [state, setState] = useState<'closed' | 'open' | 'opened'>(
    formData === undefined && !isItem ? 'closed' : 'open',
  );
  const container = useRef<HTMLDivElement>(null);
  const expanded = useMemo(() => {
    const { expand, ...notes } = schema;
    return state === 'closed' ? undefined : { ...expand?.(), ...notes };
  }, [schema, state]);
  useEffect(() => {
    if (state === 'opened') focusFirstControl(container.current);
  }, [state]);

  return (
    <div ref={container}>
      {expanded ? (
        <SchemaField {...props} schema={expanded} />
      ) : (
        <Frame path={fieldPathId.path} schema={schema} required={required}>
          <button
            type="button"
            aria-label={`Fill in ${labelOf(fieldPathId.path)}`}
            onClick={() => setState('opened')}
          >
            Fill In
          </button>
        </Frame>
      )}
    </div>
  );
}

function VariantField(props: Props): ReactNode {
  const { schema, formData, fieldPathId, onChange } = props;
  const { variants = [], title, ...notes } = schema;
  const [index, setIndex] = useState(() => variantFor(variants, formData));
  return (
    <div className="variants">
      <select
        aria-label={`Type of ${labelOf(fieldPathId.path)}`}
        value={index}
        onChange={({ target }) => {
          const chosen = Number(target.value);
          setIndex(chosen);
          onChange(startingValue(variants[chosen] ?? {}), fieldPathId.path);
        }}
      >
        {variants.map((variant, place) => (
          <option key={place} value={place}>
            {nameOf(variant)}
          </option>
        ))}
      </select>
      <SchemaField key={index} {...props} schema={{ ...variants[index], ...notes }} />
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
