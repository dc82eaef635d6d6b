import { callerLabels, type Answer, type CallPrompt } from '../core/calls/call';
import { annotationLabels, isDestructive } from '../core/catalog/tool';
import { canBeAllowed } from '../core/policy/decision';
import { oneLine } from '../core/text';
import { allowAlways } from './always';
import { tellError, type Dialogs } from './dialogs';
import type { RuleFiles } from './rule-files';

const once = 'Allow Once';
const forWindow = 'Allow in This Window';
// A dialog collapses ordinary spaces.
const indent = '\u00a0\u00a0';
const always = 'Always Allow…';

/** Nothing is masked here: a mask could cover the very part that the user would object to. */
function detailOf({ server, tool, arguments: args, caller, decision }: CallPrompt): string {
  const labels = tool ? annotationLabels(tool) : [];
  const lines = [
    `Called by: ${callerLabels[caller]}`,
    `Server: ${oneLine(server.id, 200)}${labels.length > 0 ? `, which calls this tool ${labels.join(', ')}` : ''}`,
    `Why you are asked: ${oneLine(decision.reason, 400)}`,
    '',
    Object.keys(args).length > 0 ? JSON.stringify(args, null, indent) : 'No arguments.',
  ];
  return lines.join('\n');
}

/** The question before a call. Dismissing it refuses. */
export async function confirmCall(prompt: CallPrompt, dialogs: Dialogs, rules: RuleFiles): Promise<Answer> {
  const { server, tool, decision } = prompt;
  const isDangerous = tool !== undefined && isDestructive(tool);
  const subject = `${isDangerous ? 'the destructive tool ' : ''}${oneLine(tool?.name ?? '', 80)}`;
  for (;;) {
    const answer = await dialogs.ask({
      title: tool ? `Run ${subject} on ${server.id}?` : `Read from ${server.id}?`,
      detail: detailOf(prompt),
      // An allow rule does not beat an ask rule, so it is offered only where it would end the questions.
      choices: tool && canBeAllowed(decision) ? [once, forWindow, always] : [once],
      refusal: 'Refuse',
      isDangerous,
    });
    if (answer === undefined) return 'refuse';
    if (answer !== always || !tool) return answer === forWindow ? 'window' : 'once';
    if (await allowAlways(prompt, rules).catch(tellError)) return 'once';
  }
}
