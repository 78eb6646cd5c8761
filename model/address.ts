/** The parts of a URL that say whether two pages are of one site, and are one page. Nothing for `about:` and the like. */
export function placeOf(url: string): { site: string; path: string; page: string } | undefined {
  if (!URL.canParse(url)) return undefined;
  const { protocol, host, pathname, search } = new URL(url);
  if (!host && protocol !== 'file:') return undefined;
  const site = `${protocol}//${host}`;
  return { site, path: site + pathname, page: site + pathname + search };
}

/** An address without its query, and without a fragment that is not a route, as `#/inbox` and `#view=list` are. */
export function routeOf(url: string): string {
  return `${placeOf(url)?.path}${/#(?:!?\/[^?]*|\w+=.*)/.exec(url)?.[0] ?? ''}`;
}
