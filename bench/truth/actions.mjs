export const click = (target) => ({ type: 'click', target });
export const hover = (target) => ({ type: 'hover', target });
export const type = (target, text) => ({ type: 'type', target, text });
export const select = (target, text) => ({ type: 'select', target, text });
export const press = (key, target) => ({ type: 'press', key, target });
export const scroll = (amount, target) => ({ type: 'scroll', amount, target });
export const wait = (amount) => ({ type: 'wait', amount });
export const dialog = (accept) => ({ type: 'dialog', accept });
