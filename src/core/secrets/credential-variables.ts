import { findShapedSecrets } from './find';

/** Wider than `isSecretName`, since a variable that is withheld by mistake does little harm. */
const anywhere =
  /TOKEN|SECRET|PASSW|PASS_?(?:PHRASE|CODE)|KEY|AUTH|COOKIE|CREDENTIAL|DSN|JWT|BEARER|WEBHOOK|MNEMONIC|CONN(?:ECTION)?_?STR/i;
const asWord = /(?:^|_)(?:PAT|PW|PIN|T?OTP|CREDS?|SALT|SAS|SIGNATURE)(?:_|$)|_PWD|PWD_|PASS(?:_|$)/i;
/** A password manager's session, but not the desktop's, through which a helper reaches the keyring. */
const session = /^(?:OP|BW)_SESSION/i;
const passwordInValue = /(?:^|[;?&\s])(?:password|pwd)=/i;

/** Whether a variable of the environment may hold a credential, by its name or by the look of its value. */
export function mayHoldCredential(name: string, value = ''): boolean {
  return (
    [anywhere, asWord, session].some((pattern) => pattern.test(name)) ||
    passwordInValue.test(value) ||
    findShapedSecrets(value).length > 0
  );
}
