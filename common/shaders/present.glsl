// Stretches the finished scene, which is the mesh's texture, over the window. Its corners are dimmed
// as a lens would dim them.

VARYING vec2 at;

#ifdef VERTEX
void main() {
    at = position.xy;
    emit_backdrop();
}
#endif

#ifdef FRAGMENT
void main() {
    float out_from_middle = 0.5 * dot(at, at);
    vec3 scene = textureLod(mesh_texture, 0.5 + 0.5 * at, 0.0).rgb;
    pixel = vec4(scene * (1.0 - 0.24 * out_from_middle * out_from_middle), 1);
}
#endif
