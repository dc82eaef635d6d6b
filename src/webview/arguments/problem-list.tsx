import type { ReactNode } from 'react';
import type { Problem } from './problems';

const mostShown = 20;

export function ProblemList({ id, problems }: { id: string; problems: Problem[] }): ReactNode {
  if (problems.length === 0) return null;
  return (
    <div id={id} className="problems" role="alert">
      {problems.slice(0, mostShown).map(({ path, message }, index) => (
        <p key={index}>{path.length > 0 ? `${path.join('.')}: ${message}` : message}</p>
      ))}
      {problems.length > mostShown && <p>And {problems.length - mostShown} more.</p>}
    </div>
  );
}
