/** A ref in a pattern: `e12` for an element, and `t7` for text or a plain cell, which is printed without it. */
export const REF_PATTERN = String.raw`[et]\d+`;
/** The refs that are printed. */
export const ELEMENT_REF_PATTERN = String.raw`e\d+`;
const ONLY_A_REF = new RegExp(`^@?(${REF_PATTERN})$`);

/** The ref that a target is, if it is one. */
export function refIn(target: string): string | undefined {
  return ONLY_A_REF.exec(target.trim())?.[1];
}

export function isTextRef(ref: string): boolean {
  return ref.startsWith('t');
}
