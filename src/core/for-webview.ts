// The door for the tool panel's page. Nothing behind it needs Node.js.
export type { AlteredValue } from './calls/history-prefill';
export { holdsRounded, numberFault, numberFaultIn } from './numbers/long-numbers';
export { withTaggedNumbers } from './numbers/results';
export { digitsOf, parseTagged } from './numbers/tagged';
export { log, onLogLine, type LogLine } from './log';
export { isQuickToCheck } from './schema/cost';
