import { type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { send } from '../extension';
import { focusFirstControl } from '../form/focus';
import { ArgumentsForm } from '../form/form';
import { formSchemaOf } from '../form/schema';
import type { JsonObject } from '../json';
import { ViewSwitch } from '../view-switch';
import { Actions } from './actions';
import { type Draft, draftOf, read, startingDraft } from './draft';
import { JsonEditor } from './json-editor';
import { type Problem, problemsOf } from './problems';

interface Props {
  inputSchema: object;
  given: object | undefined;
  running: boolean;
  onRun: (values: JsonObject) => void;
}

/** How much is pointed out. Nothing is until the user asks for something that a problem stands in the way of. */
type Checking = 'nothing' | 'syntax' | 'everything';

export function ArgumentsEditor({ inputSchema, given, running, onRun }: Props): ReactNode {
  // Every message brings a new copy of the schema, and only a real change should rebuild the form.
  const schemaText = useMemo(() => JSON.stringify(inputSchema), [inputSchema]);
  const [brokenSchema, setBrokenSchema] = useState<string>();
  const schema = useMemo(
    () => (brokenSchema === schemaText ? undefined : formSchemaOf(inputSchema)),
    [schemaText, brokenSchema],
  );
  const [typed, setTyped] = useState(() => startingDraft(schema, given));
  const draft = typed.view === 'Form' && !schema ? draftOf('JSON', typed.value) : typed;
  const [checking, setChecking] = useState<Checking>('nothing');
  const body = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (document.hasFocus()) focusFirstControl(body.current);
  }, []);

  const check = (level: Checking): { values?: JsonObject; problems: Problem[] } => {
    const reading = read(draft, schema);
    if ('problems' in reading) return reading;
    return { ...reading, problems: level === 'everything' ? problemsOf(inputSchema, reading.values) : [] };
  };
  const withValues = (level: Checking, proceed: (values: JsonObject) => void): void => {
    const { values, problems } = check(level);
    if (values && problems.length === 0) {
      if (level === 'everything' || checking === 'syntax') setChecking('nothing');
      proceed(values);
      return;
    }
    flushSync(() => setChecking(level));
    body.current?.querySelector<HTMLElement>('[aria-invalid="true"], [data-invalid="true"]')?.focus();
  };
  const problems = checking === 'nothing' ? [] : check(checking).problems;

  return (
    <section className="arguments" aria-label="Arguments">
      <div className="bar">
        <h2>Arguments</h2>
        <ViewSwitch<Draft['view']>
          label="Edit as"
          views={['Form', 'JSON']}
          current={draft.view}
          unavailable={schema ? undefined : 'Form'}
          onChange={(view) => withValues('syntax', (values) => setTyped(draftOf(view, values)))}
        />
      </div>
      <div ref={body}>
        {!schema && (
          <p className="muted">This tool’s schema gives no form, so write its arguments as JSON.</p>
        )}
        {draft.view === 'JSON' && (
          <JsonEditor
            text={draft.text}
            inputSchema={inputSchema}
            problems={problems}
            onChange={(text) => setTyped({ view: 'JSON', text })}
          />
        )}
        {draft.view === 'Form' && schema && (
          <ArgumentsForm
            key={schemaText}
            schema={schema}
            initial={draft.value}
            problems={problems}
            onChange={(value) => setTyped({ view: 'Form', value })}
            onBroken={() => setBrokenSchema(schemaText)}
          />
        )}
      </div>
      <Actions
        running={running}
        onRun={() => withValues('everything', onRun)}
        // A saved call may expect to fail, so it need not satisfy the schema.
        onSave={() => withValues('syntax', (values) => send({ type: 'save', arguments: values }))}
      />
    </section>
  );
}
