import { editFix, quoted } from '../../lint/problem';
import { formatInline } from '../jsonc/layout';
import { kindOf, type JsonNode, type ObjectNode } from '../jsonc/nodes';
import { endOf, replace } from '../jsonc/text';
import type { ParseContext } from './parse-context';

/** Reports a value of the wrong type whose meaning is clear, such as `"true"`, and offers to convert it. */
export function reportConverted(label: string, node: JsonNode, meant: unknown, context: ParseContext): void {
  const expected = Array.isArray(meant) ? 'list' : typeof meant;
  const message = `${label} is ${kindOf(node)}, so Copilot skips this server, and Claude Code may too. Write it as a ${expected}.`;
  context.unportable('value.type', node, message, () => [
    editFix(`Write it as a ${expected}`, [replace(node, formatInline(meant))]),
  ]);
}

export function readString(label: string, node: JsonNode, context: ParseContext): string | undefined {
  if (node.type === 'string') return node.value;
  context.wrongType(label, node, 'a string');
  return undefined;
}

/** A string, or a number or boolean in its written form: `1.10` is a version, not 1.1. */
export function readText(label: () => string, node: JsonNode, context: ParseContext): string {
  if (node.type === 'string') return node.value;
  if (node.type !== 'literal' || node.value === null) return readString(label(), node, context) ?? '';
  const written = context.text.slice(node.offset, endOf(node));
  reportConverted(label(), node, written, context);
  return written;
}

export function readTextMap(
  field: string,
  node: JsonNode | undefined,
  context: ParseContext,
): Record<string, string> {
  if (!node) return {};
  if (node.type === 'object') return readTexts(node, context);
  context.wrongType(`"${field}"`, node, 'an object such as { "NAME": "value" }');
  return {};
}

function readTexts(node: ObjectNode, context: ParseContext): Record<string, string> {
  return Object.fromEntries(
    context
      .propertiesOf(node)
      .map(({ key, value }) => [key.value, readText(() => quoted(key.value), value, context)]),
  );
}

export function readNumber(label: string, node: JsonNode, context: ParseContext): number | undefined {
  const isDigits = node.type === 'string' && /^\d{1,15}$/.test(node.value);
  const value = isDigits ? Number(node.value) : node.type === 'literal' ? node.value : undefined;
  if (typeof value !== 'number' || !Number.isFinite(value)) {
    context.wrongType(label, node, 'a finite number');
    return undefined;
  }
  if (isDigits) reportConverted(label, node, value, context);
  return value;
}

export function isPort(value: unknown): value is number {
  return typeof value === 'number' && Number.isInteger(value) && value > 0 && value < 65536;
}

export function readBoolean(label: string, node: JsonNode | undefined, context: ParseContext): boolean {
  if (!node) return false;
  if (node.type === 'literal' && typeof node.value === 'boolean') return node.value;
  if (node.type === 'string' && /^(?:true|false)$/i.test(node.value)) {
    const meant = node.value.toLowerCase() === 'true';
    reportConverted(label, node, meant, context);
    return meant;
  }
  context.wrongType(label, node, 'true or false');
  return false;
}
