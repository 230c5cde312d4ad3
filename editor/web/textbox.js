// The box that shows the level's text, with its line numbers.

function refreshTextBox() {
  const box = $("text");
  if (box.value !== versions.text) box.value = versions.text;
  box.setAttribute("aria-invalid", !isReadable);
  const numbers = range(1, versions.text.split("\n").length + 1).map((number) => `${number}\n`);
  const wrong = mistakes[0]?.line ?? numbers.length + 1;
  $("numbers").replaceChildren(
    numbers.slice(0, wrong - 1).join(""),
    make("mark", {}, numbers[wrong - 1] ?? ""),
    numbers.slice(wrong).join(""),
  );
  followTextBox();
}

function followTextBox() {
  $("numbers").scrollTop = $("text").scrollTop;
}

function selectLine(number) {
  const box = $("text");
  const lines = versions.text.split("\n");
  const from = lines.slice(0, number - 1).reduce((sum, { length }) => sum + length + 1, 0);
  box.setSelectionRange(from, from + lines[number - 1].length);
  box.focus();
  box.scrollTo(0, number * parseFloat(getComputedStyle(box).lineHeight) - box.clientHeight / 2);
}

function connectTextBox() {
  $("text").onscroll = followTextBox;
  $("text").oninput = ({ inputType = "" }) => {
    const size = JSON.stringify(level.size(z));
    // A run of typing, or of deleting, is undone as one. A new line or a paste is a step of its own.
    commit(plainText($("text").value), /Text|Content/.test(inputType) ? inputType : null);
    if (inputType === "insertFromPaste" && JSON.stringify(level.size(z)) !== size) showStart();
  };
}
