import { isArray, isObject, type JsonObject } from '../json';

export interface Template {
  /** The name to suggest for the server. */
  name: string;
  label: string;
  description: string;
  /** What the user must have for it to work, to follow the word "Needs". */
  needs: string;
  /** The maker's instructions. */
  source: string;
  /** Secrets are written as `${NAME}`, and are asked for when the server starts. */
  value: JsonObject;
  questions: Question[];
}

/** A prompt for a file path that the template needs. */
export interface Question {
  /** The text in `value` that the answer replaces. */
  placeholder: string;
  prompt: string;
  suggestion: string;
  /** Converts the answer to the form that the server expects. */
  write: (answer: string) => string;
}

// The reference servers for Postgres and SQLite are archived, and neither database has one of its own.
const dbhub = ['-y', '@bytebase/dbhub@2.1.0', '--transport', 'stdio'];
const dbhubSource = 'https://github.com/bytebase/dbhub';

/** After `sqlite:///`, DBHub reads a path from the root of the disk unless it starts with a dot, `~` or a drive. */
function sqlitePath(path: string): string {
  // A path that starts with a variable is assumed to be absolute, as it usually is.
  const isAnchored = /^(?:[\\/]|[A-Za-z]:[\\/]|(?:\.\.?|~)[\\/]|\$\{)/.test(path);
  return (isAnchored ? path : `./${path}`).replace(/[%?]/g, encodeURIComponent);
}

export const templates: Template[] = [
  {
    name: 'filesystem',
    label: 'Filesystem',
    description: 'Read and write files in the workspace',
    needs: 'Node.js',
    source: 'https://github.com/modelcontextprotocol/servers/tree/main/src/filesystem',
    value: {
      type: 'stdio',
      command: 'npx',
      // The folder becomes the server's root, so a user narrows it by editing this argument.
      args: ['-y', '@modelcontextprotocol/server-filesystem@2026.8.31', '.'],
    },
    questions: [],
  },
  {
    name: 'github',
    label: 'GitHub',
    description: 'Repositories, issues and pull requests',
    needs: 'a personal access token',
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
    description: 'Query a database through DBHub',
    needs: 'Node.js 22.5 or later, and a postgres:// connection string',
    source: dbhubSource,
    value: { type: 'stdio', command: 'npx', args: dbhub, env: { DSN: '${DATABASE_URL}' } },
    questions: [],
  },
  {
    name: 'slack',
    label: 'Slack',
    description: 'Search and send messages',
    needs: 'the user token of a Slack app that has MCP turned on',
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
    description: 'Issues, projects and comments',
    needs: 'a sign-in through the browser',
    source: 'https://linear.app/docs/mcp',
    value: { type: 'http', url: 'https://mcp.linear.app/mcp' },
    questions: [],
  },
  {
    name: 'playwright',
    label: 'Playwright',
    description: 'Drive a web browser',
    needs: 'Node.js 20 or later, and Google Chrome',
    source: 'https://github.com/microsoft/playwright-mcp',
    value: { type: 'stdio', command: 'npx', args: ['-y', '@playwright/mcp@0.0.86'] },
    questions: [],
  },
  {
    name: 'notion',
    label: 'Notion',
    description: 'Search and edit pages and databases',
    needs: 'a sign-in through the browser',
    source: 'https://developers.notion.com/docs/get-started-with-mcp',
    value: { type: 'http', url: 'https://mcp.notion.com/mcp' },
    questions: [],
  },
  {
    name: 'sqlite',
    label: 'SQLite',
    description: 'Query a database file through DBHub',
    needs: 'Node.js 22.13 or later',
    source: dbhubSource,
    value: { type: 'stdio', command: 'npx', args: [...dbhub, '--dsn', 'sqlite:///<file>'] },
    questions: [
      {
        placeholder: '<file>',
        prompt: 'The database file, by its full path or from the workspace folder. A missing one is created.',
        suggestion: 'data.db',
        write: sqlitePath,
      },
    ],
  },
];

/** `answers` are keyed by placeholder. A question with no answer takes its suggestion. */
export function fillTemplate({ value, questions }: Template, answers: Record<string, string>): JsonObject {
  const fillText = (text: string): string =>
    questions.reduce(
      (result, { placeholder, suggestion, write }) =>
        result.replaceAll(placeholder, () => write(answers[placeholder] ?? suggestion)),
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
