// Two buttons that are no choice, as the Save at the top and at the foot of a long form.

const FIELDS = 'input:not([type=submit], [type=button], [type=reset]), select, textarea';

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
  return sentBy(one) !== undefined && sentBy(one) === sentBy(other) && (one.id === other.id || enclose(one, other));
}

/** A script may tell them apart by their ids, which is unlikely if all the form's fields lie between them. */
function enclose(one: Element, other: Element): boolean {
  const fields = [...(one.closest('form')?.querySelectorAll(FIELDS) ?? [])].filter((it) => it.checkVisibility());
  const follows = (a: Element, b: Element): boolean =>
    (a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING) > 0;
  return fields.length > 0 && fields.every((it) => follows(one, it) && follows(it, other));
}
