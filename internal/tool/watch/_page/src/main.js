// Puts the page together. One loop fetches frames and another paints, so the camera stays smooth
// however slow the simulation is.

import { Camera } from "./camera.js";
import { element, fitPixels, setText } from "./dom.js";
import { Notice } from "./notice.js";
import { Panel } from "./panel.js";
import { Pilot } from "./pilot.js";
import { Pointer } from "./pointer.js";
import { fetchFrame, sendAction } from "./protocol.js";
import { Renderer } from "./renderer.js";
import { Scene } from "./scene.js";

/** @import { Action, FrameRequest, Header, Outcome } from "./protocol.js" */

/** How long to wait after a frame has failed, in ms. */
const RETRY = 500;

/** A running server answers within 2 s even if its game is busy. After this many ms it is reported. */
const SILENCE = 2500;

const notice = new Notice();

class App {
  #canvas = element("view", HTMLCanvasElement);
  #camera = new Camera();
  #pointer = new Pointer(this.#canvas, this.#camera, (action) => this.#act(action), () => this.#panel.through);
  #pilot = new Pilot(this.#camera, (action) => this.#act(action));
  #panel = new Panel({
    act: (action) => this.#act(action),
    fit: () => {
      this.#pilot.leave();
      this.#wantsFit = true;
    },
    lookAt: (at) => {
      this.#pilot.leave();
      Object.assign(this.#camera, { focus: at, distance: Math.min(this.#camera.distance, 15) });
    },
  });
  #scene;
  #renderer;
  /**
   * The scene that the camera was fitted to, and whether anything moved in it yet. A restart leaves
   * the camera alone.
   * @type {{ name: string, moving: boolean } | undefined}
   */
  #fitted;
  #wantsFit = false;
  /** What the scene shows, and what was last painted. A picture that is the same is not painted again. */
  #content = "";
  #painted = "";
  #paintedAt = performance.now();

  constructor() {
    const gl = this.#canvas.getContext("webgl2", { alpha: false, stencil: true });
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
      const { overlays, keepers } = this.#panel;
      const request = {
        overlays, keepers, hand: this.#pointer.hand, keys: this.#pilot.takeKeys(), fit: this.#wantsFit, focus: this.#camera.focus,
        world: scene.world, scenery: scene.sceneryVersion, meshes: scene.meshes.length,
      };
      // A suspended program's socket still takes the request, so no error ever comes.
      const silence = setTimeout(() => notice.stand("the simulation does not answer: is it suspended, or stopped in a debugger?"), SILENCE);
      try {
        const frame = await fetchFrame(request).finally(() => clearTimeout(silence));
        scene.take(frame);
        this.#take(frame.header, request);
        const { step, edits } = frame.header;
        this.#content = JSON.stringify([scene.world, scene.sceneryVersion, step, edits, overlays, keepers, request.keys?.body]);
      } catch (error) {
        notice.stand(error);
        await new Promise((resolve) => setTimeout(resolve, RETRY));
      }
    }
  }

  paintForever() {
    const canvas = this.#canvas;
    fitPixels(canvas);
    const now = performance.now();
    this.#pilot.follow((now - this.#paintedAt) / 1000);
    this.#paintedAt = now;
    this.#camera.aspect = canvas.width / canvas.height;
    const picture = JSON.stringify([this.#content, this.#camera, this.#panel.look, canvas.width]);
    if (picture !== this.#painted) {
      this.#painted = picture;
      this.#renderer.draw(this.#scene, this.#camera, this.#panel.look);
    }
    requestAnimationFrame(() => this.paintForever());
  }

  /**
   * @param {Header} header
   * @param {FrameRequest} request
   */
  #take(header, request) {
    this.#panel.take(header);
    this.#pilot.take(header, request.keys);
    this.#fit(header, request.fit);
    setText("problem", header.problem);
    if (this.#scene.layers.some(({ full }) => full)) {
      notice.stand("there is too much to draw, so some of it is left out");
    } else if (header.shownStatic < header.stats.Static) {
      notice.stand(`showing the nearest ${header.shownStatic.toLocaleString("en")} static bodies`);
    } else {
      notice.stand("");
    }
  }

  /**
   * @param {Header} header
   * @param {boolean} asked
   */
  #fit({ name, extent }, asked) {
    const moving = this.#scene.layers[0].batches.length > 0;
    const due = name !== this.#fitted?.name || (moving && !this.#fitted.moving);
    if (extent && (asked || due)) {
      this.#fitted = { name, moving };
      this.#camera.fit(extent);
    }
    this.#wantsFit = (this.#wantsFit && !asked) || (due && !extent);
  }

  /**
   * @param {Action} action
   * @returns {Promise<Outcome>}
   */
  async #act(action) {
    notice.pass(action.do === "load" ? `loading ${action.scene}…` : "");
    try {
      const outcome = await sendAction(action);
      notice.pass("");
      return outcome;
    } catch (error) {
      // The frames tell of a scene that does not load, for as long as that is so.
      notice.pass(action.do === "load" ? "" : error);
      return {};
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
