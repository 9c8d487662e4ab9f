// The GLSL programs. Attributes 0 and 1 come from a mesh, and 2 to 4 from an instance.

const PRELUDE = `#version 300 es
precision highp float;
uniform mat4 projection, sunProjection;
uniform vec3 eye, sun, boxCenter, boxHalf;
`;

const PLACE = `${PRELUDE}
layout(location = 0) in vec3 corner;
layout(location = 1) in vec3 cornerNormal;
layout(location = 2) in vec3 position;
layout(location = 3) in vec4 rotation;
layout(location = 4) in vec4 colour;

vec3 rotate(vec3 v) { return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v); }
vec3 place() { return position - eye + rotate(corner); }

uniform vec3 focus;
uniform bool cutaway;
const vec4 NOWHERE = vec4(2, 2, 2, 1);

// A wall is a static solid that rises well above the focus. Under cutaway it casts no shadow, and on
// the eye's side of the focus it is glass.
vec3 fromFocus() { return position - focus + rotate(boxCenter); }
bool isWall() {
  vec3 heights = vec3(rotate(vec3(1, 0, 0)).y, rotate(vec3(0, 1, 0)).y, rotate(vec3(0, 0, 1)).y);
  return cutaway && fromFocus().y + dot(abs(heights), boxHalf) > 0.03 * distance(eye, focus);
}
bool isGlass() { return isWall() && dot(fromFocus().xz, (eye - focus).xz) > 0.0; }
`;

const FLAT = `${PRELUDE}
flat in vec4 tint;
out vec4 pixel;

void main() { pixel = tint; }`;

/** The colour of the background and of the haze. */
export const SKY = /** @type {const} */ ([0.15, 0.19, 0.26]);

/** @typedef {{ vertex: string, fragment: string }} Source */

/** @type {Source} */
export const SHADOW = {
  vertex: `${PLACE}
void main() { gl_Position = isWall() ? NOWHERE : sunProjection * vec4(place(), 1); }`,
  fragment: `${PRELUDE}
void main() {}`,
};

/** @type {Source} */
export const SOLID = {
  vertex: `${PLACE}
uniform bool glass, backs;
out vec3 fromEye, smoothNormal, local;
flat out vec4 tint;

void main() {
  fromEye = place();
  smoothNormal = rotate(cornerNormal);
  local = corner;
  tint = colour;
  gl_Position = backs || isGlass() == glass ? projection * vec4(fromEye, 1) : NOWHERE;
}`,
  fragment: `${PRELUDE}
uniform highp sampler2DShadow shadowMap;
uniform bool shadows, ball, box, wheel, scenery, glass;
uniform float range;
in vec3 fromEye, smoothNormal, local;
flat in vec4 tint;
out vec4 pixel;

float sunlight(vec3 normal) {
  // Looking up a point just off the surface keeps it from shadowing itself.
  float texel = 1.0 / float(textureSize(shadowMap, 0).x);
  vec3 at = (sunProjection * vec4(fromEye + normal * range * texel * 4.0, 1)).xyz;
  float edge = smoothstep(0.85, 1.0, max(max(abs(at.x), abs(at.y)), abs(at.z))), lit = 0.0;
  for (int i = 0; i < 4; i++) {
    lit += textureLod(shadowMap, at * 0.5 + 0.5 + vec3(vec2(i & 1, i >> 1) - 0.5, 0) * texel, 0.0);
  }
  return mix(lit / 4.0, 1.0, edge);
}

// gridLines draws a line every metre, fading where they would crowd.
float gridLines(vec2 at) {
  vec2 width = max(fwidth(at), 1e-6), away = abs(fract(at - 0.5) - 0.5) / width;
  return (1.0 - min(min(away.x, away.y), 1.0)) * (1.0 - smoothstep(0.05, 0.3, max(width.x, width.y)));
}

// boxEdge is 1 along a box's edges, fading where the box is only a few pixels wide.
float boxEdge() {
  vec3 width = max(fwidth(local), 1e-7), inside = (boxHalf - abs(local - boxCenter)) / width;
  vec3 near = (1.0 - smoothstep(0.5, 1.5, inside)) * smoothstep(2.0, 8.0, boxHalf / width);
  vec3 ofFace = step(boxHalf * 0.9999, abs(local - boxCenter));
  near *= 1.0 - ofFace;
  return max(near.x, max(near.y, near.z));
}

// wheelShade darkens a wheel's tyre, and the gaps between its five spokes. Its axle is Y.
float wheelShade() {
  float fromAxle = length(local.xz) / boxHalf.x, turn = atan(local.z, local.x);
  if (fromAxle > 0.66) return fromAxle > 0.95 && sin(12.0 * turn) > 0.6 ? 0.02 : 0.05;
  return fromAxle > 0.2 && fromAxle < 0.56 && sin(5.0 * turn) > 0.0 ? 0.12 : 1.0;
}

void main() {
  vec3 facet = normalize(cross(dFdx(fromEye), dFdy(fromEye)));
  vec3 normal = dot(smoothNormal, smoothNormal) > 0.1 ? normalize(gl_FrontFacing ? smoothNormal : -smoothNormal) : facet;
  vec3 albedo = tint.rgb * tint.rgb;
  if (scenery && tint.a == 1.0) albedo *= 0.6 - 0.17 * gridLines(fromEye.xz + fract(eye.xz)) * step(0.5, normal.y);
  // Wide ground is darker, or the top of what stands on it would be lost.
  if (scenery && min(boxHalf.x, boxHalf.z) > 15.0 && tint.a == 1.0) albedo *= 0.72;
  if (box) albedo *= 1.0 - 0.4 * boxEdge();
  if (ball && local.x * local.y * local.z > 0.0) albedo *= 0.7;
  if (wheel) albedo *= wheelShade();

  vec3 toEye = -normalize(fromEye);
  float direct = max(dot(normal, sun), 0.0) * (shadows ? sunlight(normal) : 1.0);
  vec3 ambient = mix(vec3(0.13, 0.12, 0.12), vec3(0.26, 0.30, 0.38), 0.5 + 0.5 * normal.y) + 0.12 * max(dot(normal, toEye), 0.0);
  float shine = scenery ? 0.0 : 0.2 * pow(max(dot(normal, normalize(sun + toEye)), 0.0), 40.0);
  vec3 lit = albedo * (ambient + vec3(0.82, 0.77, 0.68) * direct) + shine * direct;
  float haze = 1.0 - exp(-0.45 * max(length(fromEye) / range - 1.1, 0.0));
  pixel = vec4(mix(sqrt(lit), vec3(${SKY}), haze), glass ? 0.12 : tint.a);
}`,
};

/**
 * Draws a body in one colour, shifted across the screen.
 * @type {Source}
 */
export const MARK = {
  vertex: `${PLACE}
uniform vec3 shift;
uniform float opacity;
flat out vec4 tint;

void main() {
  tint = vec4(colour.rgb, opacity);
  gl_Position = projection * vec4(place(), 1);
  gl_Position.xy += shift.xy * gl_Position.w;
}`,
  fragment: FLAT,
};

/**
 * Draws lines, boxes and points alike: a corner says how far to go from one end to the other, by axis.
 * @type {Source}
 */
export const STROKE = {
  vertex: `${PRELUDE}
layout(location = 0) in vec3 corner;
layout(location = 2) in vec3 from;
layout(location = 3) in vec3 to;
layout(location = 4) in vec4 colour;
uniform float opacity, pointSize;
flat out vec4 tint;

void main() {
  tint = vec4(colour.rgb, opacity);
  // Drawn a little nearer to the eye, so that a line on a surface is not lost in it.
  gl_Position = projection * vec4(mix(from - eye, to - eye, corner) * 0.997, 1);
  gl_PointSize = pointSize;
}`,
  fragment: FLAT,
};
