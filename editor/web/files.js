// Opening and downloading level files.

let fileStem = ""; // Of the file that was opened. It stands in for a missing name, as it does in gpagents.

// The encodings that gpagents reads.
function decode(bytes) {
  const marked = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2).join()];
  try {
    return new TextDecoder(marked ?? "utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

// A level with a mistake is opened, so that it can be mended. Returns whether it was.
function openText(text, label) {
  const lines = text.split("\n");
  const game = statedIn(lines).get("game")?.toLowerCase() || GAME.name;
  if (!lines.some(isHeading)) {
    say(`${label} has no line [grid]. For a map in another format, run "gpagents convert" first.`);
  } else if (game !== GAME.name) {
    say(`${label} is a level of ${game}, and this page edits ${GAME.name}. Run "gpagents edit --web" on it.`);
  } else if (!isUnsaved() || confirm("Your changes aren't downloaded yet. Open the other level all the same?")) {
    [savedText, selection, cursor] = [text, null, null];
    commit(text);
    showStart();
    say(`${label} is open. Undo goes back to the level before.`);
    return true;
  }
  return false;
}

async function openFile(file) {
  if (file.size > FORMAT.most.bytes) return say(`${file.name} is over the limit of ${FORMAT.most.bytes / 2 ** 20} MB.`);
  const bytes = await file.arrayBuffer().catch(() => null);
  if (!bytes) return say(`${file.name} can't be read. Choose a .level file.`);
  if (openText(plainText(decode(new Uint8Array(bytes))), file.name)) fileStem = file.name.replace(/\.[^.]*$/, "");
}

// A level with a mistake can be downloaded too, since work in progress must be possible to keep.
function download() {
  endStroke();
  const stem = ($("name").value || fileStem)
    .replace(/[^\p{L}\p{N}_-]+/gu, "-")
    .replace(/^-|-$/g, "")
    .slice(0, 60);
  const name = `${stem || "untitled"}.level`;
  const href = URL.createObjectURL(new Blob([versions.text], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  savedText = versions.text;
  storeDraft();
  say(
    `Downloaded ${name}. ${mistakes.length ? "gpagents will refuse it until its mistake is mended." : `Try "gpagents playtest" on it.`}`,
  );
}

function connectFiles() {
  $("download").onclick = download;
  $("open").onclick = () => $("file").click();
  $("file").onchange = () => {
    const [file] = $("file").files;
    $("file").value = ""; // Or choosing the same file again would be no change.
    if (file) openFile(file);
  };
  // The browser would leave the page to show a dropped file.
  document.ondragover = (event) => {
    if (event.dataTransfer.types.includes("Files")) event.preventDefault();
  };
  document.ondrop = (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    openFile(event.dataTransfer.files[0]);
  };
  window.onbeforeunload = (event) => {
    if (isUnsaved() || isSizeBeingTyped()) event.preventDefault();
  };
}
