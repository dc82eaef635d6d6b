import { type ReactNode, useEffect, useRef } from 'react';
import { send } from '../channel';
import type { FailureKind, GrantOffer } from '../messages';
import { duration, size, tokenEstimate } from '../quantities';
import type { Call } from '../state';
import { Content } from './content';
import { GrantOffers } from './grant-offers';
import { JsonTree } from './json-tree';
import { clipped } from './paging';

const failures: Record<FailureKind, { title: string; note?: string }> = {
  refused: { title: 'Refused', note: 'Nothing was sent to the server.' },
  arguments: { title: 'Invalid arguments' },
  connection: { title: 'Connection problem', note: 'The tool gave no result.' },
  cancelled: { title: 'Cancelled' },
};

interface Props {
  call: Call;
  offers: readonly GrantOffer[];
  resultNumber: number;
  /** The call's arguments, where they are not those in the form. */
  otherArguments: object | undefined;
}

export function Outcome({ call, offers, resultNumber, otherArguments }: Props): ReactNode {
  const section = useRef<HTMLElement>(null);
  useEffect(() => {
    // Under a long form the outcome would otherwise arrive out of sight.
    if (call.type !== 'idle' && call.type !== 'progress')
      section.current?.scrollIntoView({ block: 'nearest' });
  }, [call.type, resultNumber]);

  return (
    <section ref={section} className="outcome" aria-label="Result" data-outcome={outcomeOf(call)}>
      <div className="bar">
        <h2>Result</h2>
        {call.type === 'result' && (
          <button type="button" className="link" onClick={() => send({ type: 'openResult' })}>
            Open in Editor
          </button>
        )}
      </div>
      <div role="status" className="status">
        <Status call={call} />
      </div>
      {(call.type === 'result' || call.type === 'failed') && <GrantOffers offers={offers} />}
      {otherArguments && (
        <details className="block part">
          <summary>Called with other arguments than those shown</summary>
          <JsonTree value={otherArguments} />
        </details>
      )}
      {call.type === 'result' && <Content key={resultNumber} result={call.result} />}
    </section>
  );
}

function outcomeOf(call: Call): string {
  if (call.type === 'result') return call.result.isError ? 'tool-error' : 'success';
  if (call.type === 'failed') return call.kind;
  return call.type === 'idle' ? 'idle' : 'running';
}

function Status({ call }: { call: Call }): ReactNode {
  switch (call.type) {
    case 'idle':
      return <p className="muted">Run the tool to see its result here.</p>;
    case 'running':
      return <Progress />;
    case 'progress':
      return <Progress {...call} />;
    case 'result':
      return (
        <p>
          <strong>{call.result.isError ? 'The tool reported an error' : 'Succeeded'}</strong>{' '}
          <span className="muted">
            {duration(call.milliseconds)} · {size(call.bytes)} · {tokenEstimate(call.tokens)}
          </span>
        </p>
      );
    case 'failed':
      return (
        <>
          <p>
            <strong>{failures[call.kind].title}</strong>{' '}
            <span className="muted">{failures[call.kind].note}</span>
          </p>
          <p className="message">{clipped(call.message, 10_000)}</p>
          {call.kind === 'connection' && (
            <button type="button" onClick={() => send({ type: 'showLog' })}>
              Show Server Log
            </button>
          )}
        </>
      );
  }
}

function Progress({
  progress,
  total,
  message,
}: {
  progress?: number;
  total?: number;
  message?: string;
}): ReactNode {
  const known = progress !== undefined && total !== undefined && total > 0;
  const amount = [progress, ...(known ? [total] : [])]
    .map((number) => number?.toLocaleString('en'))
    .join(' of ');
  return (
    <>
      <p>
        <strong>Running…</strong> <span className="muted">{amount}</span> {message && clipped(message)}
      </p>
      <progress aria-label="Progress" {...(known && { value: progress, max: total })} />
    </>
  );
}
