const secretWord =
  /(?:^|[^a-z])(?:token|secret|passw(?:or)?d|pwd|passphrase|pat|(?:api|access|private)?key|auth|authorization|cookie|credentials?)(?:$|[^a-z])/;

/** Whether a variable, header, flag or argument of this name usually holds a secret. */
export function isSecretName(name: string): boolean {
  return secretWord.test(name.replace(/([a-z])([A-Z])/g, '$1_$2').toLowerCase());
}

/** Tokens whose issuers give them a recognisable shape. Has the `g` flag: use with `matchAll` or `replace`. */
export const knownTokens =
  /\b(?:gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,}|glpat-[\w-]{16,}|sk-[\w-]{20,}|[sr]k_(?:live|test)_\w{16,}|xox[a-z]-[\w-]{10,}|AKIA[A-Z0-9]{16}|AIza[\w-]{30,}|lin_api_\w{20,}|ntn_\w{20,}|npm_\w{30,}|hf_[A-Za-z0-9]{30,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,})/g;

/** The password of a URL such as `postgres://user:password@host`, as group 1. Has the `g` flag. */
export const urlPasswords = /(?<=:\/\/[^\s/:@]{0,128}:)([^\s/@]{1,256})(?=@)/g;
