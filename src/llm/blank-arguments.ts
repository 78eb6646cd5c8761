/** For these an empty text means something: clear the field, choose the empty option, answer with nothing. */
const TAKES_EMPTY_TEXT = new Set<unknown>(['type', 'select', 'dialog']);

function isBlank(value: unknown): boolean {
  return value == null || value === '' || (typeof value === 'object' && Object.values(value).every(isBlank));
}

/** A model that is held to a strict schema must fill in every argument, and gives null, "" or [] for those it does not mean. */
export function withoutBlanks<Given>(given: Given): Partial<Given> {
  if (typeof given !== 'object' || given === null) return given;
  const keepsText = 'type' in given && TAKES_EMPTY_TEXT.has(given.type);
  const meant = Object.entries(given).filter(
    ([name, value]) => !isBlank(value) || (keepsText && name === 'text' && value === ''),
  );
  return Object.fromEntries(meant) as Partial<Given>;
}
