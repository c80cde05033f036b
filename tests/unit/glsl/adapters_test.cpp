// GLSL in and out. spirv-val judges the SPIR-V; tests/conformance/drivers runs the GLSL.
#include <gtest/gtest.h>

#include <filesystem>
#include <sys/stat.h>
#include <thread>

#include "glsl-lower/adapters.h"
#include "support/support.h"

namespace
{

struct Written {
    gll_error error = support::no_error();
    std::string text;

    bool has(const std::string &part) const
    {
        return text.find(part) != std::string::npos;
    }

    std::string failure() const
    {
        return std::string(error.file) + ":" + std::to_string(error.line) + ": " + error.message;
    }
};

struct Glsl {
    std::vector<std::string> texts;
    gll_stage stage = GLL_STAGE_FRAGMENT;
    std::string file = "a: 'b'.glsl";
    std::vector<const char *> definitions = {};
    std::vector<const char *> folders = {};
    uint32_t flags = 0;

    // With no options, to SPIR-V.
    Written compile(const gll_options *options = nullptr) const
    {
        std::vector<gll_glsl_source> sources;
        for (const std::string &text : texts)
            sources.push_back({text.data(), text.size(), file.c_str()});
        gll_glsl_input input = {
            sizeof input,       sources.data(),     sources.size(), stage,         flags,
            definitions.data(), definitions.size(), folders.data(), folders.size()};
        Written result;
        if (options)
            gll_glsl_translate(&input, options, support::append_to_string, &result.text,
                               &result.error);
        else
            gll_glsl_to_spirv(&input, support::append_to_string, &result.text, &result.error);
        return result;
    }

    Written lower(const char *target, const char *passes = nullptr) const
    {
        gll_options options = support::options(passes, target);
        return compile(&options);
    }
};

Glsl fragment(const std::string &text)
{
    return {{text}};
}

Glsl vertex(const std::string &text)
{
    return {{text}, GLL_STAGE_VERTEX};
}

void expect_valid(const Glsl &glsl)
{
    Written module = glsl.compile();
    ASSERT_EQ(module.error.status, GLL_OK) << module.failure() << "\n" << glsl.texts[0];
    support::Finished validator = support::run({"spirv-val", "-"}, module.text);
    EXPECT_TRUE(validator.status == 0 || validator.status == 127) << validator.err << glsl.texts[0];
}

void expect_has(const Written &result, std::initializer_list<const char *> parts)
{
    ASSERT_EQ(result.error.status, GLL_OK) << result.failure();
    for (const char *part : parts)
        EXPECT_TRUE(result.has(part)) << part << " is not in\n" << result.text;
}

std::string repeat(const std::string &text, int count)
{
    std::string repeated;
    for (int i = 0; i < count; i++)
        repeated += text;
    return repeated;
}

const char legacy_vertex[] = R"(
attribute vec2 buffer;
void main() {
    gl_FrontColor = gl_Color * gl_LightSource[1].diffuse * gl_DepthRange.far;
    gl_TexCoord[0].xy = buffer;
    gl_Position = ftransform();
})";

const char legacy_fragment[] = R"(#version 120
#extension GL_ARB_shader_texture_lod : require
uniform sampler2D image;
uniform sampler2DShadow depths;
invariant varying vec3 place;
float round(float x) { return floor(x + 0.5); }
void main() {
    gl_FragData[1] = texture2DLod(image, gl_TexCoord[0].xy, round(1.2)) * gl_Color;
    gl_FragData[0] = shadow2D(depths, (place)).rrra;
})";

TEST(GlslIn, TakesWhatDriversTake)
{
    expect_valid(vertex(legacy_vertex));
    for (const char *source : {
             legacy_fragment,
             "uniform sampler2D texture; void main() { gl_FragColor = texture2D(texture, vec2(0)); "
             "}",
             "#version 100\nprecision mediump float; varying vec2 buffer;\n"
             "float fma(float x) { return x; } void main() { gl_FragColor = vec4(fma(buffer.x)); }",
             "\xef\xbb\xbf// caf\xc3\xa9\r\n#version 330 core\r\nlayout(shared) uniform U { int i; "
             "};\r\n"
             "#if __VERSION__ != 330\r\n#error\r\n#endif\r\nout int o; void main() { o = i; }",
             "#version 330\rout int o;\r// note\rvoid main() { o = 1; }\r",
             "#version 130\n#extension GL_MESA_shader_integer_functions : require\n"
             "const int n = bitCount(7); float a[findMSB(n)]; void main() {}",
             "#version 450\nlayout(push_constant) uniform P { int i; }; void main() {}",
             "#version 450\n#extension GL_KHR_shader_subgroup_vote : enable\n"
             "void main() { if (subgroupAny(gl_FrontFacing)) discard; }",
             "#version 330\nuniform bool b = true; uniform bvec2 v[2]; struct S { bool b; int i; "
             "};\n"
             "uniform S s[2]; void main() { S t = s[1]; if (b && v[1].y && all(v[0]) && t.b) "
             "discard; }",
         })
        expect_valid(fragment(source));
    expect_valid({{"float f(); void main() { gl_FragColor = vec4(f()); }",
                   "float f() { return gl_Color.x; }"}});
}

TEST(GlslIn, KeepsLegacyNames)
{
    Written module = vertex(legacy_vertex).compile();
    expect_has(module, {"gl_Vertex", "gl_ModelViewProjectionMatrix", "gl_FrontColor", "buffer"});
    EXPECT_FALSE(module.has("_gl_Vertex") || module.has("_buffer"));
}

TEST(GlslIn, PointsAtTheUsersLine)
{
    const std::pair<const char *, const char *> rows[] = {
        {"\n#version 330\r\n\r\nint x = y;", "4: 'y': undeclared identifier"},
        {"#define A \\\n 1\nvoid main() {\ngl_Color = vec4(A);\n}",
         "4: 'assign': l-value required"},
        {"#version 120\n#line 10\nint x = y;", "11: 'y'"},
        {"#version 330\n#line 10\nint x = y;", "10: 'y'"},
        {"#version 330\r// note\rint x = y;", "3: 'y'"},
        {"\n#version 320\n", "2: #version: expected"},
        {"#version 400\n\nsubroutine void f();", "3: subroutines are not supported"},
        {"#if 1\n#error stop\n#endif", "2: '#error': stop"},
    };
    for (auto [source, expected] : rows) {
        Written result = fragment(source).compile();
        EXPECT_EQ(result.failure().rfind(std::string("a: 'b'.glsl:") + expected, 0), 0u)
            << result.failure();
        EXPECT_EQ(result.text, "");
    }
}

TEST(GlslIn, IncludesAndDefines)
{
    support::TemporaryFolder folder;
    std::string library = folder / "library";
    std::filesystem::create_directory(library);
    support::write_file(library + "/outer.h", "#include \"inner.h\"\n#include \"./inner.h\"");
    support::write_file(library + "/inner.h", "#pragma once\n\nfloat f() { return VALUE; }");
    support::write_file(folder / "self.h", "#include \"self.h\"\n#include \"self.h\"\n");

    Glsl glsl = fragment("#include <outer.h>\nvoid main() { gl_FragColor = vec4(f() + ONE); }");
    glsl.file = folder / "main.frag";
    EXPECT_EQ(glsl.compile().failure(), glsl.file + ":1: cannot find 'outer.h' to include under "
                                                    "the source's folder or the include folders");
    glsl.folders = {library.c_str()};
    EXPECT_EQ(glsl.compile().failure(), library + "/inner.h:3: 'VALUE': undeclared identifier");
    glsl.definitions = {"VALUE=oops", "VALUE=0.5", "ONE"};
    expect_valid(glsl);

    glsl.texts = {"#include \"self.h\""};
    EXPECT_EQ(glsl.compile().error.status, GLL_ERROR_LIMIT);
    glsl.definitions = {"A=1\n#define B"};
    EXPECT_EQ(glsl.compile().error.status, GLL_ERROR_ARGUMENT);
}

// A service's folders: a user's shaders, a library for all users, and what no user may see.
class GlslIncludes : public testing::Test
{
  protected:
    void SetUp() override
    {
        for (const char *name : {"user", "user/deep", "user-other", "library", "private"}) {
            std::filesystem::create_directory(folder / name);
            support::write_file(folder / name + "/a.h", "#error read\n");
        }
        glsl.file = folder / "user/main.frag";
    }

    std::string outcome(const std::string &lines)
    {
        glsl.texts = {lines + "\nvoid main() {}"};
        return glsl.compile().error.message;
    }

    bool reads(const std::string &name)
    {
        std::string message = outcome("#include \"" + name + "\"");
        if (message == "'#error': read")
            return true;
        // A forbidden file gets the words of a missing one.
        EXPECT_EQ(message, "cannot find '" + name +
                               "' to include under the source's folder or the include folders");
        return false;
    }

    support::TemporaryFolder folder;
    Glsl glsl;
};

TEST_F(GlslIncludes, StayUnderTheSourcesFolder)
{
    for (const char *name : {"a.h", "deep/a.h", "deep/../a.h", "../user/a.h"})
        EXPECT_TRUE(reads(name)) << name;
    EXPECT_TRUE(reads(folder / "user/a.h"));
    for (const char *name : {"../private/a.h", "../private/missing.h", "../user-other/a.h",
                             "deep/../../private/a.h", "../private/../user/a.h", "deep"})
        EXPECT_FALSE(reads(name)) << name;
    EXPECT_FALSE(reads(folder / "private/a.h"));
}

TEST_F(GlslIncludes, ReachTheGivenFoldersAndNoFurther)
{
    EXPECT_FALSE(reads("../library/a.h"));
    std::string library = folder / "link-to-library";
    std::filesystem::create_directory_symlink("library", library);
    glsl.folders = {library.c_str()};
    EXPECT_TRUE(reads("../library/a.h"));
    EXPECT_TRUE(reads(library + "/a.h"));
    EXPECT_EQ(outcome("#include <a.h>"), "'#error': read");
    EXPECT_EQ(outcome("#include <../private/a.h>").rfind("cannot find", 0), 0u);
}

TEST_F(GlslIncludes, ResolveLinks)
{
    std::filesystem::create_symlink("deep/a.h", folder / "user/inward.h");
    std::filesystem::create_symlink("../private/a.h", folder / "user/outward.h");
    std::filesystem::create_directory_symlink("../private", folder / "user/door");
    EXPECT_TRUE(reads("inward.h"));
    EXPECT_FALSE(reads("outward.h"));
    EXPECT_FALSE(reads("door/a.h"));
}

TEST_F(GlslIncludes, AreNotMovedByLineDirectives)
{
    support::write_file(folder / "private/b.h", "#error read\n");
    std::string moved = "#line 1 \"" + folder / "private/main.frag" + "\"\n";
    EXPECT_EQ(outcome(moved + "#include \"b.h\"").rfind("cannot find", 0), 0u);
    EXPECT_EQ(outcome(moved + "#include \"deep/a.h\""), "'#error': read");
}

TEST_F(GlslIncludes, ReadNothingForASourceWithNoFolder)
{
    std::filesystem::path before = std::filesystem::current_path();
    std::filesystem::current_path(folder / "private");
    for (const char *label : {"", ".", "/upload.frag", "upload.frag"}) {
        glsl.file = label;
        EXPECT_FALSE(reads("a.h"));
        EXPECT_FALSE(reads(folder / "private/a.h"));
    }
    support::write_file("upload.frag", "");
    EXPECT_TRUE(reads("a.h"));
    std::filesystem::current_path(before);
}

TEST_F(GlslIncludes, NeverOpenAFifo)
{
    ASSERT_EQ(mkfifo((folder / "user/pipe.h").c_str(), 0600), 0);
    EXPECT_FALSE(reads("pipe.h"));
}

TEST_F(GlslIncludes, GoAnywhereIfAskedTo)
{
    glsl.flags = GLL_GLSL_INCLUDE_ANYWHERE;
    EXPECT_TRUE(reads("../private/a.h"));
    EXPECT_TRUE(reads(folder / "private/a.h"));
}

TEST(GlslIn, RefusesGreatDepth)
{
    const std::string start = "#define F(x) x\nuniform float a; void main() { gl_FragDepth = ";
    for (const std::string &source :
         {start + repeat("a + ", 30000) + "a; }", start + repeat("F(", 30000) + "a",
          "#if " + repeat("!", 300000) + "1\n#endif"})
        EXPECT_EQ(fragment(source).compile().error.status, GLL_ERROR_LIMIT);
    expect_valid(fragment(start + repeat("a + ", GLL_MAX_NESTING - 10) + "a; }"));
}

TEST(GlslIn, RefusesWrongCalls)
{
    EXPECT_EQ(Glsl{}.compile().error.status, GLL_ERROR_ARGUMENT);
    EXPECT_EQ((Glsl{{"void main() {}"}, GLL_STAGE_UNKNOWN}).compile().error.status,
              GLL_ERROR_ARGUMENT);
    EXPECT_EQ(gll_glsl_to_spirv(nullptr, nullptr, nullptr, nullptr), GLL_ERROR_ARGUMENT);
    EXPECT_EQ(fragment("void main() {}").lower("webgl").error.status, GLL_ERROR_ARGUMENT);
    EXPECT_EQ(fragment({"\xff\xfev\0o\0i\0", 8}).compile().error.status, GLL_ERROR_INVALID);
}

TEST(GlslIn, GivesTheSameBytesOnManyThreads)
{
    const Glsl glsl = fragment(legacy_fragment);
    std::string results[4];
    std::vector<std::thread> threads;
    for (std::string &result : results)
        threads.emplace_back([&] { result = glsl.compile().text + glsl.lower("gl330").text; });
    for (std::thread &thread : threads)
        thread.join();
    for (const std::string &result : results)
        EXPECT_EQ(result, glsl.compile().text + glsl.lower("gl330").text);
}

TEST(GlslOut, KeepsNamesThatAreUnusual)
{
    Written result = vertex(R"(#version 330
        uniform View { float tint; mat4 _m0; };
        uniform float distance, _7;
        in vec4 position;
        float f(float x) { float tint = x * x; return tint + tint; }
        void main() { gl_Position = _m0 * position * f(tint) * distance * _7; })")
                         .lower("gl330");
    expect_has(result, {"uniform View {\n    float tint;\n    mat4 _m0;\n};", "float distance;",
                        "uniform float _7;", "\nin vec4 position;", "float tint_1 = x * x;"});
}

TEST(GlslOut, GivesTheInputsOwnVersion)
{
    const char code[] = "\nuniform highp int i; out highp int o; void main() { o = bitCount(i); }";
    const std::pair<std::string, const char *> rows[] = {
        {"#version 130\n#extension GL_MESA_shader_integer_functions : require", "#version 330\n\n"},
        {"#version 310 es", "#version 310 es\n"},
        {"#version 430", "#version 430\n"},
    };
    for (const auto &[header, expected] : rows) {
        Written result = fragment(header + code).lower(nullptr, "bitcount");
        expect_has(result, {expected});
        EXPECT_FALSE(result.has("bitCount(") || result.has("#extension")) << result.text;
    }
    expect_has(fragment(rows[2].first + code).lower(nullptr, "ldexp"), {"bitCount(i)"});
    expect_has(fragment("#version 450\nlayout(set = 1, binding = 2) uniform U { int i; };\n"
                        "void main() {}")
                   .lower(nullptr),
               {"set = 1, binding = 2"});
}

TEST(GlslOut, KeepsFixedFunctionStateWhereItCan)
{
    Written own = vertex(legacy_vertex).lower(nullptr);
    expect_has(own, {"#version 330 compatibility", "gl_ModelViewProjectionMatrix * gl_Vertex"});
    expect_has(vertex(legacy_vertex).lower("webgl2"),
               {"in vec4 gll_Vertex;", "out vec4 gll_FrontColor;", "gl_DepthRange.far"});
    expect_has(fragment(legacy_fragment).lower("webgl2"),
               {"in vec4 gll_FrontColor;", "out vec4 gll_FragData[2];"});
}

TEST(GlslOut, FitsVulkanShadersToGl)
{
    expect_has(fragment(R"(#version 450
        layout(push_constant) uniform Push { vec2 place; };
        layout(set = 0, binding = 3) uniform texture2D image;
        layout(set = 0, binding = 4) uniform sampler nearest;
        layout(location = 0) out vec4 color;
        void main() { color = texture(sampler2D(image, nearest), place); })")
                   .lower("webgl2"),
               {"sampler2D image;", "texture(image, place)", "// image had set 0, binding 3"});
}

TEST(GlslOut, KeepsWhatOnlyTheOwnVersionHas)
{
    Glsl counting = {{R"(#version 330
        #extension GL_ARB_compute_shader : require
        #extension GL_ARB_shader_atomic_counters : require
        #extension GL_ARB_arrays_of_arrays : require
        layout(local_size_x = 4) in;
        layout(binding = 0) uniform atomic_uint total;
        uniform int grid[2][3];
        void main() { if (grid[1][2] > 0) atomicCounterIncrement(total); })"},
                     GLL_STAGE_COMPUTE};
    expect_has(counting.lower(nullptr, "exact"),
               {"layout(binding = 0, offset = 0) uniform atomic_uint total;",
                "atomicCounterIncrement(total)", "// grid was int[2][3]", "grid[5]"});
}

TEST(GlslOut, KeepsTheOrigin)
{
    const std::string line =
        "layout(origin_upper_left, pixel_center_integer) in vec4 gl_FragCoord;";
    Written result =
        fragment("#version 330\n" + line + "out vec4 o; void main() { o = gl_FragCoord; }")
            .lower("gl330");
    expect_has(result, {"origin_upper_left", "pixel_center_integer", ") in vec4 gl_FragCoord;"});
}

TEST(GlslOut, Specializes)
{
    const gll_specialization values[] = {{3, 7}, {4, 1}};
    gll_options options = support::options(nullptr, "gl330");
    options.specializations = values;
    options.specialization_count = 2;
    expect_has(fragment(R"(#version 450
        layout(constant_id = 3) const int n = 2;
        layout(constant_id = 4) const bool b = false;
        out int o;
        void main() { o = b ? n : 0; })")
                   .compile(&options),
               {"o = 7;"});
}

TEST(GlslOut, RefusesByNameAndPlace)
{
    const std::pair<const char *, const char *> rows[] = {
        {"buffer Sums { int sum; }; int v = sum;", "'Sums': webgl2 has no storage buffers"},
        {"layout(r32ui) uniform uimage2D canvas; ivec2 v = imageSize(canvas);",
         "'canvas': webgl2 has no images"},
        {"uniform float gain = 2.0;", "'gain': webgl2 has no initialised uniforms"},
        {"uniform sampler2D s; vec4 v = textureGather(s, vec2(0));", "textureGather"},
        {"layout(origin_upper_left) in vec4 gl_FragCoord; vec4 v = gl_FragCoord;",
         "origin_upper_left"},
        {"uniform float step;", "'step': webgl2 reserves that name"},
        {"noperspective in float depth;", "noperspective"},
    };
    for (auto [line, expected] : rows) {
        Written result =
            fragment(std::string("#version 450\n") + line + "\nvoid main() {}").lower("webgl2");
        EXPECT_EQ(result.error.status, GLL_ERROR_UNSUPPORTED);
        EXPECT_EQ(result.error.line, 2u) << result.failure();
        EXPECT_NE(result.failure().find(expected), std::string::npos) << result.failure();
        EXPECT_EQ(result.text, "");
    }
    EXPECT_STREQ(
        (Glsl{{"#version 430\nvoid main() {}"}, GLL_STAGE_COMPUTE}).lower("gl410").error.message,
        "gl410 has no compute shaders");
    EXPECT_EQ(vertex("#version 410\nin dvec3 p; void main() {}").lower("webgl2").failure(),
              "a: 'b'.glsl:2: 'p': webgl2 has no arrays as attributes, which 64-bit types past two "
              "components become");
}

TEST(GlslOut, TakesOnlyValidSpirv)
{
    auto from_spirv = [](const std::string &module) {
        Written result;
        gll_options options = support::options(nullptr, "gl330");
        gll_glsl_from_spirv(module.data(), module.size(), &options, support::append_to_string,
                            &result.text, &result.error);
        return result;
    };
    std::string module = fragment(legacy_fragment).compile().text;
    expect_has(from_spirv(module), {"#version 330\n", "uniform sampler2DShadow depths;"});
    for (size_t size = 0; size < module.size(); size += 37)
        EXPECT_EQ(from_spirv(module.substr(0, size)).error.status, GLL_ERROR_INVALID) << size;
}

} // namespace
