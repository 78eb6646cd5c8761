// The one script that runs in the page's own world. It wraps the ways in which a page puts work off until later, so
// that a step can wait for exactly what its action started. Proxies keep each function looking as it did.
import {
  ANNOUNCED,
  ASK,
  BEGIN,
  BUSY_CHANGED,
  CAUSE,
  DREW,
  IDLE_SEND,
  INPUT,
  IS_LOOP,
  IS_NO_LOOP,
  KNOWN_LOOP,
  MUTATED,
  NO_NEWS,
  PERMISSION,
  REPLY,
  STEP_FLAG,
  STOP,
  TREE_CHANGED,
  TREE_SAME,
  UNAWAITED,
} from './channel.js';
import type { StepStart } from './idle-work.js';
import { watchMessages } from './messages.js';
import { watchPermissions } from './permissions.js';
import { watchRequests } from './requests.js';
import { watchServices } from './services.js';
import { watchSockets } from './sockets.js';
import { TaskTracker } from './task-tracker.js';
import { TimerVerdicts } from './timer-verdicts.js';
import { watchCallbacks, watchTimers } from './timers.js';
import { watchUnobservable } from './unobservable.js';
import { apply, on, unwrapAll } from './wrapping.js';

const INPUT_EVENTS = [
  'pointerdown',
  'pointerup',
  'pointermove',
  'pointerover',
  'click',
  'keydown',
  'keyup',
  'input',
  'change',
  'wheel',
];
/** What a task may bring about without changing the DOM. */
const EFFECT_EVENTS = ['focusin', 'focusout', 'scroll', 'play', 'pause', 'submit'];

const { dispatchEvent } = EventTarget.prototype;
const { CustomEvent, FocusEvent, performance } = window;

export function install(channel: string): void {
  const send = (name: string, detail?: string): void => {
    apply(dispatchEvent, performance, [new CustomEvent(channel + name, { detail })]);
  };
  // A frame's first document may hand its window on to the next.
  let installed = false;
  const onReply = (): void => {
    installed = true;
  };
  on(performance, channel + REPLY, onReply, { once: true });
  send(ASK, CAUSE);
  if (installed) return;

  const timers = new TimerVerdicts((signature, isLoop) => send(isLoop ? IS_LOOP : IS_NO_LOOP, signature));
  const tasks = new TaskTracker(timers, () => send(BUSY_CHANGED));
  const onInput = (event: Event): void => {
    if (event.isTrusted) tasks.enterInput();
  };
  const onEffect = (): void => void tasks.noteEffect();
  const listenForInput = (): void => {
    for (let index = 0; index < EFFECT_EVENTS.length; index++)
      on(window, EFFECT_EVENTS[index] as string, onEffect, { capture: true, passive: true });
    for (let index = 0; index < INPUT_EVENTS.length; index++)
      on(window, INPUT_EVENTS[index] as string, onInput, { capture: true, passive: true });
  };
  listenForInput();
  // A page that was running before us may have a variable of that name.
  if (window.navigation instanceof EventTarget) on(window.navigation, 'navigate', onEffect);
  let start: StepStart = { isFollowed: false, wasEventful: false };
  on(performance, channel + STEP_FLAG, (event) => {
    start[(event as CustomEvent<keyof StepStart>).detail] = true;
  });
  on(performance, channel + INPUT, (event) => tasks.noteInput((event as CustomEvent<string>).detail));
  on(performance, channel + ASK, (event) => {
    const { detail } = event as CustomEvent<string>;
    if (detail === BEGIN) {
      tasks.beginStep(start);
      start = { isFollowed: false, wasEventful: false };
      listenForInput();
    } else if (detail === STOP) unwrapAll();
    else if (detail === MUTATED || detail === NO_NEWS) send(REPLY, tasks.noteMutation(detail === MUTATED));
    else if (detail === TREE_CHANGED || detail === TREE_SAME) tasks.noteTree(detail === TREE_CHANGED);
    else if (detail === ANNOUNCED) send(REPLY, tasks.noteAnnouncement());
    else if (detail === DREW) send(REPLY, tasks.noteEffect());
    else if (detail === UNAWAITED) send(REPLY, tasks.hasUnawaited ? UNAWAITED : '');
    else send(REPLY, detail === CAUSE ? tasks.cause : tasks.work);
  });
  on(performance, channel + KNOWN_LOOP, (event) => tasks.knowLoop((event as CustomEvent<string>).detail));
  watchTimers(tasks);
  watchCallbacks(tasks, 'requestAnimationFrame', 'cancelAnimationFrame');
  watchCallbacks(tasks, 'requestIdleCallback', 'cancelIdleCallback');
  watchRequests(tasks);
  watchMessages(tasks);
  watchServices(tasks);
  watchSockets(tasks, () => send(IDLE_SEND));
  watchPermissions((name) => send(PERMISSION, name));
  // A `detail` that is an object does not cross into the probe's world.
  watchUnobservable((name, relatedTarget) => {
    apply(dispatchEvent, performance, [new FocusEvent(channel + name, { relatedTarget })]);
  });
}
