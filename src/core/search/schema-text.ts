import { isArray, isObject, stringsOf } from '../json';

const MAX_DEPTH = 4;
const MAX_SCHEMAS = 200;
const MAX_ENUM_VALUES = 20;
const MAX_PIECE = 200;

/** The words of a schema, outermost first. Bounded, since a server may send any shape, cycles included. */
export function schemaText(inputSchema: object): { names: string; details: string } {
  const names: string[] = [];
  const details: string[] = [];
  const queue: { schema: unknown; depth: number }[] = [{ schema: inputSchema, depth: 0 }];

  for (const { schema, depth } of queue) {
    if (!isObject(schema)) continue;
    details.push(...stringsOf(schema.description).slice(0, 1));
    if (isArray(schema.enum)) details.push(...stringsOf(schema.enum.slice(0, MAX_ENUM_VALUES)));
    if (depth === MAX_DEPTH) continue;

    const room = Math.max(0, MAX_SCHEMAS - queue.length);
    const properties = isObject(schema.properties) ? schema.properties : {};
    const keys = Object.keys(properties).slice(0, room);
    names.push(...keys);
    const children = [
      ...keys.map((key) => properties[key]),
      ...[schema.anyOf, schema.oneOf, schema.allOf].filter(isArray).flatMap((list) => list.slice(0, room)),
      ...[schema.items].filter(isObject),
    ];
    queue.push(...children.slice(0, room).map((child) => ({ schema: child, depth: depth + 1 })));
  }
  return { names: joinPieces(names), details: joinPieces(details) };
}

function joinPieces(pieces: string[]): string {
  return pieces.map((piece) => piece.slice(0, MAX_PIECE)).join(' ');
}
