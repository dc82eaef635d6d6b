import type { MouseEvent, ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { sameJson } from '../json';
import { labelOf } from './frame';
import type { FieldProps } from './props';
import { emptyValue, isEmpty } from './read';

/** Under an empty field: what a list or an object then sends, and the way to send it empty or not. */
export function EmptyNote({ field, path, required, isNeeded, onChange }: FieldProps): ReactNode {
  if (path.length === 0 || !isEmpty(field)) return null;
  const { kind, schema, blank } = field;
  const sent = emptyValue(field, isNeeded);
  const hasControl = kind !== 'list' && kind !== 'object' && kind !== 'postponed';
  // The members of an object that is sent speak for themselves.
  const isSaid = hasControl || (kind === 'object' && sent !== null && blank === undefined);
  const empty = kind === 'text' ? '' : kind === 'list' ? [] : undefined;
  const offersEmpty =
    empty !== undefined && !sameJson(sent, empty) && (required || schema.preset !== undefined);
  const action = !sameJson(sent, emptyValue({ ...field, blank: undefined }, isNeeded))
    ? { title: 'Unset', label: `Unset ${labelOf(path)}`, blank: undefined }
    : offersEmpty && { title: 'Send Empty', label: `Send empty ${labelOf(path)}`, blank: empty };
  const note = sent !== undefined && !isSaid && `Sent as ${JSON.stringify(sent)}`;
  if (!note && !action) return null;

  const act = ({ currentTarget }: MouseEvent): void => {
    const frame = currentTarget.closest('.field');
    flushSync(() => onChange({ ...field, blank: action ? action.blank : undefined }));
    if (!currentTarget.isConnected)
      frame?.querySelector<HTMLElement>('input, textarea, select, button')?.focus();
  };
  return (
    <p className="empty-note">
      {note && <span className="muted">{note}</span>}
      {action && (
        <button type="button" className="link" aria-label={action.label} onClick={act}>
          {action.title}
        </button>
      )}
    </p>
  );
}
