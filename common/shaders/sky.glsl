// The sky, on a square that fills the picture behind everything else.

VARYING vec3 ray;

#ifdef VERTEX
void main() {
    ray = emit_backdrop();
}
#endif

#ifdef FRAGMENT
void main() {
    vec3 direction = normalize(ray);
    vec3 colour = air(direction);
    if (CLOUDS > 0.0 && direction.y > 0.0) {
        vec2 overhead = 1.6 * direction.xz / (direction.y + 0.16) + TIME * vec2(0.03, 0.012);
        float density = rough_noise(overhead) + CLOUDS * 0.6 - 0.72;
        // Cloud is bright where it thins out towards the sun, and dark where it is deep.
        float thinning = density - (rough_noise(overhead + 0.22 * SUN_DIRECTION.xz) + CLOUDS * 0.6 - 0.72);
        vec3 cloud = HORIZON * mix(1.35, 0.22, smoothstep(0.0, 0.55, density));
        cloud *= 1.0 + SUN * clamp(thinning, -0.1, 0.3) * 1.3;
        colour = mix(colour, cloud, smoothstep(0.0, 0.2, density) * smoothstep(0.0, 0.2, direction.y));
    }
    finish(colour, 1.0);
}
#endif
