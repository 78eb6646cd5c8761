// What says that something is a secret, on which the probe, the actions and the importers must agree.

const SECRET_WORDS = new RegExp(
  [
    'pass ?(word|wort|code|phrase)|passwd|kennwort|mot de passe|contraseña',
    '(^|[#=/"] ?|\\b(user|login|new|old|confirm) )pass\\b',
    '\\b(pwd|pin|t?otp|2 ?fa|mfa|cv[cv] ?2?|csc|digit \\d)\\b',
    '\\b(card|cc) ?(num(ber)?|no|code|exp(iry|iration)?)\\b|\\b(credit|debit) ?card( number)?$',
    '\\b(one ?time|security|verification|authenticat(ion|or)|auth|sms|recovery|backup|two factor|\\d digit) ?code',
  ].join('|'),
);
/** "Password hint" and `reset-password-email` speak of a secret, and ask for something else. */
const OTHER_THING =
  /^search\b|^(e ?mail|user ?name)(?! (pass|pin|otp|code|verification))\b|(?<!\b(your|by|via|to) )\b(e ?mail|user ?name|name|hint|question|length|label|title|description|search)$/;

/** Whether a label, an identifier or a question plainly asks for a password, a card or a one-time code. */
export function soundsSecret(name: string): boolean {
  const words = name
    .replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
    .replace(/[\s_.:*?()[\]-]+/g, ' ')
    .trim()
    .toLowerCase();
  return SECRET_WORDS.test(words) && !OTHER_THING.test(words);
}

/** The password in an address, as it is written there. The scheme may have been left out. */
export function passwordIn(url: string): string | undefined {
  return /^\s*(?:(?:[a-z][a-z\d+.-]*:)?\/\/|(?!mailto:))[^/?#:]*:([^/?#]+)@/i.exec(url)?.[1];
}
