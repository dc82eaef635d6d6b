import { isArray, isObject, type JsonObject } from '../json';

export interface Template {
  /** The name to suggest for the server. */
  name: string;
  label: string;
  description: string;
  /** The maker's instructions. */
  source: string;
  /** Secrets stand as `${NAME}`, and are asked for when the server starts. */
  value: JsonObject;
  questions: Question[];
}

export interface Question {
  /** The text in `value` that the answer replaces. */
  placeholder: string;
  prompt: string;
  suggestion?: string;
}

// The reference servers for Postgres and SQLite are archived, and neither database has one of its own.
const dbhub = ['-y', '@bytebase/dbhub@2.1.0', '--transport', 'stdio'];
const dbhubSource = 'https://github.com/bytebase/dbhub';

export const templates: Template[] = [
  {
    name: 'filesystem',
    label: 'Filesystem',
    description: 'Read and write files in the workspace',
    source: 'https://github.com/modelcontextprotocol/servers/tree/main/src/filesystem',
    value: {
      type: 'stdio',
      command: 'npx',
      // It takes the client's roots in place of its arguments, so no other folder can be offered here.
      args: ['-y', '@modelcontextprotocol/server-filesystem@2026.8.31', '.'],
    },
    questions: [],
  },
  {
    name: 'github',
    label: 'GitHub',
    description: 'Repositories, issues and pull requests. Needs a personal access token',
    source:
      'https://github.com/github/github-mcp-server/blob/main/docs/installation-guides/install-claude.md',
    value: {
      type: 'http',
      url: 'https://api.githubcopilot.com/mcp/',
      headers: { Authorization: 'Bearer ${GITHUB_PAT}' },
    },
    questions: [],
  },
  {
    name: 'postgres',
    label: 'Postgres',
    description: 'Query a database through DBHub. Needs a postgres:// connection string',
    source: dbhubSource,
    value: { type: 'stdio', command: 'npx', args: dbhub, env: { DSN: '${DATABASE_URL}' } },
    questions: [],
  },
  {
    name: 'slack',
    label: 'Slack',
    description: 'Search and send messages. Needs the user token of a Slack app that has MCP turned on',
    source: 'https://docs.slack.dev/ai/slack-mcp-server/',
    // Slack registers no OAuth clients on the fly, and the client IDs in its guides belong to other products.
    value: {
      type: 'http',
      url: 'https://mcp.slack.com/mcp',
      headers: { Authorization: 'Bearer ${SLACK_USER_TOKEN}' },
    },
    questions: [],
  },
  {
    name: 'linear',
    label: 'Linear',
    description: 'Issues, projects and comments. Signs in through the browser',
    source: 'https://linear.app/docs/mcp',
    value: { type: 'http', url: 'https://mcp.linear.app/mcp' },
    questions: [],
  },
  {
    name: 'playwright',
    label: 'Playwright',
    description: 'Drive a web browser',
    source: 'https://github.com/microsoft/playwright-mcp',
    value: { type: 'stdio', command: 'npx', args: ['-y', '@playwright/mcp@0.0.86'] },
    questions: [],
  },
  {
    name: 'notion',
    label: 'Notion',
    description: 'Search and edit pages and databases. Signs in through the browser',
    source: 'https://developers.notion.com/docs/get-started-with-mcp',
    value: { type: 'http', url: 'https://mcp.notion.com/mcp' },
    questions: [],
  },
  {
    name: 'sqlite',
    label: 'SQLite',
    description: 'Query a database file through DBHub',
    source: dbhubSource,
    // After four slashes DBHub takes the path as it is, relative or absolute.
    value: { type: 'stdio', command: 'npx', args: [...dbhub, '--dsn', 'sqlite:////<file>'] },
    questions: [{ placeholder: '<file>', prompt: 'The database file', suggestion: 'data.db' }],
  },
];

/** `answers` are keyed by placeholder. A question with no answer takes its suggestion. */
export function fillTemplate({ value, questions }: Template, answers: Record<string, string>): JsonObject {
  const fillText = (text: string): string =>
    questions.reduce(
      (result, { placeholder, suggestion }) =>
        result.replaceAll(placeholder, () => answers[placeholder] ?? suggestion ?? placeholder),
      text,
    );
  const fill = (item: unknown): unknown => {
    if (typeof item === 'string') return fillText(item);
    if (isArray(item)) return item.map(fill);
    return isObject(item) ? fillObject(item) : item;
  };
  const fillObject = (object: JsonObject): JsonObject =>
    Object.fromEntries(Object.entries(object).map(([key, item]) => [key, fill(item)]));
  return fillObject(value);
}
