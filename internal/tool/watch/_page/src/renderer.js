// Draws a scene in passes: the sun's shadow map, the bodies, what is seen through, the marks, and the overlays' strokes.

import { SUN } from "./camera.js";
import { Program, depthTarget, instanceAttributes, upload, vertexAttribute } from "./gl.js";
import { FINISH, SIZE } from "./protocol.js";
import { MARK, SHADOW, SKY, SOLID, STROKE } from "./shaders.js";

/** @import { Camera } from "./camera.js" */
/** @import { Scene } from "./scene.js" */

const SHADOW_SIZE = 2048;

/** The width of a mark's outline, in pixels. */
const OUTLINE = 1.5;

/** The ends of a unit box's twelve edges, and then those of its diagonal. A corner has a bit an axis. */
const CORNERS = [0, 1, 2, 3, 4, 5, 6, 7, 0, 2, 1, 3, 4, 6, 5, 7, 0, 4, 1, 5, 2, 6, 3, 7, 0, 7];

export class Renderer {
  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
    this.shadow = new Program(gl, SHADOW);
    this.solid = new Program(gl, SOLID);
    this.mark = new Program(gl, MARK);
    this.stroke = new Program(gl, STROKE);
    this.shadowMap = depthTarget(gl, SHADOW_SIZE);
    this.corners = gl.createVertexArray();
    gl.bindVertexArray(this.corners);
    upload(gl, gl.ARRAY_BUFFER, new Float32Array(CORNERS.flatMap((bits) => [bits & 1, (bits >> 1) & 1, bits >> 2])));
    vertexAttribute(gl, 0, 12, 0);
    gl.enable(gl.DEPTH_TEST);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
    gl.clearColor(...SKY, 1);
  }

  /**
   * @param {Scene} scene
   * @param {Camera} camera
   * @param {{ shadows: boolean, cutaway: boolean }} look
   */
  draw(scene, camera, { shadows, cutaway }) {
    const { gl } = this;
    const { eye, focus } = camera;
    const view = { projection: camera.projection(), sunProjection: camera.sunProjection(), eye, focus, sun: SUN.back };
    if (shadows) {
      this.#begin(this.shadowMap, SHADOW_SIZE, SHADOW_SIZE);
      this.shadow.use(view);
      this.#bodies(scene, this.shadow, FINISH.opaque, { cutaway });
    }
    this.#begin(null, gl.drawingBufferWidth, gl.drawingBufferHeight);
    this.solid.use({ ...view, shadows, range: camera.distance });
    this.#bodies(scene, this.solid, FINISH.opaque, { cutaway });

    gl.enable(gl.BLEND);
    gl.depthMask(false);
    // A liquid's sides lie in the walls of its basin, which are to win.
    gl.enable(gl.POLYGON_OFFSET_FILL);
    gl.polygonOffset(1, 4);
    this.#bodies(scene, this.solid, FINISH.translucent);
    if (cutaway) {
      this.solid.use({ shadows: false });
      this.#bodies(scene, this.solid, FINISH.opaque, { cutaway, glass: true });
    }
    gl.polygonOffset(-1, -4);
    this.#marks(scene, view);
    gl.disable(gl.POLYGON_OFFSET_FILL);
    // Contacts and joints are mostly inside bodies, so what is hidden is drawn too, but faintly.
    for (const hidden of [true, false]) {
      gl.depthFunc(hidden ? gl.GREATER : gl.LEQUAL);
      this.stroke.use({ ...view, opacity: hidden ? 0.4 : 1, pointSize: 4 * devicePixelRatio });
      this.#strokes(scene, !hidden);
    }
    gl.depthMask(true);
    gl.disable(gl.BLEND);
  }

  /**
   * @param {WebGLFramebuffer | null} target
   * @param {number} width
   * @param {number} height
   */
  #begin(target, width, height) {
    const { gl } = this;
    gl.bindFramebuffer(gl.FRAMEBUFFER, target);
    gl.viewport(0, 0, width, height);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT);
  }

  /**
   * Tints what is hidden of the marked bodies, and outlines them with shifted copies. The stencil
   * keeps each pass off the pixels that are done.
   * @param {Scene} scene
   * @param {Parameters<Program["use"]>[0]} view
   */
  #marks(scene, view) {
    const { gl } = this;
    /** @type {(depth: GLenum, opacity: number, x?: number, y?: number) => void} */
    const pass = (depth, opacity, x = 0, y = 0) => {
      const width = 2 * OUTLINE * Math.min(devicePixelRatio, 2);
      gl.depthFunc(depth);
      this.mark.use({ ...view, opacity, shift: [(x * width) / gl.drawingBufferWidth, (y * width) / gl.drawingBufferHeight, 0] });
      this.#bodies(scene, this.mark, FINISH.marked);
    };
    gl.enable(gl.STENCIL_TEST);
    gl.stencilFunc(gl.NOTEQUAL, 1, 1);
    gl.stencilOp(gl.KEEP, gl.KEEP, gl.REPLACE);
    pass(gl.LEQUAL, 0);
    pass(gl.ALWAYS, 0.55);
    for (const [x, y] of [[1, 1], [1, -1], [-1, 1], [-1, -1]]) {
      pass(gl.ALWAYS, 1, x, y);
    }
    gl.disable(gl.STENCIL_TEST);
  }

  /**
   * @param {Scene} scene
   * @param {Program} program
   * @param {number} finish That of the batches to draw.
   * @param {{ cutaway?: boolean, glass?: boolean }} pass Whether to draw the walls that are seen through, or the rest.
   */
  #bodies(scene, program, finish, { cutaway = false, glass = false } = {}) {
    const { gl } = this;
    for (const { buffer, batches, scenery } of scene.layers.filter((layer) => layer.scenery || !glass)) {
      gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
      for (const batch of batches.filter((candidate) => candidate.finish === finish)) {
        const { array, indices, center, half, ball, box, wheel, open } = scene.mesh(batch.mesh);
        // Of an open surface, such as a room's, it is the back that is seen through.
        const [cut, backs] = [cutaway && scenery, glass && open];
        program.use({ ball, box, wheel, scenery, glass, backs, boxCenter: center, boxHalf: half, cutaway: cut && !open });
        gl[open && !cut ? "disable" : "enable"](gl.CULL_FACE);
        gl.cullFace(backs ? gl.FRONT : gl.BACK);
        gl.bindVertexArray(array);
        instanceAttributes(gl, SIZE.instance, batch.offset);
        gl.drawElementsInstanced(gl.TRIANGLES, indices, gl.UNSIGNED_INT, 0, batch.count);
      }
    }
  }

  /**
   * @param {Scene} scene
   * @param {boolean} withBoxes Hidden boxes would only be a tangle.
   */
  #strokes(scene, withBoxes) {
    const { gl } = this;
    gl.bindVertexArray(this.corners);
    for (const { buffer, boxes, lines, points } of scene.layers) {
      gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
      for (const { run, size, mode, first, corners } of [
        { run: boxes, size: SIZE.stroke, mode: gl.LINES, first: 0, corners: 24 },
        { run: lines, size: SIZE.stroke, mode: gl.LINES, first: 24, corners: 2 },
        { run: points, size: SIZE.point, mode: gl.POINTS, first: 0, corners: 1 },
      ]) {
        if (run.count > 0 && (withBoxes || run !== boxes)) {
          instanceAttributes(gl, size, run.offset);
          gl.drawArraysInstanced(mode, first, corners, run.count);
        }
      }
    }
  }
}
