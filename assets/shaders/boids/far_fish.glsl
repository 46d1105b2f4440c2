// A distant fish: one triangle along its heading, turned about it to face the camera.
// params[0] is the school's colour and length.

VARYING vec3 colour;

#ifdef VERTEX
in vec4 place;

void main() {
    Fish fish = unpack_fish(place.w, params[0].w);
    vec3 to_eye = normalize(EYE - place.xyz), flank = params[0].rgb;
    vec3 across = normalize(cross(fish.heading, to_eye) + 1e-4);
    // Seen from ahead or behind it would have no area, so the tail is pushed aside.
    vec3 aside = cross(across, fish.heading) * 0.3 * min(position.z, 0.0) * dot(fish.heading, to_eye);
    vec3 world = place.xyz + (fish.heading * position.z + across * position.y + aside) * fish.size;

    vec3 side = facing(fish.heading)[0];
    float glint = flash(side * sign(dot(side, to_eye)), to_eye, fish.variety);
    float back = clamp(0.3 + 2.0 * position.y * across.y + 0.4 * to_eye.y, 0.0, 1.0);
    vec3 albedo = mix(flank, flank * flank * 0.35, back);
    colour = through_water(albedo * (HORIZON + SUN * 0.36) + SUN * glint * (0.5 + flank), world);
    emit(world);
}
#endif

#ifdef FRAGMENT
void main() {
    finish(colour, 1.0);
}
#endif
