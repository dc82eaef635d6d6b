import type { ReactNode } from 'react';

interface Props<View> {
  label: string;
  views: readonly View[];
  current: View;
  unavailable?: View;
  onChange: (view: View) => void;
}

export function ViewSwitch<View extends string>(props: Props<View>): ReactNode {
  return (
    <div className="switch" role="group" aria-label={props.label}>
      {props.views.map((view) => (
        <button
          key={view}
          type="button"
          aria-pressed={view === props.current}
          disabled={view === props.unavailable}
          onClick={() => {
            if (view !== props.current) props.onChange(view);
          }}
        >
          {view}
        </button>
      ))}
    </div>
  );
}
