import { type ReactNode, useEffect, useReducer } from 'react';
import { ArgumentsEditor } from './arguments/editor';
import { listen, send } from './channel';
import { ToolHeader } from './header';
import { sameJson } from './json';
import { Outcome } from './result/outcome';
import { initialState, isRunning, nextState } from './state';

export function Panel(): ReactNode {
  const [{ tool, given, call, sent, results, offers = [] }, dispatch] = useReducer(nextState, initialState);
  useEffect(() => {
    const stop = listen(dispatch);
    send({ type: 'ready' });
    return stop;
  }, []);

  if (!tool) return null;
  return (
    <>
      <ToolHeader tool={tool} />
      <div className="columns">
        <ArgumentsEditor
          key={given.revision}
          inputSchema={tool.inputSchema}
          given={given.arguments}
          altered={given.altered ?? []}
          running={isRunning(call)}
          onRun={(values) => {
            dispatch({ type: 'running', sent: values });
            send({ type: 'run', arguments: values });
          }}
        >
          {(values) => (
            <Outcome
              call={call}
              offers={offers}
              resultNumber={results}
              otherArguments={sameJson(sent, values) ? undefined : sent}
            />
          )}
        </ArgumentsEditor>
      </div>
    </>
  );
}
