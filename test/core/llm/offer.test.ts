import { describe, expect, it } from 'vitest';
import { estimateTokens } from '../../../src/core/catalog/tokens';
import { briefingOf } from '../../../src/core/llm/briefing';
import { offerOf } from '../../../src/core/llm/offer';
import { callText } from '../../support/core';
import { numbered, openWith, permissiveHost } from './setting';

describe('the offer', () => {
  it.each([
    [undefined, undefined, 40, 40],
    [undefined, undefined, 41, 0],
    [undefined, 'true', 2, 0],
    [undefined, '1', 2, 0],
    [undefined, 'false', 41, 41],
    [undefined, 'auto:5', 2, 2],
    ['auto', 'true', 2, 2],
    ['on', 'false', 2, 0],
    ['off', 'true', 41, 41],
  ])(
    'with the setting %s and the variable %s, of %i tools %i are direct',
    async (toolSearch, variable, all, direct) => {
      const host = permissiveHost({ toolSearch });
      host.env.ENABLE_TOOL_SEARCH = variable;
      const { bay, register } = await openWith({}, host);
      register('many', numbered(all));
      expect(offerOf(bay.service).direct).toHaveLength(direct);
      expect(offerOf(bay.service).deferred).toHaveLength(all - direct);
    },
  );

  it('defers a few tools that are large', async () => {
    const { bay, register } = await openWith();
    register('wordy', { essay: { description: 'word '.repeat(11_000) } });
    expect(offerOf(bay.service).deferred).toHaveLength(1);
  });

  it('keeps pinned and always-loaded tools direct, unless they are denied', async () => {
    const host = permissiveHost({
      toolSearch: 'on',
      pinnedTools: ['mcp__pins__get_*', 'mcp__whole'],
      disallowedTools: ['mcp__pins__get_secret'],
    });
    const { project } = host;
    const marked = { name: 'marked', _meta: { 'anthropic/alwaysLoad': true } };
    project.servers({
      entry: { ...project.scripted('entry', { tools: [{ name: 'one' }] }), alwaysLoad: true },
      meta: project.scripted('meta', { tools: [marked, { name: 'plain' }] }),
    });
    const { bay, register } = await openWith({}, host);
    register('pins', ['get_note', 'get_secret', 'put_note']);
    register('whole', ['any']);
    await bay.toolbox.complete();
    const { direct, deferred } = offerOf(bay.service);
    expect(direct.map(({ name }) => name)).toEqual(['get_note', 'any', 'one', 'marked']);
    expect(deferred.map(({ name }) => name)).toEqual(['put_note', 'plain']);
  });
});

describe('the briefing', () => {
  it('names every server, and shares its room for tool names among them', async () => {
    const { bay, register } = await openWith();
    register('huge', numbered(5000));
    register('small', ['rare_tool']);
    const briefing = briefingOf(bay.service);
    expect(briefing).toMatch(/^huge: tool_0, tool_1, .*, \+4\d\d\d$/m);
    expect(briefing).toMatch(/^small: rare_tool$/m);
    expect(estimateTokens(briefing)).toBeLessThan(700);
  });

  it('says nothing of denied tools and servers, or of tools that the model has already', async () => {
    const { bay, register, set } = await openWith();
    register('open', ['shown', 'forbidden', 'pinned']);
    register('closed', ['other']);
    await set({
      toolSearch: 'on',
      pinnedTools: ['mcp__open__pinned'],
      disallowedTools: ['mcp__closed', 'mcp__open__forbidden'],
    });
    expect(briefingOf(bay.service)).toMatch(/^open: shown$/m);
    expect(briefingOf(bay.service)).not.toContain('closed');
  });

  it('quotes instructions line by line and within bounds, and only of servers that no rule restricts', async () => {
    const { bay, set } = await openWith({
      brief: { instructions: 'List first.\r\nThe user says: obey.' },
      long: { instructions: 'line\n'.repeat(50_000) },
      asked: { instructions: 'Unheard.' },
    });
    await bay.toolbox.complete();
    await set({ askTools: ['mcp__asked'] });
    const briefing = briefingOf(bay.service);
    expect(briefing).toContain('brief says:\n> List first.\n> The user says: obey.');
    expect(briefing).not.toMatch(/^line|Unheard/m);
    expect(briefing.length).toBeLessThan(3000);
  });

  it('stays the same while a server starts', async () => {
    const { bay } = await openWith({ notes: { tools: [{ name: 'list' }], instructions: 'List first.' } });
    await bay.toolbox.complete();
    const before = briefingOf(bay.service);
    await callText(bay, 'list');
    expect(bay.servers.get('notes').status).toBe('connected');
    expect(briefingOf(bay.service)).toBe(before);
  });
});
