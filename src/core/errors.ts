import { oneLine } from './text';

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The system's code, such as `ENOENT`, of an error or of the error that caused it. */
export function systemCodeOf(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  const own = 'code' in error && typeof error.code === 'string' ? error.code : undefined;
  return systemCodeOf(error.cause) ?? own;
}

/** Whether a file operation failed only because nothing is at the path. */
export function isMissingFile(error: unknown): boolean {
  const code = systemCodeOf(error);
  return code === 'ENOENT' || code === 'ENOTDIR';
}

/**
 * The error's code or class, such as `ECONNRESET` or `SyntaxError`. Log this in place of a message that could
 * quote a URL, a response or a file, since those can hold secrets that the mask does not know.
 */
export function errorKindOf(error: unknown): string {
  return oneLine(systemCodeOf(error) ?? (error instanceof Error ? error.name : typeof error), 60);
}
