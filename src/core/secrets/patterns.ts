const secretWord =
  /(?:^|[^a-z])(?:pwd|pat|(?:api|access|private|secret)?keys?|auth|authorization|cookies?|credentials?)(?:$|[^a-z])|(?:token|secrets?|passw(?:or)?ds?|passphrase)(?:$|[^a-z])|[^a-z]pass$/;

/** Names such as `TOKEN_FILE` and `AUTH_MODE` say something about a secret, and hold none. */
const aboutSecret =
  /(?:file|path|dir|url|uri|endpoint|host|domain|id|name|user|email|mode|type|method|provider|header|prefix|env|var|scopes?|limit|region|description|title|count|length)$|public|publishable/;

/** Keys and tokens that identify a thing or a place in a list, and unlock nothing. */
const identifier =
  /(?:project|issue|epic|board|sort|cache|space|primary|foreign|partition|row|object|parent|idempotency|routing|flag|translation).?keys?$|(?:progress|page|next|continuation|sync).?token/;

/** Among a tool's arguments a "key" is most often a name in a map, unless it is one of these. */
const credentialKey =
  /(?:api|access|private|secret|auth|licen[sc]e|signing|encryption|master|admin|app|client|service|subscription|account|ssh).?keys?/;

function wordsOf(name: string): string {
  return name.replace(/([a-z])([A-Z])/g, '$1_$2').toLowerCase();
}

/** Whether the name of a variable, header, flag or parameter has a word such as "token" in it. */
export function isSecretName(name: string): boolean {
  return secretWord.test(wordsOf(name));
}

/** Whether the name says that its value is a fact such as a path or an id, whatever else the name holds. */
export function namesPlainFact(name: string): boolean {
  const words = wordsOf(name);
  return aboutSecret.test(words) || identifier.test(words);
}

/** Whether an argument of this name is a secret whatever its value: `apiKey` is, `issueKey` is not. */
export function isSecretArgument(name: string): boolean {
  const words = wordsOf(name);
  if (!secretWord.test(words) || namesPlainFact(name)) return false;
  return credentialKey.test(words) || secretWord.test(words.replace(/keys?/g, ''));
}

/** A default that guides and container images use. It is also an ordinary word, so it turns up in names. */
export function isStockPassword(text: string): boolean {
  return /^(?:pass(?:word)?|pwd|secret|postgres|mysql|redis|mongo|neo4j|guest|root|admin|test|example|\*+)$/i.test(
    text,
  );
}

/** Tokens whose issuers give them a recognisable shape. Has the `g` flag: use with `matchAll` or `replace`. */
export const knownTokens =
  /\b(?:gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,}|glpat-[\w-]{16,}|sk-[\w-]{20,}|[sr]k_(?:live|test)_\w{16,}|xox[a-z]-[\w-]{10,}|AKIA[A-Z0-9]{16}|AIza[\w-]{30,}|lin_api_\w{20,}|ntn_\w{20,}|npm_\w{30,}|hf_[A-Za-z0-9]{30,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,})|-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[A-Za-z0-9+/=\s\\]{40,}(?:-----END [A-Z ]{0,20}PRIVATE KEY-----)?/g;

/** The password of a URL such as `postgres://user:password@host`, as group 1. Has the `g` flag. */
export const urlPasswords = /(?<=:\/\/[^\s/:@]{0,128}:)([^\s/@]{1,256})(?=@)/g;
