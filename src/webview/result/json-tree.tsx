import { type ReactNode, useMemo, useState } from 'react';
import { digitsOf } from '../../core/for-webview';
import { isArray, isObject, type JsonObject } from '../json';
import { count } from '../quantities';
import { clipped, usePaging } from './paging';

const membersAtOnce = 100;
const charactersAtOnce = 2000;

interface NodeProps<Value = unknown> {
  name?: string;
  value: Value;
  /** How many rows this node may show unfolded at first. Its members share the remainder. */
  room: number;
}

export function JsonTree({ value }: { value: unknown }): ReactNode {
  return (
    <div className="json">
      <JsonNode value={value} room={300} />
    </div>
  );
}

function JsonNode({ name, value, room }: NodeProps): ReactNode {
  if (isArray(value) || isObject(value)) return <Branch name={name} value={value} room={room} />;
  const digits = digitsOf(value);
  return (
    <div className="leaf">
      <Name name={name} />
      {digits !== undefined ? (
        <span className="number">{clipped(digits, charactersAtOnce)}</span>
      ) : typeof value === 'string' ? (
        <StringValue text={value} />
      ) : (
        <span className={typeof value}>{String(value)}</span>
      )}
    </div>
  );
}

function Branch({ name, value, room }: NodeProps<unknown[] | JsonObject>): ReactNode {
  const keys = useMemo(() => (isArray(value) ? undefined : Object.keys(value)), [value]);
  const total = isArray(value) ? value.length : (keys?.length ?? 0);
  const noun = keys ? 'key' : 'item';
  const [open, setOpen] = useState(name === undefined || total <= room);
  const [shown, more] = usePaging(total, membersAtOnce, noun);
  if (total === 0) {
    return (
      <div className="leaf">
        <Name name={name} />
        {keys ? '{}' : '[]'}
      </div>
    );
  }

  const members = (): [string, unknown][] =>
    isArray(value)
      ? value.slice(0, shown).map((item, index) => [String(index), item])
      : (keys ?? []).slice(0, shown).map((key) => [key, value[key]]);
  const share = (Math.min(room * 0.8, room - total) || 0) / total;
  return (
    <div>
      <button type="button" className="fold" aria-expanded={open} onClick={() => setOpen(!open)}>
        <Name name={name} />
        <span className="muted">{keys ? `{ ${count(total, noun)} }` : `[ ${count(total, noun)} ]`}</span>
      </button>
      {open && (
        <div className="branch">
          {members().map(([key, item]) => (
            <JsonNode key={key} name={key} value={item} room={share} />
          ))}
          {more}
        </div>
      )}
    </div>
  );
}

function Name({ name }: { name: string | undefined }): ReactNode {
  return name !== undefined && <span className="key">{clipped(name)}: </span>;
}

function StringValue({ text }: { text: string }): ReactNode {
  const [shown, more] = usePaging(text.length, charactersAtOnce, 'character');
  return (
    <>
      <span className="string">{text.length > shown ? `"${text.slice(0, shown)}…` : `"${text}"`}</span>
      {more}
    </>
  );
}
