// Keeps the text in the browser's storage, so that it survives a reload or a crash.

// Local files share one storage, so the key tells pages apart: by their path, and by the level they were made from.
const DRAFT_KEY = `gpagents draft ${location.pathname} ${checksum(FIRST_TEXT)}`;
// A tab's own storage comes first, so that each of two tabs with this page reloads its own work.
const STORAGES = ["sessionStorage", "localStorage"];

function checksum(text) {
  let sum = 0;
  for (let at = 0; at < text.length; at++) sum = (Math.imul(sum, 31) + text.charCodeAt(at)) >>> 0;
  return sum;
}

// Undefined where the storage is full, damaged or switched off.
function tryStorage(name, use) {
  try {
    return use(window[name]);
  } catch {
    return undefined;
  }
}

function readDraft() {
  const drafts = STORAGES.map((name) => tryStorage(name, (storage) => JSON.parse(storage.getItem(DRAFT_KEY))));
  return drafts.find((draft) => typeof draft?.text === "string");
}

// Returns whether the draft will outlast the tab. The unchanged level needs none.
function keepDraft(draft) {
  const keep = (storage) => {
    if (draft.text === FIRST_TEXT) storage.removeItem(DRAFT_KEY);
    else storage.setItem(DRAFT_KEY, JSON.stringify(draft));
    return true;
  };
  return STORAGES.map((name) => tryStorage(name, keep)).every(Boolean) || draft.text === FIRST_TEXT;
}
