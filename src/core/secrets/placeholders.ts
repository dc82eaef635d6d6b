const placeholder =
  /<[a-z][\w .'-]{1,80}>(?!.*<\/)|(?<![a-z0-9])(?:your[-_ ][a-z]|replace[-_ ]?(?:me|with)|change[-_]?me|redacted(?![a-z])|x{3,}(?![a-z0-9])|(?:insert|enter|paste)[-_ ](?:api|token|key)|placeholder$|path[\\/]to[\\/])|(?:key|token|secret|password|id|url|path)[-_ ](?:goes[-_ ])?here$|[a-z][-_ ]\*{3,}$|(?<![./])(?:\.\.\.|…)$/i;

/** Whether a text is what a guide wrote for its reader to replace, such as `<token>` or `/path/to/dir`. */
export function isPlaceholder(text: string): boolean {
  return placeholder.test(text);
}
