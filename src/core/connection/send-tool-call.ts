/**
 * The key of the one method that sends a tool call. Besides the sessions that have the method, only the gate
 * may import this file, so no other code has a way to a server's tools.
 */
export const sendToolCall = Symbol('sendToolCall');
