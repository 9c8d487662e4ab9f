// What the GPU holds of a world: its meshes, its scenery, and the latest frame of what moves.

import { upload, vertexAttribute } from "./gl.js";
import { SIZE } from "./protocol.js";

/** @import { Frame, Layer, MeshData, MeshLayout } from "./protocol.js" */
/** @typedef {MeshLayout & { array: WebGLVertexArrayObject, buffers: WebGLBuffer[] }} Mesh */
/** @typedef {Layer & { buffer: WebGLBuffer, scenery: boolean }} LoadedLayer */

export class Scene {
  world = "";
  sceneryVersion = "";
  /** @type {Mesh[]} */
  meshes = [];
  /** @type {Mesh[]} */
  #skins = [];
  /**
   * What moves, and then the scenery.
   * @type {LoadedLayer[]}
   */
  layers = [];

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
  }

  /** @param {Frame} frame */
  take({ header, meshes, skins, moving, scenery }) {
    if (header.world !== this.world) {
      this.#drop(this.meshes);
    }
    this.world = header.world;
    this.sceneryVersion = header.scenery;
    meshes.forEach((mesh) => this.meshes.push(this.#upload(mesh)));
    this.#drop(this.#skins);
    this.#skins = skins.map((skin) => this.#upload(skin));
    this.#load(0, moving);
    if (scenery) {
      this.#load(1, scenery);
    }
  }

  /** @param {number} number As a batch has it. */
  mesh(number) {
    return number < 0 ? this.#skins[-1 - number] : this.meshes[number];
  }

  /**
   * @param {number} index
   * @param {Layer} layer
   */
  #load(index, layer) {
    const { gl } = this;
    const buffer = this.layers[index]?.buffer ?? gl.createBuffer();
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    gl.bufferData(gl.ARRAY_BUFFER, layer.bytes, gl.DYNAMIC_DRAW);
    this.layers[index] = { ...layer, buffer, scenery: index === 1 };
  }

  /** @param {MeshData} data */
  #upload({ layout, vertices, indices }) {
    const { gl } = this;
    const array = gl.createVertexArray();
    gl.bindVertexArray(array);
    const buffers = [upload(gl, gl.ARRAY_BUFFER, vertices), upload(gl, gl.ELEMENT_ARRAY_BUFFER, indices)];
    vertexAttribute(gl, 0, SIZE.vertex, 0);
    vertexAttribute(gl, 1, SIZE.vertex, 12);
    return { ...layout, array, buffers };
  }

  /** @param {Mesh[]} meshes */
  #drop(meshes) {
    for (const { array, buffers } of meshes.splice(0)) {
      this.gl.deleteVertexArray(array);
      buffers.forEach((buffer) => this.gl.deleteBuffer(buffer));
    }
  }
}
