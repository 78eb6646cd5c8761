// 1.5.1 has no types. It is pinned, because loading 1.6.0 crashes Node 20.
declare module 'fs-native-extensions' {
  export function tryLock(fd: number, options: { shared: boolean }): boolean;
}
