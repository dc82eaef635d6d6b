import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { toClaudeCommand } from '../../src/core/authoring/claude-command';
import { readServerInput } from '../../src/core/authoring/read-input';

/** Each draft as its name and what it runs. */
function read(text: string) {
  const { drafts, faults } = readServerInput(text);
  const lines = drafts.map(({ name, value }) =>
    [`${name}:`, value.command, value.args ?? []].flat().join(' '),
  );
  return [...lines, ...faults];
}

describe('several lines in a one-line box', () => {
  it.each([
    'claude mcp add a -- x 1 claude mcp add b -- y 2',
    '$ claude mcp add a x 1 $ claude mcp add b y 2 $ claude mcp list',
    'claude mcp add a -- x 1 && claude mcp add b -- y 2',
    'claude mcp add a -- x 1 && \\   claude mcp add b -- y 2',
    'claude mcp add a -- x 1; claude mcp add b -- y 2;',
    "# Here's one claude mcp add a -- x 1 # and here's another claude mcp add b -- y 2",
    'claude mcp add a \\   -- x 1 # claude mcp add old -- z claude mcp add b -- y 2',
    `claude mcp add-json a '{"command":"x","args":["1"]}' claude mcp add b y 2`,
    'claude mcp add a -- x 1\r\n# or: claude mcp add old -- z\r\nclaude mcp add b -- y 2',
  ])('reads both servers of %j', (text) => {
    expect(read(text)).toEqual(['a: x 1', 'b: y 2']);
  });

  it.each([
    ['claude mcp add a -- claude mcp serve', 'a: claude mcp serve'],
    ['claude mcp add a -- x "then claude mcp add b"', 'a: x then claude mcp add b'],
    [String.raw`claude mcp add a -- x "a \  b" c#d`, String.raw`a: x a \  b c#d`],
  ])('reads %j as one', (text, server) => {
    expect(read(text)).toEqual([server]);
  });

  it('names what it leaves out', () => {
    expect(read('npm install -g x claude mcp add a x claude mcp add b')).toEqual([
      'a: x',
      expect.stringContaining('"npm install -g x" is no'),
      expect.stringContaining('needs a name'),
    ]);
  });

  it('refuses JSON in which a comment has swallowed a server', () => {
    expect(read('"a": { "command": "x" }, // next "b": { "command": "y" }')).toEqual([
      expect.stringContaining('From the Clipboard'),
    ]);
  });

  it('reads back any commands that were copied, whatever joins them', () => {
    const words = fc.oneof(fc.string(), fc.constantFrom('claude', 'mcp', 'add', '#', ';', '&&', "'", '--'));
    const servers = fc.array(fc.array(words, { minLength: 1 }), { minLength: 1, maxLength: 4 });
    fc.assert(
      fc.property(servers, fc.constantFrom(' ', '\n', '\r\n', ' && ', '; '), (lists, joint) => {
        const lines = lists.map((args, index) =>
          toClaudeCommand(`s${index}`, { type: 'stdio', command: 'x', args, env: {} }, 'user'),
        );
        expect(readServerInput(lines.join(joint)).drafts.map(({ value }) => value.args)).toEqual(lists);
      }),
      { numRuns: 500 },
    );
  });
});

describe('names that collide', () => {
  it.each([
    ['{"a__b":{"command":"x"},"a_b":{"command":"y"}}', ['a_b-2: x', 'a_b: y']],
    [
      '{"mcpServers":{"a":{"command":"x"},"a":{"command":"y"},"a-2":{"command":"z"}}}',
      ['a: x', 'a-3: y', 'a-2: z'],
    ],
    ['claude mcp add a x\nclaude mcp add a y', ['a: x', 'a-2: y']],
    ['{"patchbay":{"command":"x"},"b":{"command":"y"}}', ['patchbay-2: x', 'b: y']],
    [
      '{"mcpServers":{"a":{"command":"x"}},"servers":{"a":{"command":"x"},"b":{"command":"y"}},"c":{"command":"z"}}',
      ['a: x', 'b: y', 'c: z'],
    ],
  ])('keeps every server of %s', (text, servers) => {
    expect(read(text)).toEqual(servers);
  });

  it('says why one has another name', () => {
    const [renamed] = readServerInput('{"a__b":{"command":"x"},"a_b":{"command":"y"}}').drafts;
    expect(renamed.notes).toContain('It was named "a__b", and "a_b" is taken.');
  });
});

it.each(['claude.exe', '~/.local/bin/claude', 'C:\\bin\\claude.cmd'])(
  'reads two lines that run %s',
  (program) => {
    const { drafts, faults } = readServerInput(
      `${program} mcp add a -- node a ${program} mcp add b -- node b`,
    );
    expect(drafts.map(({ name, value }) => [name, value.args])).toEqual([
      ['a', ['a']],
      ['b', ['b']],
    ]);
    expect(faults).toEqual([]);
  },
);
