/** The promise's value, or nothing if it fails or takes too long. A page can leave any CDP call unanswered for ever. */
export function within<T>(ms: number, promise: Promise<T>): Promise<T | undefined> {
  return new Promise((resolve) => {
    const timer = setTimeout(() => resolve(undefined), ms);
    const settle = (value?: T): void => {
      clearTimeout(timer);
      resolve(value);
    };
    promise.then(settle, () => settle());
  });
}

/** For a call whose failure means only that its frame or tab has gone. */
export function ignoreFailure(): undefined {
  return undefined;
}
