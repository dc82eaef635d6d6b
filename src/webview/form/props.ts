import type { Field } from './field';

export type Path = readonly (string | number)[];

export interface FieldProps<Shown extends Field = Field> {
  field: Shown;
  path: Path;
  /** Whether the parent object's schema lists the field as required. */
  required: boolean;
  /** Whether the field is required, and its parent object is currently being sent. */
  isNeeded: boolean;
  /** Whether the field is always needed, whatever else is filled in. */
  isCertain: boolean;
  onChange: (field: Field) => void;
}
