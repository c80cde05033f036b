#version 450
uniform sampler2D plain[2];
uniform samplerCubeArrayShadow cubes;
uniform isampler3D volume;
uniform sampler2DMS samples;
uniform usamplerBuffer words;
uniform sampler2DRectShadow rectangle;
layout(rgba8) uniform image2DArray layers;
uniform int pick;
in vec4 at;
out vec4 colour;
vec4 read(sampler2D map, vec2 place) { return textureLodOffset(map, place, 1.5, ivec2(1, -2)); }
void main() {
    if (at.x < fwidth(at.y)) discard;
    colour = read(plain[pick], at.xy) + textureGather(plain[0], at.xy, 2);
    colour.x += texture(cubes, at, 0.5) + textureProj(rectangle, at);
    colour += textureGrad(volume, at.xyz, dFdxFine(at.xyz), vec3(1));
    colour += texelFetch(samples, ivec2(at), 1) + texelFetch(words, pick);
    colour.xy += textureQueryLod(plain[1], at.zw) + textureSize(volume, 1).xz;
    imageStore(layers, ivec3(at), colour);
    gl_FragDepth = colour.w;
}
