import { type AriaAttributes, createContext, type ReactNode, useContext, useId } from 'react';
import { ProblemList } from '../arguments/problem-list';
import type { Problem } from '../arguments/problems';
import { Description } from '../description';
import type { Path } from './props';
import type { FormSchema } from './schema';

export const FormProblems = createContext<Problem[]>([]);

/** What ties a control to the label, description and problems of the frame around it. */
export const ControlAttributes = createContext<AriaAttributes & { id?: string }>({});

interface Props {
  path: Path;
  schema: FormSchema;
  required?: boolean;
  children: ReactNode;
}

/** A field's label, description and problems. */
export function Frame({ path, schema, required = false, children }: Props): ReactNode {
  const id = useId();
  const problems = problemsAt(path, schema, useContext(FormProblems));
  const isItem = typeof path.at(-1) === 'number';
  const isGroup = schema.type === 'object' || schema.type === 'array' || schema.expand !== undefined;
  const describedBy = `${id}-problems ${id}-description`;
  const list = <ProblemList id={`${id}-problems`} problems={problems} />;
  if (path.length === 0) {
    return (
      <div className="field" tabIndex={-1} data-invalid={problems.length > 0}>
        {children}
        {list}
      </div>
    );
  }

  const Label = isGroup ? 'span' : 'label';
  return (
    <div
      className={isGroup ? 'field group' : 'field'}
      {...(isGroup && {
        role: 'group',
        tabIndex: -1,
        'aria-labelledby': `${id}-label`,
        'aria-describedby': describedBy,
        'data-invalid': problems.length > 0,
      })}
    >
      <div className={isItem && !isGroup ? 'unseen' : 'heading'}>
        <Label id={`${id}-label`} className="label" {...(!isGroup && { htmlFor: id })}>
          {labelOf(path)}
        </Label>
        {!isItem && <span className="muted">{kindOf(schema)}</span>}
        {required && !isItem && <span className="required">required</span>}
      </div>
      {path.at(-1) === 0 || !isItem ? (
        <Description id={`${id}-description`} text={schema.description} />
      ) : null}
      <ControlAttributes
        value={{
          id,
          'aria-describedby': describedBy,
          'aria-invalid': problems.length > 0,
          'aria-required': required,
        }}
      >
        {children}
      </ControlAttributes>
      {list}
    </div>
  );
}

/** A property's name, or its list's name and its place there, such as "tags 2". */
export function labelOf(path: Path): string {
  const last = path.at(-1) ?? 'arguments';
  return typeof last === 'number' ? `${labelOf(path.slice(0, -1))} ${last + 1}` : last;
}

export function kindOf(schema: FormSchema): string {
  if ((schema.choices && schema.type !== 'boolean') || schema.expand) return '';
  if (schema.type) return schema.notation ? `${schema.type} (${schema.notation})` : schema.type;
  return schema.holds ? `JSON ${schema.holds}` : 'JSON or text';
}

/** The field's own problems, and those of nested values that have no field of their own. */
function problemsAt(path: Path, schema: FormSchema, problems: Problem[]): Problem[] {
  return problems
    .filter((problem) => path.every((key, index) => String(key) === problem.path[index]))
    .map((problem) => ({ ...problem, path: problem.path.slice(path.length) }))
    .filter(
      ({ path: [key] }) =>
        key === undefined || !(schema.items || Object.hasOwn(schema.properties ?? {}, key)),
    );
}
