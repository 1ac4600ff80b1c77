// Keeps one text in the browser's storage, and tells Python what is there, here or from another tab.

export function create(root, send) {
  let key, reported;

  function report(unsaved = null) {
    let text = unsaved ?? reported ?? "";
    try {
      if (unsaved !== null) localStorage.setItem(key, unsaved);
      text = localStorage.getItem(key) ?? "";
    } catch {} // a frame on another site may have no storage: the text then lasts as long as the page
    if (text !== reported || unsaved !== null) send({ text: (reported = text) });
  }

  const onStorage = (event) => event.key === key && report();
  addEventListener("storage", onStorage);
  return {
    update(props, { busy }) {
      key = props.key;
      if (!props.known) reported = undefined;
      if (!busy) report(props.unsaved);
    },
    destroy: () => removeEventListener("storage", onStorage),
  };
}
