import { maxGatewayName, plainName } from '../catalog/names';
import { tokensOf, type CatalogTool } from '../catalog/tool';
import { normaliseName } from '../config/entries/names';
import { isObject } from '../json';
import { repairedSchemaOf, schemaTroubles } from '../llm/schema';
import { resolveSchema } from '../schema/defaults';
import type { ServerSnapshot } from '../servers/snapshot';
import { count, oneLine } from '../text';

interface Check {
  heading: string;
  advice: string;
  /** Markdown that follows the tool's name, which may be empty. Undefined when the tool passes. */
  find(tool: CatalogTool): string | undefined;
}

const maxApiName = 64;
const maxListed = 50;
const maxDetails = 10;
const costliestShown = 5;

const checks: Check[] = [
  {
    heading: 'Schemas that model APIs refuse',
    advice:
      'Patchbay rewrites these for models. A client that sends them as they are can have its whole request refused.',
    find: ({ inputSchema }) => details(schemaTroubles(inputSchema)),
  },
  {
    heading: 'Names that are too long',
    advice: `Model APIs take ${maxApiName} characters, and clients put the server's name before the tool's. Shorten either.`,
    find(tool) {
      if (tool.fullName.length > maxApiName) return `its full name has ${tool.fullName.length} characters`;
      return plainName(tool).length > maxGatewayName ? "it is shortened in VS Code's tool list" : undefined;
    },
  },
  {
    heading: 'Names that clients change',
    advice: 'Model APIs take only ASCII letters, digits, `_` and `-` in a name.',
    find: ({ name, fullName }) => (normaliseName(name) === name ? undefined : `it becomes ${code(fullName)}`),
  },
  {
    heading: 'Tools without a description',
    advice: 'A model finds and picks a tool by its description. Say what it does, and when to use it.',
    find: ({ description }) => (description?.trim() ? undefined : ''),
  },
  {
    heading: 'Parameters without a description',
    advice: 'A model has to guess what these mean. Give the format, the unit or an example.',
    find: ({ inputSchema }) => details(undescribed(inputSchema)),
  },
];

/** A Markdown report of what will trouble a model in the tools that the server last listed. */
export function reviewServer(server: ServerSnapshot): string {
  const title = `# Check of ${code(server.id)}`;
  const { tools, catalog, block, failure, notices } = server;
  if (!catalog) {
    const cause = block?.reason ?? failure?.message;
    const step = cause === undefined ? 'Start it, then check it again.' : code(cause, 1000);
    return `${title}\n\nIts tools have not been listed. ${step}\n`;
  }
  const findings = [
    ...section(
      'Faults at run time',
      'Patchbay worked around these. Another client may not.',
      notices.map((notice) => code(notice, 1000)),
    ),
    ...checks.flatMap((check) => section(check.heading, check.advice, itemsOf(check, tools))),
  ];
  const summary = `It has ${count(tools.length, 'tool')}, whose definitions cost a model about ${count(tokensOf(tools), 'token')} in each request that offers them.`;
  const costliest = tools
    .toSorted((a, b) => tokensOf([b]) - tokensOf([a]))
    .slice(0, costliestShown)
    .map((tool) => `${code(tool.name)}: about ${count(tokensOf([tool]), 'token')}`);
  const blocks = [
    title,
    tools.length > 0 ? summary : 'It has no tools.',
    ...(findings.length > 0 ? findings : ['Nothing was found that would trouble a model.']),
    ...section(
      'The most costly tools',
      'Shorter descriptions and smaller schemas save the most here.',
      costliest,
    ),
  ];
  return `${blocks.join('\n\n')}\n`;
}

function itemsOf(check: Check, tools: readonly CatalogTool[]): string[] {
  return tools.flatMap((tool) => {
    const found = check.find(tool);
    return found === undefined ? [] : code(tool.name) + (found && `: ${found}`);
  });
}

function section(heading: string, advice: string, items: string[]): string[] {
  if (items.length === 0) return [];
  const list = firstOf(items, maxListed).map((item) => `- ${item}`);
  return [`## ${heading}`, advice, list.join('\n')];
}

function details(texts: string[]): string | undefined {
  return texts.length > 0
    ? firstOf(
        texts.map((text) => code(text)),
        maxDetails,
      ).join(', ')
    : undefined;
}

function firstOf(items: string[], limit: number): string[] {
  return items.length > limit ? [...items.slice(0, limit), `and ${items.length - limit} more`] : items;
}

function undescribed(inputSchema: object): string[] {
  const root = repairedSchemaOf(inputSchema);
  const isDescribed = (schema: unknown): boolean => {
    const { description, anyOf } = resolveSchema(schema, root);
    const choices = Array.isArray(anyOf)
      ? anyOf.map((choice) => resolveSchema(choice, root).description)
      : [];
    return [description, ...choices].some((text) => typeof text === 'string' && text.trim() !== '');
  };
  const parameters = isObject(root.properties) ? Object.entries(root.properties) : [];
  return parameters.filter(([, schema]) => !isDescribed(schema)).map(([name]) => name);
}

/** A server's text as a code span, in which no link, image or HTML is read. */
function code(text: string, length = 200): string {
  const line = oneLine(text, length) || ' ';
  const longestRun = Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length));
  const fence = '`'.repeat(longestRun + 1);
  return longestRun > 0 ? `${fence} ${line} ${fence}` : `${fence}${line}${fence}`;
}
