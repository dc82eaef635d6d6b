import { Project } from '../support/project';

const inputSchema = { type: 'object', properties: { sql: { type: 'string' } } };

/** A project with a note to read, and a server whose names each agent has to respell. It has a rule of each kind. */
export function shopProject() {
  const project = new Project();
  const tools = ['list', 'Drop.it-now', 'query', 'backup'].map((name) => ({
    name,
    description: name,
    inputSchema,
  }));
  project.servers({
    'My_shop.db': project.scripted('shop', { serverInfo: { name: 'Shop Title Server' }, tools }),
  });
  project.write('.claude/settings.json', {
    permissions: { deny: ['mcp__My_shop_db__Drop_it-now'], ask: ['mcp__My_shop_db__backup'] },
  });
  project.write('.vscode/settings.json', {
    'patchbay.disallowedTools': ['mcp__My_shop_db__query(sql:*DELETE*)'],
  });
  let seen = 0;
  return {
    project,
    note: project.write('note.txt', 'Buy milk.'),
    /** The calls that have reached the server since the last look. */
    received() {
      const calls = project.events('shop').filter(({ call }) => call);
      return calls.slice(seen, (seen = calls.length));
    },
  };
}
