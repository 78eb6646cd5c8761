// Two buttons that are no choice, as the Save at the top and at the foot of a long form.

/** Whether both send one form, and tell the server and the page's scripts nothing that differs. */
export function submitAlike(one: Element, other: Element): boolean {
  const sentBy = (it: Element): string | undefined => {
    const isButton = it instanceof HTMLButtonElement || it instanceof HTMLInputElement;
    if (!isButton || !it.form || it.getAttribute('type') !== 'submit') return undefined;
    const own = [...it.attributes].filter(({ name }) => /^(?:name|value|form.+|on.+|data-.+)$/.test(name));
    return [[...document.forms].indexOf(it.form), ...own.map(({ name, value }) => `${name}=${value}`).sort()].join(
      '\n',
    );
  };
  return sentBy(one) !== undefined && sentBy(one) === sentBy(other);
}
