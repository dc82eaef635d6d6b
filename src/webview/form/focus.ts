export function focusFirstControl(container: Element | null | undefined): void {
  container?.querySelector<HTMLElement>('input, textarea, select, button:not(.link)')?.focus();
}
