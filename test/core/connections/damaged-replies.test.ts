import fc from 'fast-check';
import { expect, it } from 'vitest';
import { CallError } from '../../../src/core/calls/call';
import { isObject } from '../../../src/core/json';
import { sendJson } from '../../support/http-server';
import { namesOf, openHttp, toolNamed } from './setting';

const icons = [{ src: 'https://example.com/a.png', sizes: ['48x48'] }];
const annotations = { audience: ['user'], priority: 0.5 };
const victim = {
  name: 'victim',
  title: 'Victim',
  description: 'Is damaged.',
  icons,
  inputSchema: {
    type: 'object',
    properties: { tags: { type: 'array', items: { anyOf: [{ $ref: '#/$defs/tag' }, { type: 'null' }] } } },
    required: [],
    $defs: { tag: { type: 'string', enum: ['a', 'b'] } },
  },
  outputSchema: { type: 'object', properties: { id: { type: 'number' } } },
  annotations: { readOnlyHint: true },
  execution: { taskSupport: 'forbidden' },
  _meta: { ui: { visibility: ['model'] } },
};
const valid = {
  initialize: {
    protocolVersion: '2025-11-25',
    capabilities: {
      tools: { listChanged: true },
      resources: { subscribe: true },
      prompts: {},
      experimental: { a: {} },
    },
    serverInfo: { name: 'srv', version: '1', icons },
    instructions: 'Be kind.',
  },
  'tools/list': { tools: [toolNamed('first'), victim, toolNamed('last')], _meta: {} },
  'resources/list': { resources: [{ uri: 'x://a', name: 'a', size: 1, annotations }] },
  'resources/templates/list': { resourceTemplates: [{ uriTemplate: 'x://{a}', name: 'a' }] },
  'prompts/list': { prompts: [{ name: 'p', arguments: [{ name: 'a', required: true }] }] },
  'resources/read': {
    contents: [
      { uri: 'x://a', text: 'a' },
      { uri: 'x://a', blob: 'AAAA' },
    ],
  },
  'prompts/get': { description: 'p', messages: [{ role: 'user', content: { type: 'text', text: 'a' } }] },
  'tools/call': {
    content: [
      { type: 'text', text: 'a', annotations },
      { type: 'image', data: 'AAAA', mimeType: 'image/png' },
      { type: 'resource_link', uri: 'x://a', name: 'a' },
      { type: 'resource', resource: { uri: 'x://a', text: 'a' } },
    ],
    structuredContent: { id: 1 },
    isError: false,
    _meta: { a: 1 },
  },
};

type Path = string[];
const replies = Object.fromEntries(
  Object.entries(valid).map(([method, result]) => [method, { jsonrpc: '2.0', id: '$id', result }]),
);

function pathsIn(value: unknown, path: Path): Path[] {
  const members = typeof value === 'object' && value !== null ? Object.entries(value) : [];
  return [path, ...members.flatMap(([key, member]) => pathsIn(member, [...path, key]))];
}

const damages: Record<string, (value: unknown) => unknown> = {
  null: () => null,
  'empty list': () => [],
  'empty map': () => ({}),
  missing: () => undefined,
  'extra field': (value) => (isObject(value) ? { ...value, extra: [null], error: null } : value),
  quoted: (value) => JSON.stringify(value),
  number: () => 7,
  wrapped: (value) => [value],
  deep: () => '$deep',
};
const paths = Object.entries(replies).flatMap(([method, reply]) => pathsIn(reply, [method]).slice(1));
const damage = fc.tuple(fc.constantFrom(...paths), fc.constantFrom(...Object.keys(damages)));
const deep = `${'{"properties":{"a":'.repeat(3000)}{}${'}}'.repeat(3000)}`;

function damaged(chosen: [Path, string][]) {
  const copy = structuredClone(replies);
  for (const [path, kind] of chosen) {
    const parent = path.slice(0, -1).reduce((value, key) => value?.[key], copy);
    if (typeof parent === 'object' && parent !== null)
      parent[path.at(-1)!] = damages[kind](parent[path.at(-1)!]);
  }
  return copy;
}

/** Whether the damage is to something without which the siblings cannot be known. */
function isVital([[method, ...path]]: [Path, string]) {
  const place = path.join('.');
  if (method === 'initialize') return /^(?:id|result(?:\.protocolVersion)?)$/.test(place);
  return method === 'tools/list' && /^(?:id|result(?:\.tools(?:\.[02].*)?)?)$/.test(place);
}

it('never crashes, hangs or loses a sibling tool, however replies are damaged', async () => {
  const { bay, server, endpoint } = await openHttp();
  let current = replies;
  endpoint.intercept = (_request, response, message) => {
    const reply = message?.id !== undefined && current[message.method!];
    if (reply) {
      const json = JSON.stringify(reply)
        .replace(/"\$id"|\$id/, `${message.id}`)
        .replaceAll('"$deep"', deep);
      response.writeHead(200, { 'content-type': 'application/json' }).end(json);
    } else if (message?.id === undefined) response.writeHead(message ? 202 : 405).end();
    else sendJson(response, 200, { jsonrpc: '2.0', id: message.id, error: { code: -32601, message: 'No' } });
    return true;
  };
  const origin = { caller: 'user' } as const;
  const inPlainWords = (message: string) => {
    expect(message).not.toMatch(
      /"code":|Invalid input|Invalid result|Zod|\n\s+at |call stack|is not a function|Cannot read/,
    );
    expect(message).not.toContain('Its reply is malformed,');
  };

  await fc.assert(
    fc.asyncProperty(fc.array(damage, { minLength: 1, maxLength: 6 }), async (chosen) => {
      current = damaged(chosen);
      await server.connection.stop();
      server.setCatalog(undefined);
      const [start] = await Promise.allSettled([bay.servers.start(server)]);
      await server.whenListed();
      server.notices.forEach(inPlainWords);
      if (!chosen.some(isVital))
        expect(namesOf(server.tools)).toEqual(expect.arrayContaining(['first', 'last']));
      if (start.status === 'rejected') return inPlainWords(start.reason.message);

      const outcomes = await Promise.allSettled([
        ...server.tools.map(({ fullName: name }) =>
          bay.gate.call({ name, arguments: { tags: ['a'] }, ...origin }),
        ),
        bay.reader.readResource(server, 'x://a', origin),
        bay.reader.getPrompt(server, 'p', {}, origin),
      ]);
      for (const outcome of outcomes) {
        if (outcome.status === 'fulfilled') expect(JSON.stringify(outcome.value)).not.toContain('heldBack');
        else {
          expect(outcome.reason).toBeInstanceOf(CallError);
          inPlainWords(outcome.reason.message);
        }
      }
      await bay.history.flush();
    }),
    { numRuns: Number(process.env.PATCHBAY_RUNS ?? 150) },
  );
});
