// Comes before every material's shader, in both stages. Colours are linear until `finish`.
// PLAIN is 1 at the low quality, where a shader leaves out what it can.

uniform mat4 world_to_clip;
uniform mat4 world_to_shadow;
uniform vec4 frame[9];
// The layer's own values.
uniform vec4 params[4];

#define EYE frame[0].xyz
#define TIME frame[0].w
// The view direction, and the offsets from it to the right and top edges of the picture.
#define VIEW_FORWARD frame[1].xyz
#define VIEW_RIGHT frame[2].xyz
#define VIEW_UP frame[3].xyz
#define SUN_DIRECTION frame[4].xyz
// Metres across one texel of the shadow map; 0 when there are no shadows.
#define SHADOW_TEXEL frame[4].w
#define SUN frame[5].rgb
#define ZENITH frame[6].rgb
#define CLOUDS frame[6].w
#define HORIZON frame[7].rgb
#define VISIBILITY frame[7].w
#define NADIR frame[8].rgb

const float TAU = 6.2831853;

// A number from 0 to 1 for each point of the whole-number lattice.
float hash(vec3 cell) {
    uvec3 bits = uvec3(ivec3(cell));
    uint mixed = bits.x * 0x9e3779b1u ^ bits.y * 0x85ebca77u ^ bits.z * 0xc2b2ae3du;
    mixed = (mixed ^ (mixed >> 15)) * 0x2c1b3c6du;
    return float((mixed ^ (mixed >> 13)) * 0x297a2d39u >> 8) / 16777216.0;
}

// 1 up to `low`, and 0 from `high`. GLSL leaves a smoothstep with falling edges undefined.
#define fade(low, high, x) (1.0 - smoothstep(low, high, x))

float noise_slice(vec3 cell, vec2 t) {
    return mix(mix(hash(cell), hash(cell + vec3(1, 0, 0)), t.x),
               mix(hash(cell + vec3(0, 1, 0)), hash(cell + vec3(1, 1, 0)), t.x), t.y);
}

// Smooth noise from 0 to 1, with features about 1 across.
float noise(vec2 p) {
    return noise_slice(vec3(floor(p), 0), smoothstep(0.0, 1.0, fract(p)));
}

float noise(vec3 p) {
    vec3 cell = floor(p), t = smoothstep(0.0, 1.0, fract(p));
    return mix(noise_slice(cell, t.xy), noise_slice(cell + vec3(0, 0, 1), t.xy), t.z);
}

// Four octaves of noise.
float rough_noise(vec2 p) {
    const mat2 turn = mat2(1.7, 1.1, -1.1, 1.7);
    if (PLAIN == 1) return 0.1 + 0.53 * noise(p) + 0.27 * noise(turn * p);
    return 0.53 * noise(p) + 0.27 * noise(turn * p) + 0.13 * noise(turn * turn * p)
        + 0.07 * noise(turn * turn * turn * p);
}

// Turns `v` by the quaternion `q`.
vec3 rotate(vec4 q, vec3 v) {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

// Axes with z along the unit vector `forward`, and y as near to up as it can be.
mat3 facing(vec3 forward) {
    float level = length(forward.xz);
    vec3 side = level > 1e-5 ? vec3(forward.z, 0, -forward.x) / level : vec3(1, 0, 0);
    return mat3(side, cross(forward, side), forward);
}

// The colour of the air in a direction. Distant surfaces fade into it.
vec3 air(vec3 direction) {
    float tilt = 1.0 - pow(1.0 - min(abs(direction.y), 0.999), 3.0);
    float towards_sun = max(dot(direction, SUN_DIRECTION), 0.0);
    return mix(HORIZON, direction.y > 0.0 ? ZENITH : NADIR, tilt) + SUN * 0.06 * pow(towards_sun, 8.0);
}

// `colour` as seen through the air between `world` and the eye.
vec3 fogged(vec3 colour, vec3 world) {
    float far = distance(world, EYE);
    return mix(air((world - EYE) / far), colour, exp(-pow(far / VISIBILITY, 1.6)));
}

#ifdef VERTEX
#define VARYING out

in vec3 position;
in vec3 normal;
in vec2 extra;
in vec2 uv;

uniform sampler2D table_texture;

float table_float(int index) {
    uvec4 bytes = uvec4(texelFetch(table_texture, ivec2(index % 2048, index / 2048), 0) * 255.0 + 0.5);
    return uintBitsToFloat(bytes.r | bytes.g << 8 | bytes.b << 16 | bytes.a << 24);
}

// A row of the layer's table.
vec4 table(int row) {
    int at = 4 * row;
    return vec4(table_float(at), table_float(at + 1), table_float(at + 2), table_float(at + 3));
}

// Places the vertex.
void emit(vec3 world) {
    gl_Position = world_to_clip * vec4(world, 1);
}

// Places a corner of a square that fills the picture behind all else, and gives the ray through it.
vec3 emit_backdrop() {
    gl_Position = vec4(position.xy, 1, 1);
    return VIEW_FORWARD + position.x * VIEW_RIGHT + position.y * VIEW_UP;
}
#endif

#ifdef FRAGMENT
#define VARYING in

uniform sampler2D shadow_map;
uniform sampler2D mesh_texture;
out vec4 pixel;

// The colour of the mesh's texture, if it has one.
vec3 painted(vec2 uv) {
    return pow(texture(mesh_texture, uv).rgb, vec3(2.2));
}

// The share of the sun that reaches a surface.
float sunlight(vec3 world, vec3 normal) {
    if (SHADOW_TEXEL == 0.0) return 1.0;
    // Looking up a little off the surface keeps it from shadowing itself.
    vec3 lifted = world + (2.0 * normal + SUN_DIRECTION) * SHADOW_TEXEL;
    vec3 seen = (world_to_shadow * vec4(lifted, 1)).xyz;
    float outside = smoothstep(0.9, 0.99, max(max(abs(seen.x), abs(seen.y)), seen.z));
    if (outside == 1.0) return 1.0;
    seen = seen * 0.5 + 0.5;
    vec2 texel = seen.xy * vec2(textureSize(shadow_map, 0));
    if (PLAIN == 1) return max(step(seen.z, texelFetch(shadow_map, ivec2(texel), 0).r), outside);
    float lit = 0.0;
    // A box two texels wide covers parts of nine.
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            vec2 share = min(1.5 - abs(vec2(x, y) + 0.5 - fract(texel)), 1.0);
            float nearest = texelFetch(shadow_map, ivec2(texel) + ivec2(x, y), 0).r;
            lit += share.x * share.y * step(seen.z, nearest);
        }
    }
    return mix(lit / 4.0, 1.0, outside);
}

// A surface lit by sun and sky. `gloss` runs from 0, matt, to 1, polished.
vec3 shade(vec3 albedo, vec3 world, vec3 normal, float gloss) {
    vec3 sky = mix(NADIR, mix(HORIZON, ZENITH, 0.5), normal.y * 0.5 + 0.5);
    float facing_sun = max(dot(normal, SUN_DIRECTION), 0.0);
    vec3 sun = SUN * facing_sun * sunlight(world, normal);
    vec3 halfway = normalize(SUN_DIRECTION + normalize(EYE - world));
    float highlight = gloss * pow(max(dot(normal, halfway), 0.0), 8.0 + 56.0 * gloss);
    return albedo * (sky + sun) + sun * highlight;
}

// Writes the pixel: rolls off highlights, encodes for the screen, and dithers away banding.
void finish(vec3 colour, float alpha) {
    vec3 encoded = pow(1.0 - exp(-1.25 * max(colour, 0.0)), vec3(1.0 / 2.2));
    encoded = mix(encoded, smoothstep(0.0, 1.0, encoded), 0.35);
    pixel = vec4(encoded + (hash(vec3(gl_FragCoord.xy, 0)) - 0.5) / 255.0, alpha);
}
#endif
