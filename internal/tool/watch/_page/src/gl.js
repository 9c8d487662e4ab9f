// Small wrappers around WebGL2.

/** @import { Source } from "./shaders.js" */

export class Program {
  /** @type {Map<string, WebGLUniformLocation | null>} */
  #locations = new Map();

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Source} source
   */
  constructor(gl, { vertex, fragment }) {
    this.gl = gl;
    this.program = gl.createProgram();
    const logs = [this.#attach(gl.VERTEX_SHADER, vertex), this.#attach(gl.FRAGMENT_SHADER, fragment)];
    gl.linkProgram(this.program);
    if (!gl.getProgramParameter(this.program, gl.LINK_STATUS)) {
      throw new Error(`a shader does not compile: ${logs.join("")}${gl.getProgramInfoLog(this.program)}`);
    }
  }

  /**
   * @param {GLenum} type
   * @param {string} text
   */
  #attach(type, text) {
    const { gl } = this;
    const shader = /** @type {WebGLShader} */ (gl.createShader(type));
    gl.shaderSource(shader, text);
    gl.compileShader(shader);
    gl.attachShader(this.program, shader);
    return gl.getShaderInfoLog(shader);
  }

  /**
   * Makes the program current and sets some of its uniforms.
   * @param {Record<string, boolean | number | number[] | Float32Array>} uniforms
   */
  use(uniforms) {
    const { gl } = this;
    gl.useProgram(this.program);
    for (const [name, value] of Object.entries(uniforms)) {
      if (!this.#locations.has(name)) {
        this.#locations.set(name, gl.getUniformLocation(this.program, name));
      }
      const location = this.#locations.get(name) ?? null;
      if (value instanceof Float32Array) {
        gl.uniformMatrix4fv(location, false, value);
      } else if (Array.isArray(value)) {
        gl.uniform3fv(location, value);
      } else {
        gl.uniform1f(location, Number(value));
      }
    }
  }
}

/**
 * Makes a buffer and leaves it bound.
 * @param {WebGL2RenderingContext} gl
 * @param {GLenum} target
 * @param {ArrayBufferView} content
 */
export function upload(gl, target, content) {
  const buffer = gl.createBuffer();
  gl.bindBuffer(target, buffer);
  gl.bufferData(target, content, gl.STATIC_DRAW);
  return buffer;
}

/**
 * Points a per-vertex attribute at three floats of the bound buffer.
 * @param {WebGL2RenderingContext} gl
 * @param {number} location
 * @param {number} stride
 * @param {number} offset
 */
export function vertexAttribute(gl, location, stride, offset) {
  gl.enableVertexAttribArray(location);
  gl.vertexAttribPointer(location, 3, gl.FLOAT, false, stride, offset);
}

/**
 * Points the per-instance attributes at the bound buffer's records: three floats, then what other
 * floats there are, then a colour. A record with no others repeats the first three.
 * @param {WebGL2RenderingContext} gl
 * @param {number} size
 * @param {number} offset
 */
export function instanceAttributes(gl, size, offset) {
  const others = size / 4 - 4;
  gl.vertexAttribPointer(2, 3, gl.FLOAT, false, size, offset);
  gl.vertexAttribPointer(3, others || 3, gl.FLOAT, false, size, others ? offset + 12 : offset);
  gl.vertexAttribPointer(4, 4, gl.UNSIGNED_BYTE, true, size, offset + size - 4);
  for (const location of [2, 3, 4]) {
    gl.enableVertexAttribArray(location);
    gl.vertexAttribDivisor(location, 1);
  }
}

/**
 * Makes a framebuffer that holds only depth, and leaves its texture bound.
 * @param {WebGL2RenderingContext} gl
 * @param {number} size
 */
export function depthTarget(gl, size) {
  const [texture, framebuffer] = [gl.createTexture(), gl.createFramebuffer()];
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT24, size, size);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, texture, 0);
  return framebuffer;
}
