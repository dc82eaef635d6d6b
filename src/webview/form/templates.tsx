import type {
  ArrayFieldItemTemplateProps,
  ArrayFieldTemplateProps,
  FieldTemplateProps,
  ObjectFieldTemplateProps,
} from '@rjsf/utils';
import { type MouseEvent, type ReactNode, useRef } from 'react';
import { flushSync } from 'react-dom';
import { isObject } from '../json';
import { focusFirstControl } from './focus';
import { Frame, labelOf } from './frame';
import type { FormSchema } from './schema';

export function FieldTemplate(props: FieldTemplateProps<unknown, FormSchema>): ReactNode {
  return (
    <Frame path={props.fieldPathId.path} schema={props.schema} required={props.required}>
      {props.children}
    </Frame>
  );
}

export function ObjectFieldTemplate(props: ObjectFieldTemplateProps<unknown, FormSchema>): ReactNode {
  const { properties, formData } = props;
  const others = Object.keys(isObject(formData) ? formData : {}).filter(
    (key) => !properties.some(({ name }) => name === key),
  );
  return (
    <div className="members">
      {properties.map(({ content }) => content)}
      {properties.length === 0 && <p className="muted">This tool takes no arguments.</p>}
      {others.length > 0 && <p className="muted">Also sent, and editable as JSON: {others.join(', ')}</p>}
    </div>
  );
}

export function ArrayFieldTemplate(props: ArrayFieldTemplateProps<unknown, FormSchema>): ReactNode {
  const rows = useRef<HTMLDivElement>(null);
  return (
    <div className="members" ref={rows}>
      {props.items}
      {props.canAdd && (
        <button
          type="button"
          className="add"
          aria-label={`Add item to ${labelOf(props.fieldPathId.path)}`}
          onClick={(event) => {
            flushSync(() => props.onAddClick(event));
            focusFirstControl(rows.current?.children[props.items.length]);
          }}
        >
          Add Item
        </button>
      )}
    </div>
  );
}

export function ArrayFieldItemTemplate(props: ArrayFieldItemTemplateProps<unknown, FormSchema>): ReactNode {
  const { fieldPathId, hasMoveUp, hasMoveDown, onMoveUpItem, onMoveDownItem, onRemoveItem } =
    props.buttonsProps;
  const label = labelOf(fieldPathId.path);
  const remove = (event: MouseEvent): void => {
    const list = event.currentTarget.closest('.members');
    flushSync(() => onRemoveItem(event));
    list?.querySelector<HTMLElement>(':scope > .add')?.focus();
  };
  return (
    <div className="row">
      {props.children}
      <div className="row-actions">
        <IconButton
          label={`Move ${label} up`}
          path="M8 13V3M4 7l4-4 4 4"
          onClick={hasMoveUp && onMoveUpItem}
        />
        <IconButton
          label={`Move ${label} down`}
          path="M8 3v10M4 9l4 4 4-4"
          onClick={hasMoveDown && onMoveDownItem}
        />
        <IconButton label={`Remove ${label}`} path="M4 4l8 8M12 4l-8 8" onClick={remove} />
      </div>
    </div>
  );
}

interface IconButtonProps {
  label: string;
  path: string;
  onClick: false | ((event: MouseEvent) => void);
}

function IconButton({ label, path, onClick }: IconButtonProps): ReactNode {
  // Not `disabled`, which would lose the focus when a row reaches the top.
  return (
    <button
      type="button"
      className="icon"
      title={label}
      aria-label={label}
      aria-disabled={!onClick}
      onClick={onClick || undefined}
    >
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <path d={path} />
      </svg>
    </button>
  );
}
