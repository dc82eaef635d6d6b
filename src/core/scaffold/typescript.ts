import { jsonFile, type Starter, type StarterContext } from './starter';

const main = 'src/server.ts';

const source = (name: string): string => `import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';

const notes = new Map([
  ['welcome', 'Your server works. Replace these notes with something of your own.'],
  ['testing', 'The .mcp-calls.json file in this folder holds calls that run as tests.'],
]);

function createServer(): McpServer {
  const server = new McpServer({ name: ${JSON.stringify(name)}, version: '0.1.0' });

  // A model picks a tool by its description, so say what it does and when to use it.
  server.registerTool(
    'list_notes',
    {
      description: 'List the titles of all notes. Use it to find a title for read_note.',
      annotations: { readOnlyHint: true },
    },
    () => ({ content: [{ type: 'text', text: [...notes.keys()].join('\\n') }] }),
  );

  server.registerTool(
    'read_note',
    {
      description: 'Read the text of one note.',
      inputSchema: z.object({ title: z.string().describe('The title of the note, such as "welcome".') }),
      annotations: { readOnlyHint: true },
    },
    ({ title }) => {
      // Log to stderr. Stdout carries the protocol, and console.log would corrupt it.
      console.error(\`Reading the note "\${title}"\`);
      const note = notes.get(title);
      if (note === undefined) {
        // The model reads this error, so tell it what to do next.
        const text = \`There is no note "\${title}". Call list_notes to see the titles.\`;
        return { isError: true, content: [{ type: 'text', text }] };
      }
      return { content: [{ type: 'text', text: note }] };
    },
  );

  return server;
}

serveStdio(createServer);
`;

export function typescriptStarter(context: StarterContext): Starter {
  const manifest = {
    private: true,
    type: 'module',
    engines: { node: '>=20' },
    scripts: { start: `tsx ${main}`, check: 'tsc' },
    dependencies: { '@modelcontextprotocol/server': '2.6.0', tsx: '4.23.16', zod: '4.6.7' },
    devDependencies: { '@types/node': '20.19.43', typescript: '6.0.3' },
  };
  const compilerOptions = {
    target: 'ES2023',
    module: 'NodeNext',
    types: ['node'],
    strict: true,
    skipLibCheck: true,
    noEmit: true,
  };
  return {
    files: {
      [main]: source(context.name),
      'package.json': jsonFile(manifest),
      'tsconfig.json': jsonFile({ compilerOptions, include: ['src'] }),
      '.gitignore': 'node_modules/\n',
    },
    main,
    watchGlob: 'src/**/*.ts',
    // Node 20 cannot run TypeScript by itself, and `npx` would look for tsx in the workspace's root.
    entry: {
      type: 'stdio',
      command: 'node',
      args: [context.locate('node_modules/tsx/dist/cli.mjs'), context.locate(main)],
    },
    setup: [{ command: 'npm', args: ['install'] }],
  };
}
