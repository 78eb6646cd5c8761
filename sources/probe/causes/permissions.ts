import { type Arguments, apply, prototypeOf, wrap } from './wrapping.js';

/** Tells of each call for which the browser would ask a person's leave. No event does. */
export function watchPermissions(onAsked: (permission: string) => void): void {
  const watch = (owner: object, method: string, permission: (args: Arguments) => string): void =>
    wrap(owner, method, (native, self, args) => {
      onAsked(permission(args));
      return apply(native, self, args);
    });
  for (const method of ['getCurrentPosition', 'watchPosition'])
    watch(prototypeOf('Geolocation'), method, () => 'geolocation');
  for (const method of ['read', 'readText']) watch(prototypeOf('Clipboard'), method, () => 'clipboard-read');
  watch(prototypeOf('MediaDevices'), 'getUserMedia', (args) => (args[0]?.video ? 'camera' : 'microphone'));
  watch(window.Notification ?? {}, 'requestPermission', () => 'notifications');
}
