import type { MouseEvent, ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { sameJson } from '../json';
import { labelOf } from './frame';
import type { FieldProps } from './props';
import { emptyValue, isEmpty } from './read';

/** The note under an empty field. It says what an empty list or object sends, and offers Send Empty or Unset. */
export function EmptyNote({ field, path, required, isNeeded, onChange }: FieldProps): ReactNode {
  if (path.length === 0 || !isEmpty(field)) return null;
  const { kind, schema, blank } = field;
  const sent = emptyValue(field, isNeeded);
  const hasControl = kind !== 'list' && kind !== 'object' && kind !== 'postponed';
  // No note is needed for an object that is sent, since its members show what they send.
  const isShownElsewhere = hasControl || (kind === 'object' && sent !== null && blank === undefined);
  const empty = kind === 'text' ? '' : kind === 'list' ? [] : undefined;
  const offersEmpty =
    empty !== undefined && !sameJson(sent, empty) && (required || schema.preset !== undefined);
  const action = !sameJson(sent, emptyValue({ ...field, blank: undefined }, isNeeded))
    ? { title: 'Unset', label: `Unset ${labelOf(path)}`, blank: undefined }
    : offersEmpty && { title: 'Send Empty', label: `Send empty ${labelOf(path)}`, blank: empty };
  const note = sent !== undefined && !isShownElsewhere && `Sent as ${JSON.stringify(sent)}`;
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
