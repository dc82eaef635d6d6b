import type { Field } from './field';

export type Path = readonly (string | number)[];

export interface FieldProps<Shown extends Field = Field> {
  field: Shown;
  path: Path;
  /** As the schema of the object around it says. */
  required: boolean;
  /** Required, in an object that is sent as things stand. */
  isNeeded: boolean;
  /** Needed whatever else is filled in. */
  isCertain: boolean;
  onChange: (field: Field) => void;
}
