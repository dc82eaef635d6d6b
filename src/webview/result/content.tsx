import type { CallToolResult } from '@modelcontextprotocol/client';
import { memo, type ReactNode, useMemo, useState } from 'react';
import { withTaggedNumbers } from '../../core/for-webview';
import { send } from '../channel';
import { size } from '../quantities';
import { JsonTree } from './json-tree';
import { Link, WebLink, webAddress } from './link';
import { clipped, usePaging } from './paging';
import { looksLikeJson, TextBlock } from './text';

type Item = CallToolResult['content'][number];

const itemsAtOnce = 20;

/** Not drawn again for each key that is typed beside it. */
export const Content = memo(function Content({ result }: { result: CallToolResult }): ReactNode {
  const { content, structuredContent } = useMemo(() => withTaggedNumbers(result), [result]);
  const [shown, more] = usePaging(content.length, itemsAtOnce, 'item');
  const items = content.slice(0, shown);
  // Servers are told to repeat structured content as text, and nobody needs to read it twice.
  const repeated = items.some((item) => item.type === 'text' && looksLikeJson(item.text));
  return (
    <>
      {items.map((item, index) => (
        <ContentItem key={index} item={item} />
      ))}
      {more}
      {structuredContent !== undefined && (
        <details className="block part" open={!repeated}>
          <summary>Structured content</summary>
          <JsonTree value={structuredContent} />
        </details>
      )}
      {content.length === 0 && structuredContent === undefined && (
        <p className="muted">The tool returned nothing.</p>
      )}
    </>
  );
});

function ContentItem({ item }: { item: Item }): ReactNode {
  switch (item.type) {
    case 'text':
      return <TextBlock text={item.text} caption="Text" />;
    case 'image':
      return <Binary data={item.data} mimeType={item.mimeType} caption="Image" />;
    case 'audio':
      return <Binary data={item.data} mimeType={item.mimeType} caption="Audio" />;
    case 'resource': {
      const { resource } = item;
      const caption = <>Resource {clipped(resource.uri)}</>;
      return 'text' in resource ? (
        <TextBlock text={resource.text} mimeType={resource.mimeType} caption={caption} />
      ) : (
        <Binary data={resource.blob} mimeType={resource.mimeType} caption={caption} />
      );
    }
    case 'resource_link':
      return <ResourceLink link={item} />;
    default:
      return (
        <div className="block">
          <JsonTree value={item} />
        </div>
      );
  }
}

interface BinaryProps {
  data: string;
  mimeType: string | undefined;
  caption: ReactNode;
}

function Binary({ data, mimeType = 'unknown type', caption }: BinaryProps): ReactNode {
  const [failed, setFailed] = useState(false);
  const [type, kind] = /^(image|audio)\/[\w.+-]+/.exec(mimeType.toLowerCase()) ?? [];
  const media = type && !failed && { src: `data:${type};base64,${data}`, onError: () => setFailed(true) };
  const bytes = Math.floor((data.length * 3) / 4) - (data.endsWith('==') ? 2 : data.endsWith('=') ? 1 : 0);
  return (
    <div className="block">
      <div className="bar">
        <span className="caption">
          {caption} · {clipped(mimeType)} · {size(bytes)}
        </span>
      </div>
      {media && kind === 'image' && <img {...media} alt="Image from the tool" />}
      {media && kind === 'audio' && <audio {...media} controls aria-label="Audio from the tool" />}
      {!media && <p className="muted">This data cannot be shown here.</p>}
    </div>
  );
}

function ResourceLink({ link }: { link: Extract<Item, { type: 'resource_link' }> }): ReactNode {
  const { uri, title, name, description, mimeType } = link;
  return (
    <div className="block">
      <div className="bar">
        <span className="caption">Resource link{mimeType && ` · ${clipped(mimeType)}`}</span>
      </div>
      <p>
        <Link title="Read this resource from the server" onOpen={() => send({ type: 'openResource', uri })}>
          {clipped(title || name || uri)}
        </Link>{' '}
        {webAddress(uri) ? (
          <>
            · <WebLink target={uri}>{clipped(uri)}</WebLink>
          </>
        ) : (
          <span className="muted">{clipped(uri)}</span>
        )}
      </p>
      {description && <p className="muted">{clipped(description, 2000)}</p>}
    </div>
  );
}
