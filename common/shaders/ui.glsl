// egui's triangles. Their colours are premultiplied, and blend as they are encoded.

#ifdef VERTEX
uniform vec2 window_size;
in vec2 position;
in vec2 uv;
in vec4 colour;
out vec2 at;
out vec4 tint;

void main() {
    at = uv;
    tint = colour / 255.0;
    gl_Position = vec4((position / window_size * 2.0 - 1.0) * vec2(1, -1), 0, 1);
}
#endif

#ifdef FRAGMENT
uniform sampler2D atlas;
in vec2 at;
in vec4 tint;
out vec4 pixel;

void main() {
    pixel = tint * texture(atlas, at);
}
#endif
