"""A call of a built-in function comes out as it went in, or is refused by name and line."""

import unittest

from support import Case

TEXTURES = """
uniform sampler1D s1; uniform sampler2D s2; uniform sampler3D s3; uniform samplerCube cube;
uniform sampler2DRect rect; uniform isampler2DArray layers; uniform usamplerBuffer texels;
uniform sampler2DMS ms; uniform samplerCubeArray cubes; uniform sampler1DShadow z1;
uniform sampler2DShadow z2; uniform sampler2DArrayShadow zs; uniform samplerCubeShadow zc;
uniform samplerCubeArrayShadow zcs;
"""
LOOKUPS = """
texture(s1, f); texture(s2, v2, f); texture(s3, v3); texture(cube, v3); texture(rect, v2)
texture(layers, v3); texture(cubes, v4, f); texture(z2, v3); texture(zs, v4); texture(zc, v4, f)
texture(zcs, v4, f); textureProj(s1, v2); textureProj(s2, v3, f); textureProj(s3, v4)
textureLod(s2, v2, f); textureLod(z2, v3, f); textureLod(cubes, v4, f)
textureOffset(s2, v2, ivec2(1, -2), f); textureOffset(zs, v4, ivec2(1, 2))
textureProjOffset(s2, v3, ivec2(1, 2)); textureLodOffset(s3, v3, f, ivec3(1, 2, 3))
textureProjLod(s2, v3, f); textureProjLodOffset(s2, v3, f, ivec2(1, 2))
textureGrad(s2, v2, v2, v3.xz); textureGrad(zc, v4, v3, v4.xyw)
textureGradOffset(layers, v3, v2, v3.xz, ivec2(1, 2)); textureProjGrad(s2, v3, v2, v3.xz)
textureProjGradOffset(s2, v3, v2, v3.xz, ivec2(1, 2))
texelFetch(s2, i2, i); texelFetch(rect, i2); texelFetch(texels, i); texelFetch(ms, i2, i)
texelFetch(layers, i3, 0); texelFetchOffset(s2, i2, i, ivec2(1, 2))
textureGather(s2, v2); textureGather(cube, v3, 2); textureGather(z2, v2, f)
textureGather(zcs, v4, f); textureGatherOffset(s2, v2, i2, 1); textureGatherOffset(zs, v3, f, i2)
textureGatherOffsets(s2, v2, ivec2[4](ivec2(0), ivec2(1), ivec2(2), ivec2(3)), 3)
textureSize(s2, i); textureSize(rect); textureSize(texels); textureSize(ms); textureSize(cubes, i)
textureQueryLod(s2, v2); textureQueryLod(zs, v2); textureQueryLevels(s3); textureSamples(ms)
"""

INTERPOLATION = """
interpolateAtCentroid(varied); interpolateAtOffset(varied, v2); interpolateAtSample(varied, i)
dFdx(v2); dFdy(f); fwidth(v3); dFdxFine(f); dFdyFine(f); dFdxCoarse(f); dFdyCoarse(f)
"""

MEMORY = """
layout(r32i) uniform iimage2D flat_image; layout(r32ui) uniform uimage2DMSArray samples;
layout(r32f) uniform imageCubeArray faces; layout(r32ui) uniform uimageBuffer row;
layout(binding = 0) uniform atomic_uint counter;
buffer B { int n; uint words[]; }; shared uint tally;
"""
ACCESSES = """
imageLoad(flat_image, i2); imageLoad(samples, i3, i); imageLoad(faces, i3); imageLoad(row, i)
imageSize(faces); imageSize(samples); imageSamples(samples); imageAtomicExchange(faces, i3, f)
imageAtomicCompSwap(flat_image, i2, i, 2); imageAtomicCompSwap(samples, i3, i, u, 2u)
atomicCompSwap(n, i, 2); atomicCounter(counter); atomicCounterIncrement(counter)
atomicCounterDecrement(counter); atomicCounterCompSwap(counter, u, 2u); words.length()
""" + "".join(f"atomic{op}(n, i); atomic{op}(tally, u); imageAtomic{op}(flat_image, i2, i); "
              f"imageAtomic{op}(row, i, u); atomicCounter{op}(counter, u)\n"
              for op in "Add And Or Xor Min Max Exchange".split())
COMMANDS = """
imageStore(faces, i3, v4); imageStore(samples, i3, i, u4); barrier(); memoryBarrier()
memoryBarrierBuffer(); memoryBarrierImage(); memoryBarrierShared(); groupMemoryBarrier()
"""

SUBGROUP_EXTENSIONS = "".join(
    f"#extension GL_KHR_shader_subgroup_{name} : require\n"
    for name in "vote ballot shuffle shuffle_relative quad arithmetic clustered".split())
SUBGROUPS = """
subgroupElect(); subgroupAll(f > 0.0); subgroupAny(f > 0.0); subgroupAllEqual(v2)
subgroupBallot(f > 0.0); subgroupBroadcast(v3, 2u); subgroupBroadcastFirst(i)
subgroupInverseBallot(u4); subgroupBallotBitExtract(u4, u); subgroupBallotBitCount(u4)
subgroupBallotInclusiveBitCount(u4); subgroupBallotExclusiveBitCount(u4)
subgroupBallotFindLSB(u4); subgroupBallotFindMSB(u4); subgroupShuffle(f, u)
subgroupShuffleXor(f, u); subgroupShuffleUp(f, u); subgroupShuffleDown(f, u)
subgroupQuadBroadcast(f, 1u); subgroupQuadSwapHorizontal(f); subgroupQuadSwapVertical(f)
subgroupQuadSwapDiagonal(f)
""" + "".join(f"subgroup{op}(i); subgroupInclusive{op}(u); subgroupExclusive{op}(i2); "
              f"subgroupClustered{op}(u, 4u)\n" for op in "Add Mul Min Max And Or Xor".split())

ARITHMETIC = """
length(v3); distance(v2, v3.xy); normalize(v3); cross(v3, v4.xyz); reflect(v2, v3.xy)
faceforward(v2, v3.xy, v4.xy); tan(f); asin(f); acos(f); atan(f); atan(f, v2.x); step(f, v2)
smoothstep(0.0, f, v2); clamp(v2, 0.0, 1.0); mix(v2, v3.xy, f); mod(v2, f); min(v2, f); isnan(v2)
isinf(f); pow(f, v2.x); inversesqrt(f); fma(f, v2.x, v2.y); ldexp(f, i); bitCount(u); findMSB(i)
bitfieldExtract(u, i, 3); packHalf2x16(v2); unpackUnorm4x8(u); floatBitsToInt(v2)
"""

OPERANDS = """
layout(binding = 7) uniform U { float f; vec2 v2; vec3 v3; vec4 v4; int i; ivec2 i2; ivec3 i3;
                                uint u; uvec4 u4; };
"""
FRAGMENT = "layout(location = 0) in vec2 varied; layout(location = 0) out vec4 result;"
COMPUTE = "layout(local_size_x = 1) in; layout(binding = 6) buffer R { vec4 result; };"


def listed(calls: str) -> list[str]:
    return [call.strip() for call in calls.strip().replace("\n", ";").split(";")]


class BuiltInFunctions(Case):
    def assert_kept(self, name: str, head: str, calls: str, commands: str = "",
                    environment: str = "") -> None:
        code = "".join(f"result.x += float({call});\n" for call in listed(calls) if call)
        code += "".join(f"{command};\n" for command in listed(commands) if command)
        self.write(name, f"#version 460\n{head}{OPERANDS}void main() {{\n{code}}}")
        options = ["--target-env", environment] if environment else []
        text = self.lower("--emit=glsl", *options, name)
        self.tool("glslangValidator", *options, self.write("out" + name, text))
        self.assertEqual([call for call in listed(calls) + listed(commands) if call not in text],
                         [], text)

    def test_lookups(self) -> None:
        self.assert_kept("a.frag", FRAGMENT + TEXTURES, LOOKUPS)

    def test_interpolation_and_derivatives(self) -> None:
        self.assert_kept("a.frag", FRAGMENT, INTERPOLATION)

    def test_arithmetic(self) -> None:
        self.assert_kept("a.frag", FRAGMENT, ARITHMETIC)

    def test_images_atomics_and_barriers(self) -> None:
        self.assert_kept("a.comp", COMPUTE + MEMORY, ACCESSES, COMMANDS)

    def test_subgroups(self) -> None:
        self.assert_kept("a.comp", SUBGROUP_EXTENSIONS + COMPUTE, SUBGROUPS, "subgroupBarrier()",
                         "vulkan1.1")

    def test_geometry(self) -> None:
        self.assert_kept("a.geom", "layout(points) in; layout(points, max_vertices = 4) out;", "",
                         "EmitVertex(); EndPrimitive(); EmitStreamVertex(1); EndStreamPrimitive(2)")

    def test_what_a_target_lacks_is_refused_by_name_and_line(self) -> None:
        for call in listed("""textureGather(s, v2); textureQueryLod(s, v2); textureQueryLevels(s)
                              interpolateAtCentroid(varied); dFdxFine(f)"""):
            with self.subTest(call):
                self.write("a.frag", f"#version 460\n{FRAGMENT}{OPERANDS.strip()}"
                           f"uniform sampler2D s; void main() {{\nresult.x = float({call}); }}")
                self.assertRegex(self.refusal("--target=webgl2", "a.frag"),
                                 rf"^a\.frag:4:.*error: webgl2 has no {call.split('(')[0]}")


if __name__ == "__main__":
    unittest.main()
