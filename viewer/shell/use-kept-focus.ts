import { type RefObject, useLayoutEffect, useRef } from 'react';

/** For an element that takes the focus when a render removes what had it inside. */
export function useKeptFocus<Holder extends HTMLElement>(): RefObject<Holder | null> {
  const holder = useRef<Holder>(null);
  const hadFocus = holder.current?.contains(document.activeElement);
  useLayoutEffect(() => {
    if (hadFocus && document.activeElement === document.body) holder.current?.focus({ preventScroll: true });
  });
  return holder;
}
