// The level's text, with undo and redo. A text that holds a mistake is a version like any other.

const MOST_CHARACTERS_KEPT = 50e6;

class Versions {
  earlier = [];
  later = [];
  gesture = null; // Changes in a row that name the same gesture are undone as one.

  constructor(text) {
    this.text = text;
  }

  change(text, gesture = null) {
    if (text === this.text) return;
    if (!this.continues(gesture)) this.earlier.push(this.text);
    Object.assign(this, { text, gesture, later: [] });
    let kept = 0;
    this.earlier.splice(
      0,
      this.earlier.findLastIndex(({ length }) => (kept += length) > MOST_CHARACTERS_KEPT),
    );
  }

  continues(gesture) {
    return gesture !== null && gesture === this.gesture;
  }

  textBefore(gesture) {
    return this.continues(gesture) ? this.earlier.at(-1) : this.text;
  }

  undo() {
    this.travel(this.earlier, this.later);
  }

  redo() {
    this.travel(this.later, this.earlier);
  }

  travel(from, to) {
    if (!from.length) return;
    to.push(this.text);
    Object.assign(this, { text: from.pop(), gesture: null });
  }
}
