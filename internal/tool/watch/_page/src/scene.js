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
  take({ header, meshes, moving, scenery }) {
    if (header.world !== this.world) {
      this.#dropMeshes();
    }
    this.world = header.world;
    this.sceneryVersion = header.scenery;
    meshes.forEach((mesh) => this.#addMesh(mesh));
    this.#load(0, moving);
    if (scenery) {
      this.#load(1, scenery);
    }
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
  #addMesh({ layout, vertices, indices }) {
    const { gl } = this;
    const array = gl.createVertexArray();
    gl.bindVertexArray(array);
    const buffers = [upload(gl, gl.ARRAY_BUFFER, vertices), upload(gl, gl.ELEMENT_ARRAY_BUFFER, indices)];
    vertexAttribute(gl, 0, SIZE.vertex, 0);
    vertexAttribute(gl, 1, SIZE.vertex, 12);
    this.meshes.push({ ...layout, array, buffers });
  }

  #dropMeshes() {
    for (const { array, buffers } of this.meshes.splice(0)) {
      this.gl.deleteVertexArray(array);
      buffers.forEach((buffer) => this.gl.deleteBuffer(buffer));
    }
  }
}
