import { type MouseEvent, type ReactNode, useRef } from 'react';
import { flushSync } from 'react-dom';
import { type FieldOf, newRow, type Row } from './field';
import { focusFirstControl } from './focus';
import { labelOf } from './frame';
import type { FieldProps } from './props';

interface Props extends FieldProps<FieldOf<'list'>> {
  /** Draws the field of a row. */
  View: (props: FieldProps) => ReactNode;
}

export function Rows({ field, path, onChange, View }: Props): ReactNode {
  const { rows, items, schema } = field;
  const list = useRef<HTMLDivElement>(null);
  const change = (next: Row[]): void => onChange({ ...field, rows: next, blank: undefined });
  const add = (): void => {
    flushSync(() => change([...rows, newRow(items)]));
    focusFirstControl(list.current?.children[rows.length]);
  };
  const remove = (index: number): void => {
    flushSync(() => change(rows.toSpliced(index, 1)));
    list.current?.querySelector<HTMLElement>(':scope > .add')?.focus();
  };
  const mover = (row: Row, from: number, to: number): IconButtonProps['onClick'] =>
    to >= 0 && to < rows.length && (() => change(rows.toSpliced(from, 1).toSpliced(to, 0, row)));

  return (
    <div className="members" ref={list}>
      {rows.map((row, index) => {
        const label = labelOf([...path, index]);
        return (
          <div key={row.key} className="row">
            <View
              field={row.field}
              path={[...path, index]}
              required
              isNeeded
              isCertain
              onChange={(changed) => change(rows.with(index, { ...row, field: changed }))}
            />
            <div className="row-actions">
              <IconButton
                label={`Move ${label} up`}
                path="M8 13V3M4 7l4-4 4 4"
                onClick={mover(row, index, index - 1)}
              />
              <IconButton
                label={`Move ${label} down`}
                path="M8 3v10M4 9l4 4 4-4"
                onClick={mover(row, index, index + 1)}
              />
              <IconButton label={`Remove ${label}`} path="M4 4l8 8M12 4l-8 8" onClick={() => remove(index)} />
            </div>
          </div>
        );
      })}
      {rows.length < (schema.maxItems ?? Infinity) && (
        <button type="button" className="add" aria-label={`Add item to ${labelOf(path)}`} onClick={add}>
          Add Item
        </button>
      )}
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
