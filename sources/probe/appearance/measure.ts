/** As two sides of a square are. */
export function isAboutEqual(a: number, b: number): boolean {
  return Math.abs(a - b) <= 0.08 * Math.max(a, b);
}
