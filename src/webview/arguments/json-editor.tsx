import { type ReactNode, useId } from 'react';
import { JsonTree } from '../result/json-tree';
import { ProblemList } from './problem-list';
import type { Problem } from './problems';

interface Props {
  text: string;
  inputSchema: object;
  problems: Problem[];
  onChange: (text: string) => void;
}

export function JsonEditor({ text, inputSchema, problems, onChange }: Props): ReactNode {
  const problemsId = useId();
  return (
    <div className="field">
      <textarea
        className="code whole"
        aria-label="Arguments as JSON"
        aria-invalid={problems.length > 0}
        aria-describedby={problemsId}
        rows={12}
        spellCheck={false}
        value={text}
        onChange={({ target }) => onChange(target.value)}
      />
      <ProblemList id={problemsId} problems={problems} />
      <details className="part">
        <summary>Input schema</summary>
        <JsonTree value={inputSchema} />
      </details>
    </div>
  );
}
