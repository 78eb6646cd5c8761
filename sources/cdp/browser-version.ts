/**
 * The oldest Chromium for each use. The probe needs the DOM of 122. A watcher also needs
 * `Page.frameStartedNavigating`, to tell a driver's navigation from the page's own.
 */
const OLDEST = {
  driving: { version: 122, otherwise: 'pages may be read wrongly or not at all' },
  watching: {
    version: 135,
    otherwise: 'a goto, reload, back or forward is shown as a wait, or as part of the step before',
  },
};

/** `product` is as `Browser.getVersion` gives it, or the bare version. Nothing, if it is new enough or names none. */
export function versionWarning(product: string, use: keyof typeof OLDEST): string | undefined {
  const major = Number(/(?:^|\/)(\d+)\.\d+\.\d+\.\d+$/.exec(product)?.[1]);
  const unmet = [OLDEST.driving, OLDEST[use]].find(({ version }) => major < version);
  return (
    unmet && `this browser is Chromium ${major}, and ${OLDEST[use].version} or later is needed: ${unmet.otherwise}`
  );
}
