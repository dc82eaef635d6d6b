import type { CatalogTool } from '../catalog/tool';
import { fingerprint, hasStrings, isObject, parseJson, type JsonObject } from '../json';
import { repairSchema } from '../schema/repair';
import type { Mask } from '../secrets/mask';

/** The version of the records that are made now. */
const recordVersion = 2;

/**
 * The version of the record that first covered each field. A new field gets a new version, and no number here
 * ever changes. A record is compared on the fields of its own version, so it stays valid when tools gain fields.
 */
const toolFields = { title: 2, description: 1, inputSchema: 1, outputSchema: 2, annotations: 2 };

/** The parts of a tool that a model reads as instructions, or that the user decides by. */
export function reviewedFieldsOf(tool: CatalogTool): Record<keyof typeof toolFields, unknown> {
  const { title, description, inputSchema, annotations = {}, definition } = tool;
  return { title, description, inputSchema, outputSchema: definition.outputSchema, annotations };
}

/** Records of versions 1 and 2 do not name theirs. Those of version 2 always have `annotations`. */
function versionOf(record: JsonObject): number {
  return typeof record.version === 'number' ? record.version : 'annotations' in record ? 2 : 1;
}

/** The fields of a tool or a record that a version covers. */
export function fieldsIn(data: JsonObject, version = recordVersion): JsonObject {
  const covered = Object.entries(toolFields).filter(([field, since]) => since <= version && field in data);
  return Object.fromEntries(covered.map(([field]) => [field, data[field]]));
}

function isSame(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b) || fingerprint(a) === fingerprint(b);
}

/** A secret stays off the disk. What the mask knows differs between runs, so such a record goes by its fingerprint. */
export function toRecord(tool: CatalogTool, mask: Mask): JsonObject {
  const fields = reviewedFieldsOf(tool);
  const masked = mask.applyToData(fields);
  const record =
    !isObject(masked) || isSame(masked, fields) ? fields : { ...masked, fingerprint: fingerprint(fields) };
  return { ...record, version: recordVersion };
}

/** A record may hold a schema with a slip that is repaired today, which is no change on the server's part. */
function withRepairedSchemas(fields: JsonObject): JsonObject {
  const repair = (field: string, value: unknown): unknown =>
    field.endsWith('Schema') && isObject(value) ? repairSchema(value) : value;
  return Object.fromEntries(Object.entries(fields).map(([field, value]) => [field, repair(field, value)]));
}

export function matches(record: unknown, tool: CatalogTool, mask: Mask): boolean {
  if (!isObject(record)) return false;
  const version = versionOf(record);
  // A later release accepted it by fields that this one cannot compare.
  if (version > recordVersion) return false;
  const fields = fieldsIn(reviewedFieldsOf(tool), version);
  if (hasStrings(record, 'fingerprint')) return record.fingerprint === fingerprint(fields);
  const recorded = fieldsIn(record, version);
  // A record of version 1 was made from the tool's masked text.
  return (
    isSame(recorded, fields) ||
    isSame(withRepairedSchemas(recorded), fields) ||
    (version === 1 && isSame(recorded, parseJson(mask.apply(JSON.stringify(fields)))))
  );
}

export function isOutdated(record: unknown): boolean {
  return isObject(record) && versionOf(record) < recordVersion;
}

/** The fuller of two records that agree. Where they do not, `null`, which no tool matches. */
export function commonRecord(a: unknown, b: unknown): unknown {
  if (!isObject(a) || !isObject(b)) return null;
  const [first, second] = [versionOf(a), versionOf(b)];
  const fingerprintOf = (record: JsonObject): unknown =>
    (first === second && record.fingerprint) || fingerprint(fieldsIn(record, Math.min(first, second)));
  if (fingerprintOf(a) !== fingerprintOf(b)) return null;
  return second > first ? b : a;
}
