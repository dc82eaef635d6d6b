import { type OutputUnit, Validator } from '@cfworker/json-schema';
import { log } from '../../core/for-webview';
import { member, pointerKeys } from '../json';

export interface Problem {
  path: string[];
  message: string;
}

/** Errors with these keywords only say that a nested value is wrong, and that value has its own error. */
const announcements = new Set([
  '$ref',
  '$recursiveRef',
  'allOf',
  'if',
  'properties',
  'patternProperties',
  'additionalProperties',
  'unevaluatedProperties',
  'items',
  'prefixItems',
  'additionalItems',
  'unevaluatedItems',
]);

/** Returns no problems if the schema cannot be applied, and leaves the check to the server. */
export function problemsOf(schema: object, value: unknown): Problem[] {
  try {
    const draft = String(member(schema, '$schema')).includes('draft-04') ? '4' : '2020-12';
    // The validator writes into the schema it is given.
    const { errors } = new Validator(structuredClone(schema), draft, false).validate(value);
    const problems = causesOf(errors).map(problemOf);
    return [...new Map(problems.map((problem) => [JSON.stringify(problem.path), problem])).values()];
  } catch (error) {
    log.debug("The form cannot apply the tool's schema", error);
    return [];
  }
}

function causesOf(errors: OutputUnit[]): OutputUnit[] {
  const causes: OutputUnit[] = [];
  for (let index = 0, error = errors[0]; error; error = errors[++index]) {
    if (error.keyword === 'anyOf' || error.keyword === 'oneOf') {
      const branches = branchesOf(error, errors, index + 1);
      index += branches.flat().length;
      causes.push(...closestBranch(error, branches.map(causesOf)));
    } else if (error.keyword !== 'format' && !announcements.has(error.keyword)) {
      // A format is only advice, and servers read "date-time" or "uri" more loosely than the validator.
      causes.push(error);
    }
  }
  return causes;
}

function branchesOf(union: OutputUnit, errors: OutputUnit[], start: number): OutputUnit[][] {
  const prefix = `${union.keywordLocation}/`;
  const branches = new Map<number, OutputUnit[]>();
  let branch: OutputUnit[] = [];
  for (let index = start, error = errors[index]; error; error = errors[++index]) {
    // The error of a `false` schema gives the value's location in place of its own.
    if (error.keyword !== 'false') {
      if (!error.keywordLocation.startsWith(prefix)) break;
      const place = parseInt(error.keywordLocation.slice(prefix.length));
      branch = branches.get(place) ?? [];
      branches.set(place, branch);
    }
    branch.push(error);
  }
  return [...branches.values()];
}

/** The errors of the alternative that the user most likely meant. */
function closestBranch(union: OutputUnit, branches: OutputUnit[][]): OutputUnit[] {
  const rulesOut = ({ keyword, instanceLocation }: OutputUnit): boolean =>
    instanceLocation === union.instanceLocation && ['type', 'not', 'const', 'false'].includes(keyword);
  const distance = (branch: OutputUnit[]): number =>
    branch.reduce((sum, { keyword }) => sum + (keyword === 'const' ? 100 : 1), 0);
  const [closest] = branches
    .filter((branch) => !branch.some(rulesOut))
    .sort((a, b) => distance(a) - distance(b));
  const severalMatch = union.keyword === 'oneOf' && !union.error.includes('(0 matches)');
  if (closest && !severalMatch) return closest;

  const mismatches = branches.flat().filter(({ keyword }) => keyword === 'type');
  if (severalMatch || mismatches.length < branches.length) return [union];
  const types = new Set(mismatches.flatMap(({ error }) => quoted(error).slice(1)));
  const [actual] = quoted(mismatches[0]?.error ?? '');
  return [{ ...union, keyword: 'type', error: JSON.stringify([actual, ...types]) }];
}

function problemOf({ keyword, instanceLocation, error }: OutputUnit): Problem {
  const path = pointerKeys(instanceLocation);
  if (keyword === 'required') {
    const name = error.slice(error.indexOf('"') + 1, error.lastIndexOf('"'));
    return { path: [...path, name], message: 'A value is required.' };
  }
  return { path, message: messageOf(keyword, error) };
}

/** The validator gives its limits only inside its own sentences, which speak of "instances" and "subschemas". */
function messageOf(keyword: string, error: string): string {
  const limit = /(\S+?)\)?\.$/.exec(error)?.[1] ?? '';
  switch (keyword) {
    case 'type': {
      const [actual, ...expected] = quoted(error);
      const kinds = expected.filter((type) => type !== 'null' || expected.length === 1);
      const wanted = kinds.map((type) => `${/^[aeiou]/.test(type) ? 'an' : 'a'} ${type}`).join(' or ');
      return `Must be ${wanted}${actual === 'null' ? ', not null' : ''}.`;
    }
    case 'minimum':
    case 'maximum':
      if (error.includes('or equal')) return error;
      return `Must be at ${keyword === 'minimum' ? 'least' : 'most'} ${limit}.`;
    case 'exclusiveMinimum':
      return `Must be more than ${limit}.`;
    case 'exclusiveMaximum':
      return `Must be less than ${limit}.`;
    case 'minLength':
    case 'maxLength':
    case 'minItems':
    case 'maxItems': {
      const noun = `${keyword.endsWith('Items') ? 'item' : 'character'}${limit === '1' ? '' : 's'}`;
      return `Must have at ${keyword.startsWith('min') ? 'least' : 'most'} ${limit} ${noun}.`;
    }
    case 'enum':
      return error.replace('Instance does not match any of', 'Must be one of');
    case 'const':
      return error.replace('Instance does not match', 'Must be');
    case 'pattern':
      return 'Does not match the pattern in the tool’s schema.';
    case 'false':
      return 'The tool does not take this.';
    case 'anyOf':
    case 'oneOf':
    case 'not':
      return 'Is not one of the values that the tool takes.';
    default:
      return error.replace(/^Instance/, 'The value');
  }
}

function quoted(text: string): string[] {
  return [...text.matchAll(/"(\w+)"/g)].map(([, word = '']) => word);
}
