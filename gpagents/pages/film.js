"use strict";

/** A stage for `Player` that shows the pictures of film.py on a canvas. */
class Film {
  constructor(canvas) {
    this.canvas = canvas;
  }

  load(replay) {
    [this.canvas.width, this.canvas.height] = replay.size;
    Object.assign(this, { replay, drawn: -1 });
    this.show(0);
  }

  async show(moment) {
    this.wanted = moment;
    if (this.isBusy) return;
    this.isBusy = true;
    while (this.drawn !== this.wanted) await this.draw(this.wanted);
    this.isBusy = false;
  }

  /** A picture that isn't whole holds only what changed, so those before it are drawn first. */
  async draw(moment) {
    const { pictures, whole } = this.replay;
    const first = Math.max(whole[lastUpTo(whole, moment)], this.drawn < moment ? this.drawn + 1 : 0);
    const images = pictures.slice(first, moment + 1).map((src) => Object.assign(new Image(), { src }));
    await Promise.all(images.map((image) => new Promise((done) => (image.onload = image.onerror = done))));
    for (const image of images) this.canvas.getContext("2d").drawImage(image, 0, 0);
    this.canvas.dataset.moment = this.drawn = moment;
  }
}

for (const canvas of document.querySelectorAll("canvas.film")) {
  new Player(canvas.parentElement.querySelector(".player"), new Film(canvas));
}
