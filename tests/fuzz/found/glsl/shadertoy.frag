void mainImage(out vec4 colour, in vec2 place) {
    colour = texture(iChannel0, place / iResolution.xy) * sin(iTime);
}
