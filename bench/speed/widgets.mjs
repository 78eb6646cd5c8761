/** `shows` is what the observation of a menu must hold. A fast wrong answer must not count. */
export const WIDGETS = {
  monaco: { label: 'A key in Monaco', selector: '#editor' },
  tinymce: { label: "Opening TinyMCE's menu", selector: '.tox-mbtn', shows: /New document/ },
  dropdown: { label: "Opening Shoelace's menu", selector: 'sl-button', shows: /Refund/ },
};
