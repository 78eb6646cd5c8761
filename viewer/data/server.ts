export const apiUrl = (run: string): string => `/api/runs/${encodeURIComponent(run)}`;

export const viewUrl = (run: string): string => `/_viewer/runs/${encodeURIComponent(run)}`;

/** A file's name stays when a run is recorded or compacted again, so `version` makes the browser look again. */
export function fileUrl(run: string, path: string, version?: string | number): string {
  // As one segment, so that a `..` in a run's pointer reaches the server's check and not another route.
  return `${apiUrl(run)}/files/${encodeURIComponent(path)}${version === undefined ? '' : `?v=${version}`}`;
}

/** Rejects with the server's own explanation. */
export async function request(url: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, init).catch((cause: unknown) => {
    throw new Error('The server does not answer. Is bd-flow serve still running?', { cause });
  });
  if (response.ok) return response;
  const body: { detail?: string } = await response.json().catch(() => ({}));
  throw new Error(body.detail ?? `The server answered ${response.status}.`);
}

export async function getJson<Body>(url: string, signal: AbortSignal): Promise<Body> {
  return (await request(url, { signal })).json();
}
