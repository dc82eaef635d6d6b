/** A value of a past call that the history did not keep as it was sent. The tool panel's page uses this too. */
export interface AlteredValue {
  path: (string | number)[];
  /** What the history has in its place. */
  kept: unknown;
  how: 'masked' | 'cut' | 'partial';
  /** The parts of `kept` that the history wrote. */
  placeholders: string[];
}

/** Arguments to fill a form with. */
export interface Prefill {
  arguments: Record<string, unknown>;
  altered?: AlteredValue[];
}

interface KeptCall {
  arguments: unknown;
  isExact: boolean;
  altered?: AlteredValue['path'][];
}

const masks = /••••|\$\{[^{}\s]{1,200}\}/g;
const cutNotice = /… \(\d+ characters in all\)$/;

/** What the history has of a call's arguments, and which of them have to be given again. */
export function prefillOf(call: KeptCall): Required<Prefill> {
  const args = isContainer(call.arguments) ? call.arguments : {};
  if (call.isExact) return { arguments: args, altered: [] };
  // Calls that were stored before the history listed the paths show them only by their text.
  const paths = call.altered ?? pathsWithSigns(args, []);
  return { arguments: args, altered: (paths.length > 0 ? paths : [[]]).map((path) => alteredAt(args, path)) };
}

function alteredAt(args: object, path: AlteredValue['path']): AlteredValue {
  const kept = path.reduce<unknown>((value, key) => (isContainer(value) ? value[key] : undefined), args);
  if (typeof kept !== 'string') {
    const placeholders = Object.keys(isContainer(kept) ? kept : {}).filter(
      (key) => placeholdersIn(key).length > 0,
    );
    return { path, kept, how: 'partial', placeholders };
  }
  return { path, kept, how: cutNotice.test(kept) ? 'cut' : 'masked', placeholders: placeholdersIn(kept) };
}

function placeholdersIn(text: string): string[] {
  // Text that is only cut may hold `${NAME}` of its own, and will again when it is entered anew.
  const [notice] = cutNotice.exec(text) ?? [];
  if (notice === undefined) return [...new Set(text.match(masks))];
  return text.includes('••••') ? [notice, '••••'] : [notice];
}

function pathsWithSigns(value: unknown, path: AlteredValue['path']): AlteredValue['path'][] {
  if (typeof value === 'string') return placeholdersIn(value).length > 0 ? [path] : [];
  if (!isContainer(value)) return [];
  return Object.entries(value).flatMap(([key, item]) =>
    pathsWithSigns(item, [...path, Array.isArray(value) ? Number(key) : key]),
  );
}

function isContainer(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}
