// A swimming fish: dark back, bright flank, pale belly. params[0].rgb is the school's colour.
// A fish is a few pixels long, so it is lit at its vertices.

VARYING vec3 colour;

#ifdef VERTEX
in vec4 place;   // w is a fixed random number
in vec4 heading;

const float LENGTH = 1.25;
// The stroke: radians a second, radians along the body, and its reach at the tail.
const float TIME_SCALE = 13.0;
const float AMOUNT = 5.0;
const float DISTANCE = 0.11;

void main() {
    float phase = (place.w * 100.0 + TIME) * TIME_SCALE + position.z * AMOUNT;
    float reach = DISTANCE * (0.75 - position.z);
    vec3 bent = position + vec3(reach * sin(phase), 0, 0);
    mat3 axes = facing(heading.xyz);
    vec3 world = place.xyz + axes * bent * LENGTH * (0.8 + 0.4 * fract(place.w * 61.0));
    vec3 surface = axes * normalize(normal - vec3(0, 0, normal.x * reach * AMOUNT * cos(phase)));

    vec3 to_eye = normalize(EYE - world);
    if (extra.y > 0.0) surface *= sign(dot(surface, to_eye));
    vec3 flank = params[0].rgb;
    vec3 albedo = extra.x > 0.0 ? mix(flank, flank * flank * 0.22, extra.x) : mix(flank, vec3(0.9), -0.5 * extra.x);
    if (extra.y > 0.0) albedo = flank * 0.6;

    // Water scatters light round the body, and scales flash when they catch the sun.
    float wrapped = smoothstep(-0.7, 1.0, dot(surface, SUN_DIRECTION));
    float flash = pow(max(dot(surface, normalize(SUN_DIRECTION + to_eye)), 0.0), 24.0);
    colour = fogged(albedo * (HORIZON + SUN * (0.06 + 0.85 * wrapped)) + SUN * flash * (0.2 + flank), world);
    emit(world);
}
#endif

#ifdef FRAGMENT
void main() {
    finish(colour, 1.0);
}
#endif
