/** Runs in the page. The arguments that a person would read off the form, from its text and controls alone. */
export function readShownForm(): unknown {
  const sentAs = (text = ''): unknown =>
    text.startsWith('Sent as ') ? JSON.parse(text.slice(8)) : undefined;
  const frameOf = (element: Element) =>
    element.matches('.field') ? element : element.querySelector('.field')!;
  const own = (frame: Element, selector: string) => frame.querySelector(`:scope > ${selector}`);

  const readControl = (control: Element): unknown => {
    if (control instanceof HTMLSelectElement) {
      const { text } = control.selectedOptions[0]!;
      return control.selectedIndex === 0 ? sentAs(text) : { chosenLabel: text };
    }
    if (!(control instanceof HTMLInputElement || control instanceof HTMLTextAreaElement)) return undefined;
    if (control instanceof HTMLInputElement && control.type === 'checkbox') return control.checked;
    const isText = !control.matches('.number, .code');
    if ((isText ? control.value : control.value.trim()) === '') return sentAs(control.placeholder);
    if (isText) return control.value;
    if (control.matches('.number')) return Number(control.value);
    try {
      return JSON.parse(control.value);
    } catch {
      return control.value;
    }
  };

  const read = (element: Element, isNeeded: boolean): unknown => {
    const frame = frameOf(element);
    const control = own(frame, ':is(input, textarea, select)');
    if (control) return readControl(control);
    const noted = sentAs(own(frame, '.empty-note > span')?.textContent);
    if (noted !== undefined) return noted;
    const children = [...(own(frame, '.members')?.children ?? [])];
    if (children.length === 0) return undefined;
    if (children.some((child) => child.matches('.row, .add'))) {
      const rows = children.filter((child) => child.matches('.row'));
      return rows.length > 0 ? rows.map((row) => read(row, true)) : undefined;
    }
    const members = (isSent: boolean) =>
      children
        .filter((child) => !child.matches('p'))
        .map((child) => [
          own(frameOf(child), '.heading > .label')!.textContent,
          read(child, isSent && own(frameOf(child), '.heading > .required') !== null),
        ])
        .filter(([, value]) => value !== undefined);
    return isNeeded || members(false).length > 0 ? Object.fromEntries(members(true)) : undefined;
  };
  return read(document.querySelector('.arguments .field')!, true);
}

/** What was shown, with each label replaced by the value in its place if that is what the label spells. */
export function withLabelsRead(shown: unknown, values: unknown): unknown {
  if (typeof shown !== 'object' || shown === null) return shown;
  if ('chosenLabel' in shown) {
    const spellings = [
      JSON.stringify(values),
      typeof values === 'string' && values.trim().replace(/\s+/g, ' '),
    ];
    return spellings.includes(String(shown.chosenLabel)) ? values : shown;
  }
  const parts = new Map(Object.entries(values ?? {}));
  const entries = Object.entries(shown).map(([key, part]) => [key, withLabelsRead(part, parts.get(key))]);
  return Array.isArray(shown) ? entries.map(([, part]) => part) : Object.fromEntries(entries);
}
