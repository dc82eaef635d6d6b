import { isObject } from '../json';
import { oneLine } from '../text';
import { toolNames } from './tool-names';

export interface Activity {
  doing: string;
  done: string;
  /** Plain text, which a model wrote. */
  subject: string;
}

/** The progress labels for a call of one of the three `patchbay_*` tools. */
export function activityOf({ name, input }: { name: string; input: unknown }): Activity {
  const text = (key: string): string =>
    isObject(input) && typeof input[key] === 'string' ? oneLine(input[key], 120) : '';
  if (name === toolNames.call) return { doing: 'Running', done: 'Ran', subject: text('name') };
  if (name === toolNames.search)
    return {
      doing: 'Searching MCP tools for',
      done: 'Searched MCP tools for',
      subject: text('query') || 'everything',
    };
  return text('uri')
    ? { doing: 'Reading', done: 'Read', subject: text('uri') }
    : { doing: 'Listing the resources of', done: 'Listed the resources of', subject: text('server') };
}
