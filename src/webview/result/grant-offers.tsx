import type { ReactNode } from 'react';
import { send } from '../channel';
import type { GrantOffer } from '../messages';

export function GrantOffers({ offers }: { offers: readonly GrantOffer[] }): ReactNode {
  if (offers.length === 0) return null;
  return (
    <ul className="offers" aria-label="Refused by the sandbox" aria-live="polite">
      {offers.map(({ id, ability, isAllowed }) => (
        <li key={id}>
          <span>
            {isAllowed
              ? `It may now ${ability}. Run the tool again.`
              : `The sandbox did not let it ${ability}.`}
          </span>
          <button
            type="button"
            aria-label={`${isAllowed ? 'Allowed' : 'Allow it'} to ${ability}`}
            disabled={isAllowed}
            onClick={() => send({ type: 'allow', id })}
          >
            {isAllowed ? 'Allowed' : 'Allow'}
          </button>
        </li>
      ))}
    </ul>
  );
}
