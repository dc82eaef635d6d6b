import { callerLabels, type CallPrompt } from '../calls/call';
import { annotationLabels, isDestructive } from '../catalog/tool';
import { oneLine } from '../text';

/**
 * The words of the question before a call. Nothing in them is masked: a mask could cover the very part that the
 * user would object to.
 */
export function callQuestionOf(
  { server, tool, arguments: args, caller, decision }: CallPrompt,
  hasChanged = false,
): { title: string; detail: string; quote: string | undefined; isDangerous: boolean } {
  const isDangerous = tool !== undefined && isDestructive(tool);
  const warning = isDangerous ? ' It is destructive.' : '';
  const serverId = oneLine(server.id, 200);
  const labels = tool ? annotationLabels(tool) : [];
  const detail = [
    `Called by: ${callerLabels[caller]}`,
    labels.length > 0 && `Its server calls it: ${labels.join(', ')}`,
    `Why you are asked: ${oneLine(decision.reason, 400)}`,
    hasChanged && decision.cause !== 'changed' && 'The tool has also changed since you accepted it.',
    Object.keys(args).length === 0 && 'It has no arguments.',
  ];
  return {
    title: tool ? `Run ${oneLine(tool.name, 200)} on ${serverId}?${warning}` : `Read from ${serverId}?`,
    detail: detail.filter(Boolean).join('\n'),
    quote: Object.keys(args).length > 0 ? JSON.stringify(args, null, 2) : undefined,
    isDangerous,
  };
}
