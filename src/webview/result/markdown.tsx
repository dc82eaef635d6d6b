import markdownIt, { type Token } from 'markdown-it';
import { createElement, Fragment, type ReactNode, useMemo } from 'react';
import { WebLink, webAddress } from './link';

const parser = markdownIt({ html: false, linkify: true });
parser.linkify.set({ fuzzyLink: false, fuzzyEmail: false });

const elements = /^(p|h[1-6]|blockquote|ul|ol|li|table|thead|tbody|tr|th|td|em|strong|s)$/;

/** Builds elements from the parser's tokens, so that no string of a server's is ever read as HTML. */
export function Markdown({ text }: { text: string }): ReactNode {
  const nodes = useMemo(() => nodesOf(parser.parse(text, {}).values(), false), [text]);
  return createElement('div', { className: 'markdown' }, nodes);
}

/** Takes tokens up to the end of the element that they are in. */
function nodesOf(tokens: Iterator<Token>, inLink: boolean): ReactNode[] {
  const nodes: ReactNode[] = [];
  for (let next = tokens.next(); !next.done && next.value.nesting !== -1; next = tokens.next()) {
    const token = next.value;
    const node =
      token.nesting === 1
        ? container(token, nodesOf(tokens, inLink || token.tag === 'a'))
        : leaf(token, inLink);
    nodes.push(<Fragment key={nodes.length}>{node}</Fragment>);
  }
  return nodes;
}

function container(token: Token, children: ReactNode[]): ReactNode {
  if (token.tag === 'a') return <WebLink target={attribute(token, 'href')}>{children}</WebLink>;
  if (token.hidden || !elements.test(token.tag)) return children;
  const start = attribute(token, 'start') || undefined;
  const className = /center|right/.exec(attribute(token, 'style'))?.[0];
  return createElement(token.tag, { start, className }, children);
}

function leaf(token: Token, inLink: boolean): ReactNode {
  switch (token.type) {
    case 'inline':
      return nodesOf((token.children ?? []).values(), inLink);
    case 'code_inline':
      return <code>{token.content}</code>;
    case 'fence':
    case 'code_block':
      return <pre>{token.content}</pre>;
    case 'softbreak':
    case 'hardbreak':
      return <br />;
    case 'hr':
      return <hr />;
    case 'image':
      return image(attribute(token, 'src'), token.content, inLink);
    default:
      return token.content;
  }
}

/** Loading a remote image would tell its host that the result was read, so it becomes a link. */
function image(source: string, alt: string, inLink: boolean): ReactNode {
  if (source.startsWith('data:image/')) return <img src={source} alt={alt} />;
  const label = `Image: ${alt || (webAddress(source) ?? 'not shown')}`;
  return inLink ? label : <WebLink target={source}>{label}</WebLink>;
}

function attribute(token: Token, name: string): string {
  return String(token.attrGet(name) ?? '');
}
