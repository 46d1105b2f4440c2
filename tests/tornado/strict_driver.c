// Stands in for libGL, and makes Mesa as strict as other drivers are.
//
// It keeps the rule from before OpenGL 4.1 that a framebuffer's draw and read buffers must exist, which
// Mesa drops. It also gives no storage to the kinds of image that $REFUSE names, as when memory runs
// out; Mesa itself then finds the framebuffer incomplete.

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

enum {
    NONE = 0,
    DRAW_BUFFER = 0x0c01,
    READ_BUFFER = 0x0c02,
    DEPTH_COMPONENT = 0x1902,
    ATTACHMENT_OBJECT_TYPE = 0x8cd0,
    INCOMPLETE_DRAW_BUFFER = 0x8cdb,
    INCOMPLETE_READ_BUFFER = 0x8cdc,
    FRAMEBUFFER = 0x8d40,
};

static void *real(const char *name) {
    void *(*find)(const char *) = dlsym(dlopen("libGLX.so.0", RTLD_NOW), "glXGetProcAddress");
    return find(name);
}

#define CALL(result, name, ...) ((result (*)(__VA_ARGS__))real(name))

static int is_refused(const char *kind) {
    const char *kinds = getenv("REFUSE");
    return kinds && strstr(kinds, kind);
}

static int names_a_missing_image(unsigned which) {
    int buffer = NONE, type = NONE;
    CALL(void, "glGetIntegerv", unsigned, int *)(which, &buffer);
    if (buffer == NONE) return 0;
    CALL(void, "glGetFramebufferAttachmentParameteriv", unsigned, unsigned, unsigned, int *)
        (FRAMEBUFFER, buffer, ATTACHMENT_OBJECT_TYPE, &type);
    return type == NONE;
}

static unsigned check_status(unsigned target) {
    if (names_a_missing_image(DRAW_BUFFER)) return INCOMPLETE_DRAW_BUFFER;
    if (names_a_missing_image(READ_BUFFER)) return INCOMPLETE_READ_BUFFER;
    return CALL(unsigned, "glCheckFramebufferStatus", unsigned)(target);
}

static void store_samples(unsigned target, int samples, unsigned format, int width, int height) {
    if (is_refused("samples")) width = height = 0;
    CALL(void, "glRenderbufferStorageMultisample", unsigned, int, unsigned, int, int)
        (target, samples, format, width, height);
}

static void store_texture(unsigned target, int level, int internal_format, int width, int height,
                          int border, unsigned format, unsigned type, const void *pixels) {
    // Only the shadow map is square, and only the tests' pictures are 320 wide.
    int is_depth = format == DEPTH_COMPONENT;
    if (is_depth && width == height && is_refused("shadow map")) width = height = 0;
    if (!is_depth && width == 320 && is_refused("pictures")) width = height = 0;
    CALL(void, "glTexImage2D", unsigned, int, int, int, int, int, unsigned, unsigned, const void *)
        (target, level, internal_format, width, height, border, format, type, pixels);
}

void *glXGetProcAddress(const char *name) {
    if (!strcmp(name, "glCheckFramebufferStatus")) return check_status;
    if (!strcmp(name, "glRenderbufferStorageMultisample")) return store_samples;
    if (!strcmp(name, "glTexImage2D")) return store_texture;
    return real(name);
}
