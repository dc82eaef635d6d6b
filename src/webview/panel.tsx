import { type ReactNode, useEffect, useReducer } from 'react';
import { ArgumentsEditor } from './arguments/editor';
import { listen, send } from './extension';
import { ToolHeader } from './header';
import { Outcome } from './result/outcome';
import { initialState, isRunning, nextState } from './state';

export function Panel(): ReactNode {
  const [{ tool, given, call, results }, dispatch] = useReducer(nextState, initialState);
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
          running={isRunning(call)}
          onRun={(values) => {
            dispatch({ type: 'running' });
            send({ type: 'run', arguments: values });
          }}
        />
        <Outcome call={call} resultNumber={results} />
      </div>
    </>
  );
}
