"use strict";

/** Undoes `deltas` of timeline.py. */
function sums(steps) {
  let total = 0;
  return steps.map((step) => (total += step));
}

/** The index of the last of the rising numbers that isn't above the value, or 0. */
function lastUpTo(numbers, value) {
  return Math.max(0, numbers.findLastIndex((number) => number <= value));
}

/** Play, pause and a slider. The stage draws: it has `load(replay)` and `show(moment, frame)`. */
class Player {
  static playing = null;

  constructor(root, stage) {
    Object.assign(this, { root, stage });
    for (const name of ["choice", "play", "slider", "speed", "time", "buttons"]) {
      this[name] = root.querySelector(`.${name}`);
    }
    this.choice?.addEventListener("change", () => this.choose(this.choice.selectedIndex));
    this.play.addEventListener("click", () => (Player.playing === this ? this.pause() : this.start()));
    this.slider.addEventListener("input", () => {
      this.pause();
      this.show(this.slider.valueAsNumber);
    });
    this.load(0);
  }

  load(index) {
    const replay = (this.replay = JSON.parse(this.root.querySelectorAll("script")[index].textContent));
    const frames = (this.frames = sums(replay.frames));
    this.slider.max = frames.length - 1;
    this.buttons.replaceChildren(
      ...replay.buttons.map((name) => Object.assign(document.createElement("kbd"), { textContent: name })),
    );
    this.stage.load(replay);
    this.describe(0);
  }

  choose(index) {
    this.pause();
    if (this.choice) this.choice.selectedIndex = index;
    this.load(index);
    this.show(0);
  }

  start() {
    Player.playing?.pause();
    Player.playing = this;
    this.play.textContent = "Pause";
    if (this.moment === this.frames.length - 1) this.show(0);
    let frame = this.frames[this.moment];
    let before;
    const tick = (now) => {
      // After a tab was hidden, the replay goes on from where it was.
      frame += (Math.min(now - (before ?? now), 250) / 1000) * this.replay.rate * this.speed.value;
      before = now;
      const [from, to] = this.replay.cut ?? [];
      if (from < frame && frame < to) frame = to;
      const moment = lastUpTo(this.frames, frame);
      if (moment !== this.moment) this.show(moment);
      if (moment === this.frames.length - 1) this.pause();
      else this.request = requestAnimationFrame(tick);
    };
    this.request = requestAnimationFrame(tick);
  }

  pause() {
    cancelAnimationFrame(this.request);
    if (Player.playing === this) Player.playing = null;
    this.play.textContent = "Play";
  }

  show(moment) {
    this.describe(moment);
    this.stage.show(moment, this.frames[moment]);
  }

  describe(moment) {
    const { replay, frames } = this;
    const [frame, last] = [frames[moment], frames.at(-1)].map((number) => number.toLocaleString("en"));
    const ending = moment === frames.length - 1 && replay.ending ? `: ${replay.ending}` : "";
    this.slider.value = this.moment = moment;
    this.time.textContent = `${(frames[moment] / replay.rate).toFixed(1)} s, frame ${frame} of ${last}${ending}`;
    this.slider.ariaValueText = this.time.textContent;
    const pressed = replay.pressed[replay.presses[moment]];
    for (const button of this.buttons.children) button.classList.toggle("held", pressed.includes(button.textContent));
  }
}
