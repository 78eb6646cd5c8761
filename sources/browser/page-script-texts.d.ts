// The types of `#page-scripts`, which scripts/build.mjs writes. Each text declares a variable `script`.
export const probe: string;
export const causes: string;
export const relay: string;
