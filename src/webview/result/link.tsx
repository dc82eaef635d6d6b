import type { ReactNode } from 'react';
import { send } from '../channel';

/** Undefined for anything but an http or https address. */
export function webAddress(text: string): string | undefined {
  return /^https?:\/\//i.test(text) && URL.canParse(text) ? new URL(text).href : undefined;
}

/** Only a web address becomes a link. Any other target leaves its text. */
export function WebLink({ target, children }: { target: string; children: ReactNode }): ReactNode {
  const url = webAddress(target);
  if (url === undefined) return children;
  return (
    <Link title={url} onOpen={() => send({ type: 'openLink', url })}>
      {children}
    </Link>
  );
}

interface Props {
  title: string;
  onOpen: () => void;
  children: ReactNode;
}

/** Has no `href`, because VS Code opens any that is clicked, whatever the page does about it. */
export function Link({ title, onOpen, children }: Props): ReactNode {
  return (
    <span
      role="link"
      className="link"
      tabIndex={0}
      title={title}
      onClick={onOpen}
      onKeyDown={({ key }) => {
        if (key === 'Enter') onOpen();
      }}
    >
      {children}
    </span>
  );
}
