import type { Container } from './nodes';
import { endOf, type Span } from './text';

/** The comments next to a member that belong to it. */
export interface AttachedComments {
  /** On the lines right above it, or in front of it on its line. */
  leading: Span[];
  /** Between it and its comma, or at the end of its last line. */
  trailing: Span[];
}

/** Matches JSON that was commented out. That is a disabled member, not a comment on the next one. */
const disabledCode = /^\/[/*]\s*(?:"[^"]*"\s*:|[}\]],?\s*$)/;

const breaksIn = (gap: string): number => gap.match(/\r\n|\r|\n/g)?.length ?? 0;

export function within(spans: readonly Span[], start: number, end: number): Span[] {
  return spans.filter(({ offset }) => start <= offset && offset < end);
}

/** A comment above a blank line is not attached to the member below, since it may be a heading for several. */
export function attachedComments(
  text: string,
  comments: readonly Span[],
  parent: Container,
  member: Span,
): AttachedComments {
  const members: readonly Span[] = parent.members;
  const index = members.indexOf(member);
  const [commaBefore = parent.offset, commaAfter = endOf(member)] = [
    parent.commas[index - 1],
    parent.commas[index],
  ];
  const next = members[index + 1];
  const breaksBetween = (start: number, end: number): number => breaksIn(text.slice(start, end));

  const leading: Span[] = [];
  for (const comment of within(comments, commaBefore, member.offset).reverse()) {
    const endsEarlierLine =
      breaksBetween(commaBefore, comment.offset) === 0 && breaksBetween(commaBefore, member.offset) > 0;
    const isApart = breaksBetween(endOf(comment), (leading[0] ?? member).offset) > 1;
    if (endsEarlierLine || isApart || disabledCode.test(text.slice(comment.offset, endOf(comment)))) break;
    leading.unshift(comment);
  }
  const trailing = within(comments, endOf(member), next?.offset ?? endOf(parent)).filter(
    ({ offset }) =>
      offset < commaAfter ||
      (breaksBetween(commaAfter, offset) === 0 && (!next || breaksBetween(commaAfter, next.offset) > 0)),
  );
  return { leading, trailing };
}

/** What a comment says, line by line, without its marks. */
export function linesOf(comment: string): string[] {
  const lines = comment.startsWith('//')
    ? [comment.slice(2)]
    : comment
        .slice(2, -2)
        .replace(/^[ \t]*\*+(?=\s|$)/gm, '')
        .split(/[\r\n]+/);
  return lines.map((line) => line.trim()).filter((line) => line !== '');
}
