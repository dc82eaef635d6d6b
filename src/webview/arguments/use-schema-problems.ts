import { useEffect, useMemo, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { type JsonObject, plainJson } from '../json';
import { check } from './checker';
import type { Problem } from './problems';

interface SchemaProblems {
  /** While a slow check runs, those of the one before, so that the marks do not flicker. */
  problems: Problem[];
  /** Whether `whenChecked` is waiting. */
  isBusy: boolean;
  /** Calls back with the problems of the values as they are now, unless those change first or it is called again. */
  whenChecked: (proceed: (problems: Problem[]) => void) => void;
}

/** What the schema finds wrong with the values. Nothing is checked until that is shown or asked for. */
export function useSchemaProblems(
  schema: object,
  values: JsonObject | undefined,
  isShown: boolean,
): SchemaProblems {
  const outcomeOf = useMemo(() => {
    let outcome: ReturnType<typeof check> | undefined;
    return () => (outcome ??= values ? check(schema, plainJson(values)) : []);
  }, [schema, values]);
  const [latest, setLatest] = useState<Problem[]>([]);
  const [busyWith, setBusyWith] = useState<object>();
  const awaited = useRef<object>(undefined);
  useEffect(() => () => void (awaited.current = undefined), [values]);

  const shown = isShown ? outcomeOf() : undefined;
  useEffect(() => {
    let isCurrent = true;
    if (shown) void Promise.resolve(shown).then((found) => isCurrent && setLatest(found));
    return () => void (isCurrent = false);
  }, [shown]);

  return {
    problems: shown instanceof Promise ? latest : (shown ?? []),
    isBusy: busyWith !== undefined && busyWith === values,
    whenChecked(proceed) {
      const outcome = outcomeOf();
      const request = (awaited.current = {});
      if (!(outcome instanceof Promise)) {
        proceed(outcome);
        return;
      }
      setBusyWith(values);
      void outcome.then((found) => {
        if (awaited.current !== request) return;
        flushSync(() => setLatest(found));
        proceed(found);
        setBusyWith(undefined);
      });
    },
  };
}
