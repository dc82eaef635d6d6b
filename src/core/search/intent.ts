import { lazy } from '../lazy';
import { stem, termsOf } from './terms';

type Action = 'read' | 'create' | 'update' | 'delete';

/** What a query asks for, or a tool's name offers. It tells apart siblings such as `key_get` and `key_list`. */
export interface Intent {
  actions: readonly Action[];
  /** The term of the thing acted on: "rule" in `firewall_rule_list` and in "show the rules of my server". */
  subject: string | undefined;
  number: 'one' | 'many' | undefined;
}

const VERBS: [Action, string][] = [
  ['read', 'get list show fetch retrieve read view display describe find search query check what which'],
  ['create', 'create add new make generate insert append write save set upload import'],
  ['update', 'update modify edit change set rename replace configure patch move write'],
  ['delete', 'delete remove drop erase destroy clear purge'],
];

const actionsByVerb = lazy(() => {
  const table = new Map<string, Action[]>();
  for (const [action, verbs] of VERBS) {
    for (const verb of verbs.split(' ')) table.set(verb, [...(table.get(verb) ?? []), action]);
  }
  return table;
});

const ENDS_OBJECT = /^(?:in|for|from|of|on|to|with|under|at|by|that|using|named|called|are|is|do|does)$/;
const MEANS_MANY = /^(?:lists?|all)$/;
const PLURAL = /[^siu]s$/;
const PLURAL_OF_ONE_THING = /^(?:details|properties|contents)$/;

export function intentOfQuery(words: readonly string[]): Intent {
  // The first two words are skipped for the sake of "what are" and "search for".
  const end = words.findIndex((word, index) => index > 1 && ENDS_OBJECT.test(word));
  const object = words.at(end < 0 ? -1 : end - 1) ?? '';
  const many = isPlural(object) || words.some((word) => MEANS_MANY.test(word));
  return { actions: actionsOf(words), subject: stem(object), number: many ? 'many' : 'one' };
}

export function intentOfTool(name: readonly string[], summary: readonly string[]): Intent {
  const subject = termsOf(name.filter((word) => !actionsByVerb().has(word))).at(-1);
  return { actions: actionsOf(name), subject, number: numberOfTool(name, summary) };
}

function numberOfTool(name: readonly string[], summary: readonly string[]): Intent['number'] {
  if (name.includes('list')) return 'many';
  // Many "get" tools list everything when given no name, and their summary says so.
  const mayList = isPlural(name.at(-1) ?? '') || summary.some((word) => MEANS_MANY.test(word));
  return name.includes('get') && !mayList ? 'one' : undefined;
}

function actionsOf(words: readonly string[]): Action[] {
  return [...new Set(words.flatMap((word) => actionsByVerb().get(word) ?? []))];
}

function isPlural(word: string): boolean {
  return PLURAL.test(word) && !PLURAL_OF_ONE_THING.test(word);
}
