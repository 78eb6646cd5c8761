// Takes the place of the built page scripts in unit tests, which have no build and no page to run them in.
export const probe = '';
export const causes = '';
export const relay = '';
