// Stands in for another platform's maths library, whose results differ in their last digits. These
// differ by far more, so that a short run shows any use of them.

#define _GNU_SOURCE
#include <dlfcn.h>

#define SKEW 1.001

#define SKEWED(type, name, parameters, arguments)                 \
    type name parameters {                                        \
        static type (*real) parameters;                           \
        real = real ? real : dlsym(RTLD_NEXT, #name);             \
        return SKEW * real arguments;                             \
    }
#define OF_ONE(name) SKEWED(double, name, (double x), (x)) SKEWED(float, name##f, (float x), (x))
#define OF_TWO(name) SKEWED(double, name, (double x, double y), (x, y)) SKEWED(float, name##f, (float x, float y), (x, y))

OF_ONE(sin) OF_ONE(cos) OF_ONE(tan) OF_ONE(asin) OF_ONE(acos) OF_ONE(atan) OF_ONE(tanh)
OF_ONE(exp) OF_ONE(exp2) OF_ONE(log) OF_ONE(log2) OF_ONE(log10)
OF_TWO(atan2) OF_TWO(pow) OF_TWO(hypot)

void sincos(double x, double *sine, double *cosine) { *sine = sin(x), *cosine = cos(x); }
void sincosf(float x, float *sine, float *cosine) { *sine = sinf(x), *cosine = cosf(x); }
