// gll_link and the calls around it, as a host makes them.
#include "glsl-lower/adapters.h"
#include "glsl-lower/glsl-lower.h"
#include "support/support.h"

#include <gtest/gtest.h>

using namespace support;

namespace
{

Shader read_glsl(gll_stage stage, const std::string &text)
{
    gll_glsl_source source = {text.data(), text.size(), nullptr};
    gll_glsl_input input = {};
    input.size = sizeof input;
    input.sources = &source;
    input.source_count = 1;
    input.stage = stage;
    gll_shader *shader;
    gll_error error = no_error();
    check(gll_glsl_read(&input, nullptr, &shader, &error), error);
    return {shader, gll_shader_free};
}

struct Link : testing::Test {
    Shader vertex = read_glsl(GLL_STAGE_VERTEX, "#version 330\nin vec4 p; out vec4 v;\n"
                                                "void main() { gl_Position = v = p; }");
    Shader fragment = read_glsl(GLL_STAGE_FRAGMENT, "#version 400\nin vec4 v; out vec4 c;\n"
                                                    "void main() { c = v; }");
    std::string texts[2], reflection;
    gll_link_stage stages[2] = {{vertex.get(), "a.vert", &texts[0]},
                                {fragment.get(), "a.frag", &texts[1]}};
    gll_link_request request = {sizeof request,   stages,           2,          GLL_FORMAT_GLSL,
                                append_to_string, append_to_string, &reflection};
    gll_error error = no_error();
};

TEST_F(Link, GivesAllStagesTheNewestVersionAndLeavesTheShaders)
{
    std::string before = print(vertex);
    check(gll_link(&request, nullptr, &error), error);
    for (size_t i = 0; i < 2; i++) {
        EXPECT_EQ(texts[i].rfind("#version 400", 0), 0U) << texts[i];
        check(gll_glsl_check_output(texts[i].data(), texts[i].size(),
                                    gll_shader_stage(stages[i].shader), nullptr, &error),
              error);
    }
    EXPECT_NE(reflection.find("\"c\""), std::string::npos);
    EXPECT_EQ(print(vertex), before);
}

TEST_F(Link, WritesNothingIfALaterStageFails)
{
    Shader images = read_glsl(GLL_STAGE_FRAGMENT,
                              "#version 450\nlayout(rgba8) uniform image2D picture; out vec4 c;\n"
                              "void main() { c = imageLoad(picture, ivec2(0)); }");
    stages[1].shader = images.get();
    gll_options webgl = options(nullptr, "webgl2");
    EXPECT_EQ(gll_link(&request, &webgl, &error), GLL_ERROR_UNSUPPORTED);
    EXPECT_STREQ(error.file, "a.frag");
    EXPECT_EQ(texts[0] + texts[1] + reflection, "");
}

TEST_F(Link, StopsWhenACallbackAsks)
{
    request.write = [](void *, const void *, size_t) { return false; };
    EXPECT_EQ(gll_link(&request, nullptr, &error), GLL_ERROR_CALLBACK);
    request.write = nullptr;
    EXPECT_EQ(gll_link(&request, nullptr, &error), GLL_OK);
    EXPECT_NE(reflection, "");
}

TEST_F(Link, RefusesWrongRequests)
{
    gll_link_request wrong[5] = {request, request, request, request, request};
    wrong[0].size = 8;
    wrong[1].format = GLL_FORMAT_IR;
    wrong[2].stage_count = 0;
    wrong[3].stage_count = 7;
    wrong[4].stages = nullptr;
    for (const gll_link_request &each : wrong)
        EXPECT_EQ(gll_link(&each, nullptr, nullptr), GLL_ERROR_ARGUMENT);
    EXPECT_EQ(gll_link(nullptr, nullptr, nullptr), GLL_ERROR_ARGUMENT);
    stages[1].shader = nullptr;
    EXPECT_EQ(gll_link(&request, nullptr, nullptr), GLL_ERROR_ARGUMENT);
}

TEST(CheckOutput, HoldsTextToItsOwnVersion)
{
    std::string text = "#version 330\nout int c;\nvoid main() { c = bitCount(3); }\n";
    gll_error error = no_error();
    EXPECT_EQ(gll_glsl_check_output(text.data(), text.size(), GLL_STAGE_FRAGMENT, nullptr, &error),
              GLL_ERROR_INTERNAL);
    EXPECT_NE(std::string(error.message).find("line 3"), std::string::npos) << error.message;
}

} // namespace
