// Puts the page together. One loop fetches frames and another paints, so the camera stays smooth
// however slow the simulation is.

import { Camera } from "./camera.js";
import { element, fitPixels } from "./dom.js";
import { Notice } from "./notice.js";
import { Panel } from "./panel.js";
import { Pointer } from "./pointer.js";
import { fetchFrame, sendAction } from "./protocol.js";
import { Renderer } from "./renderer.js";
import { Scene } from "./scene.js";

/** @import { Action, Header } from "./protocol.js" */

/** How long to wait after a frame has failed, in ms. */
const RETRY = 500;

const notice = new Notice();

class App {
  #canvas = element("view", HTMLCanvasElement);
  #camera = new Camera();
  #pointer = new Pointer(this.#canvas, this.#camera, (action) => this.#act(action));
  #panel = new Panel({
    act: (action) => this.#act(action),
    fit: () => this.#fit(),
    lookAt: (at) => Object.assign(this.#camera, { focus: at, distance: Math.min(this.#camera.distance, 15) }),
  });
  #scene;
  #renderer;
  /**
   * The scene that the camera was fitted to, and whether anything moved in it yet. A restart leaves
   * the camera alone.
   * @type {{ name: string, moving: boolean } | undefined}
   */
  #fitted;
  /** What the scene shows, and what was last painted. A picture that is the same is not painted again. */
  #content = "";
  #painted = "";

  constructor() {
    const gl = this.#canvas.getContext("webgl2", { alpha: false });
    if (!gl) {
      throw new Error("this browser has no WebGL2, which the viewer needs");
    }
    this.#scene = new Scene(gl);
    this.#renderer = new Renderer(gl);
    this.#canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    this.#canvas.addEventListener("webglcontextrestored", () => location.reload());
  }

  async fetchForever() {
    const scene = this.#scene;
    for (;;) {
      // A hidden tab gets no animation frames, and so asks for nothing.
      await new Promise(requestAnimationFrame);
      try {
        const [overlays, hand] = [this.#panel.overlays, this.#pointer.hand];
        const frame = await fetchFrame({
          overlays, hand, focus: this.#camera.focus, world: scene.world, scenery: scene.sceneryVersion, meshes: scene.meshes.length,
        });
        scene.take(frame);
        this.#take(frame.header);
        this.#content = JSON.stringify([scene.world, scene.sceneryVersion, frame.header.step, overlays, hand]);
      } catch (error) {
        notice.stand(error);
        await new Promise((resolve) => setTimeout(resolve, RETRY));
      }
    }
  }

  paintForever() {
    const canvas = this.#canvas;
    fitPixels(canvas);
    this.#camera.aspect = canvas.width / canvas.height;
    const picture = JSON.stringify([this.#content, this.#camera, this.#panel.look, canvas.width]);
    if (picture !== this.#painted) {
      this.#painted = picture;
      this.#renderer.draw(this.#scene, this.#camera, this.#panel.look);
    }
    requestAnimationFrame(() => this.paintForever());
  }

  /** @param {Header} header */
  #take(header) {
    this.#panel.take(header);
    const moving = this.#scene.layers[0].batches.length > 0;
    if (header.name !== this.#fitted?.name || (moving && !this.#fitted.moving)) {
      this.#fitted = { name: header.name, moving };
      this.#fit();
    }
    if (this.#scene.layers.some(({ full }) => full)) {
      notice.stand("there is too much to draw, so some of it is left out");
    } else if (header.shownStatic < header.stats.Static) {
      notice.stand(`showing the nearest ${header.shownStatic.toLocaleString("en")} static bodies`);
    } else {
      notice.stand("");
    }
  }

  #fit() {
    const sphere = this.#scene.extent();
    if (sphere) {
      this.#camera.fit(sphere);
    }
  }

  /** @param {Action} action */
  async #act(action) {
    notice.pass(action.do === "load" ? `loading ${action.scene}…` : "");
    try {
      const held = await sendAction(action);
      notice.pass("");
      return held;
    } catch (error) {
      notice.pass(error);
      return false;
    }
  }
}

try {
  const app = new App();
  app.paintForever();
  app.fetchForever();
} catch (error) {
  notice.stand(error);
}
