// Every chunk, in one mesh. The table has two rows for each: where the rest frame's origin has
// gone, with the island in w (-1 when free), and the rotation.
// params[0] is the wall's low corner, with 1 in w for the island colours; params[1] is its size.

VARYING vec3 world;
VARYING vec3 rest;
flat VARYING vec3 rest_normal;
flat VARYING vec4 turn;
flat VARYING vec3 chunk; // its island, 1 on a cut face, and a random number

#ifdef VERTEX
void main() {
    vec4 place = table(2 * int(extra.x));
    turn = table(2 * int(extra.x) + 1);
    rest = position - params[0].xyz;
    rest_normal = normal;
    chunk = vec3(place.w, extra.y, hash(vec3(extra.x, 0, 0)));
    world = place.xyz + rotate(turn, position);
    emit(world);
}
#endif

#ifdef FRAGMENT
// Cast concrete, with the seams and tie holes of its formwork, and a painted band.
vec3 outside(vec3 at) {
    vec2 plane = abs(rest_normal.z) > 0.5 ? at.xy : abs(rest_normal.x) > 0.5 ? at.zy : at.xz;
    float stains = rough_noise(plane * vec2(1.6, 0.5));
    vec2 panel = plane / vec2(2.5, 1.25);
    vec3 colour = vec3(0.30, 0.30, 0.29) * (0.55 + 0.8 * stains + 0.08 * hash(vec3(floor(panel), 2)));

    float height = rest.y / params[1].y;
    float band = step(abs(height - 0.5), 0.14) * smoothstep(0.12, 0.22, stains + 0.15 * noise(plane * 22.0));
    colour = mix(colour, vec3(0.008, 0.10, 0.16) * (0.7 + 0.6 * stains), band);

    vec2 to_seam = (0.5 - abs(fract(panel) - 0.5)) * vec2(2.5, 1.25);
    float seam = smoothstep(0.016, 0.004, min(to_seam.x, to_seam.y));
    float hole = smoothstep(0.036, 0.024, length(to_seam - vec2(0.42, 0.3)));
    return colour * (1.0 - 0.35 * seam - 0.6 * hole) * (0.92 + 0.16 * noise(plane * 45.0));
}

// Warm mortar and its gravel.
vec3 inside(vec3 at) {
    float stones = noise(at * 24.0);
    vec3 mortar = vec3(0.46, 0.24, 0.12) * (0.7 + 0.5 * noise(at * 5.0));
    return mix(mortar, vec3(0.20, 0.15, 0.12), smoothstep(0.66, 0.74, stones));
}

vec3 island_colour() {
    if (chunk.x < 0.0) return vec3(0.012);
    return 0.36 + 0.33 * cos(TAU * (chunk.x * 0.618 + 0.58 + vec3(0, 1, 2) / 3.0));
}

void main() {
    // As on the default wall, whatever this one's size.
    vec3 at = rest * 10.0 / max(params[1].x, max(params[1].y, params[1].z));
    vec3 albedo = chunk.y > 0.0 ? inside(at) : outside(at);
    albedo = mix(albedo * (0.96 + 0.08 * chunk.z), island_colour() * (0.55 + 0.6 * chunk.z), params[0].w);
    finish(fogged(shade(albedo, world, rotate(turn, rest_normal), 0.03), world), 1.0);
}
#endif
