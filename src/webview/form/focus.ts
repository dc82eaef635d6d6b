export function focusFirstControl(container: Element | null | undefined): void {
  container?.querySelector<HTMLElement>('input, textarea, select, button:not(.link)')?.focus();
}

/** Returns whether any field has a problem. */
export function focusFirstProblem(container: Element | null): boolean {
  const marked = container?.querySelector<HTMLElement>('[aria-invalid="true"], [data-invalid="true"]');
  marked?.focus();
  return Boolean(marked);
}
