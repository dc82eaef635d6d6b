import { isSecretName, knownTokens, urlPasswords } from '../secrets/patterns';
import { isPlaceholder } from './placeholders';
import type { Value } from './server';

type SecretHolder = Pick<Value, 'text' | 'label' | 'previous' | 'variables'>;

export interface Secret {
  /** Where it starts in the value's text. */
  index: number;
  text: string;
  /** The variable, header, flag or parameter that holds it. */
  label: string;
}

/** Names such as `TOKEN_FILE` and `AUTH_MODE` say something about a secret, and hold none. */
const aboutSecret =
  /(?:file|path|dir|url|uri|endpoint|host|domain|id|name|user|email|mode|type|method|provider|header|prefix|env|var|scopes?|limit|region)$|public|publishable|(?:project|sort|cache|space|primary|partition).?key/i;
const scheme = /^(?:Bearer|Basic|Token|ApiKey) +/i;
const notLiteral = /\s|^[$%~./\\]|\$\{|^[a-z]:[\\/]|:\/\/|\.(?:json|pem|key|txt|env)$|^[A-Z]+(?:_[A-Z]+)+$/;
const stockPassword = /^(?:pass(?:word)?|pwd|secret|postgres|root|admin|test|example|\*+)$/i;
/** `--flag=value`, `NAME=value`, `?name=value`, `Name: value` and `"name": "value"` within a longer text. */
const assignment =
  /(?<![\w.-])([\w.-]{2,80})(?:=|"?: ?"?)(?!\/\/)(?=((?:(?:Bearer|Basic|Token) +)?[^\s&;"',]+))/g;

function literalUnder(label: string, written: string, index: number): Secret | undefined {
  if (written.length < 6 || written.startsWith('$') || !isSecretName(label) || aboutSecret.test(label))
    return undefined;
  const text = written.replace(scheme, '').trimEnd();
  if (notLiteral.test(text) || stockPassword.test(text)) return undefined;
  const isRandom = text.length >= 20 || (text.length >= 8 && /\d/.test(text) && /[a-z]/i.test(text));
  if (!isRandom && !/pass|secret/i.test(label)) return undefined;
  return { index: index + written.trimEnd().length - text.length, text, label };
}

/** The secrets that are written out in a value, by their shape or by the name that they go under. */
export function findSecrets({ text, label: name, previous, variables }: SecretHolder): Secret[] {
  const secrets: Secret[] = [];
  const add = (secret: Secret | undefined): void => {
    if (!secret || isPlaceholder(secret.text)) return;
    const end = secret.index + secret.text.length;
    if (!secrets.some((other) => other.index < end && secret.index < other.index + other.text.length))
      secrets.push(secret);
  };
  const holder = name ?? (previous?.startsWith('--') && !text.startsWith('-') ? previous : undefined);
  if (holder !== undefined) add(literalUnder(holder, text, 0));
  for (const { name: variable, fallback, index, text: written } of variables)
    if (fallback) add(literalUnder(variable, fallback, index + written.length - fallback.length - 1));
  if (text.length < 10) return secrets;

  if (text.includes('://') && text.includes('@')) {
    for (const { 0: password, index } of text.matchAll(urlPasswords))
      if (!/\$\{|^[$%]|\}$/.test(password) && !stockPassword.test(password))
        add({ index, text: password, label: 'password' });
  }
  if (/=|:(?!\/\/)/.test(text)) {
    for (const { 0: lead, 1: label = '', 2: written = '', index } of text.matchAll(assignment))
      if (
        !variables.some((variable) => variable.index < index && index < variable.index + variable.text.length)
      )
        add(literalUnder(label, written, index + lead.length));
  }
  if (text.search(knownTokens) >= 0)
    for (const { 0: token, index } of text.matchAll(knownTokens))
      add({ index, text: token, label: name ?? 'token' });
  return secrets;
}
