import type { ReactNode } from 'react';
import { Description } from './description';
import type { PanelTool } from './messages';
import { tokenEstimate } from './quantities';

const verdicts = { allow: 'Allowed', ask: 'Asks first', deny: 'Denied' };

export function ToolHeader({ tool }: { tool: PanelTool }): ReactNode {
  const hints = hintsOf(tool.annotations);
  return (
    <header>
      <h1>{tool.title || tool.annotations?.title || tool.name}</h1>
      <p className="origin">
        <span>{tool.server}</span> · <span className="name">{tool.fullName}</span>
      </p>
      <Description text={tool.description} />
      <dl className="facts">
        <dt>Permission</dt>
        <dd>
          <strong className={`verdict ${tool.permission.verdict}`}>
            {verdicts[tool.permission.verdict]}
          </strong>{' '}
          <span className="muted">{tool.permission.reason}</span>
        </dd>
        {hints.length > 0 && (
          <>
            <dt>Server’s hints</dt>
            <dd className="badges">
              {hints.map((hint) => (
                <span key={hint} className="badge">
                  {hint}
                </span>
              ))}
            </dd>
          </>
        )}
        <dt>Cost</dt>
        <dd>
          {tokenEstimate(tool.tokens)} <span className="muted">to offer it to a model (an estimate)</span>
        </dd>
      </dl>
    </header>
  );
}

function hintsOf(annotations: PanelTool['annotations']): string[] {
  const hints: [boolean | undefined, string, string][] = [
    [annotations?.readOnlyHint, 'Read-only', 'Makes changes'],
    [annotations?.destructiveHint, 'Destructive', 'Not destructive'],
    [annotations?.idempotentHint, 'Idempotent', 'Not idempotent'],
    [annotations?.openWorldHint, 'Open world', 'Closed world'],
  ];
  return hints.flatMap(([hint, yes, no]) => (hint === undefined ? [] : [hint ? yes : no]));
}
