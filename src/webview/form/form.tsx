// The package's index imports its Ajv validator, which it does not depend on and we do not use.
import Form from '@rjsf/core/lib/components/Form.js';
import { type Experimental_DefaultFormStateBehavior, toErrorSchema, type ValidatorType } from '@rjsf/utils';
import { Component, type ReactNode } from 'react';
import { type Problem, problemsOf } from '../arguments/problems';
import { isObject, type JsonObject } from '../json';
import { ArrayField, SchemaField } from './fields';
import { FormProblems } from './frame';
import { JsonField } from './json-field';
import type { FormSchema } from './schema';
import { ArrayFieldItemTemplate, ArrayFieldTemplate, FieldTemplate, ObjectFieldTemplate } from './templates';
import { CheckboxWidget, SelectWidget, TextWidget } from './widgets';

const fields = { SchemaField, ArrayField, FallbackField: JsonField };
const widgets = { TextWidget, SelectWidget, CheckboxWidget };
const templates = { FieldTemplate, ObjectFieldTemplate, ArrayFieldTemplate, ArrayFieldItemTemplate };

const addNothing: Experimental_DefaultFormStateBehavior = {
  emptyObjectFields: 'skipDefaults',
  arrayMinItems: { populate: 'never' },
  constAsDefaults: 'never',
  requiredBooleanDefault: 'skip',
};

/** RJSF's own validator is Ajv, which needs the `eval` that the content security policy forbids. */
const validator: ValidatorType<unknown, FormSchema> = {
  isValid: (schema, value) => problemsOf(schema, value).length === 0,
  rawValidation: () => ({}),
  validateFormData(value, schema) {
    const errors = problemsOf(schema, value).map(({ path, message }) => ({
      property: path.join('.'),
      message,
      stack: message,
    }));
    return { errors, errorSchema: toErrorSchema(errors) };
  },
};

interface Props {
  schema: FormSchema;
  /** Read once. Give the form a new key to replace what it holds. */
  initial: JsonObject;
  problems: Problem[];
  onChange: (value: JsonObject) => void;
  onBroken: () => void;
}

/** A class, because only a class can catch what a schema makes RJSF throw while it draws. */
export class ArgumentsForm extends Component<Props> {
  override state = { broken: false };
  private readonly initial = this.props.initial;

  static getDerivedStateFromError(): { broken: boolean } {
    return { broken: true };
  }

  override componentDidCatch(): void {
    this.props.onBroken();
  }

  override render(): ReactNode {
    if (this.state.broken) return null;
    return (
      <FormProblems value={this.props.problems}>
        <Form<unknown, FormSchema>
          tagName="div"
          schema={this.props.schema}
          initialFormData={this.initial}
          onChange={({ formData }) => this.props.onChange(isObject(formData) ? formData : {})}
          validator={validator}
          fields={fields}
          widgets={widgets}
          templates={templates}
          showErrorList={false}
          experimental_defaultFormStateBehavior={addNothing}
        >
          {/* Any child takes the place of RJSF's own Submit button. */}
          <></>
        </Form>
      </FormProblems>
    );
  }
}
