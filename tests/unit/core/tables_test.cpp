// The meanings that the tree gives to names: opaque types, built-ins and intrinsics.
#include "glsl-lower/glsl-lower.h"
#include "support/support.h"

#include <gtest/gtest.h>
#include <tuple>

using namespace support;

namespace
{

auto fields(const gll_opaque_info &info)
{
    return std::tuple(info.kind, info.dimension, info.sampled, info.is_arrayed,
                      info.is_multisampled, info.is_shadow);
}

gll_var_info first_variable(const Shader &shader)
{
    gll_var_info info{sizeof info};
    gll_var_get_info(gll_stmt_var(gll_block_first(gll_shader_body(shader.get()))), &info);
    return info;
}

// The error in a main that has these statements, or "" for none.
std::string refusal(const std::string &statements)
{
    try {
        read_shader(R"(
            (declare (uniform) texture2D t) (declare (uniform) sampler s)
            (declare (uniform) image2D image) (declare () sampler2D both)
            (declare () sampler3D volume) (declare () bool b) (declare () vec4 v) (declare () ivec2 at)
            (function main (signature void (parameters) ()" +
                    statements + ")))");
    } catch (const std::runtime_error &error) {
        return error.what();
    }
    return "";
}

#define EXPECT_REFUSED(statements, cause)                                                          \
    EXPECT_PRED_FORMAT2(testing::IsSubstring, cause, refusal(statements))

constexpr size_t SIZE = sizeof(gll_opaque_info);

TEST(OpaqueTypes, NamesAndPropertiesAgree)
{
    const std::pair<const char *, gll_opaque_info> cases[] = {
        {"atomic_uint", {SIZE, GLL_OPAQUE_COUNTER}},
        {"sampler", {SIZE, GLL_OPAQUE_SAMPLER}},
        {"samplerShadow", {SIZE, GLL_OPAQUE_SAMPLER, {}, {}, false, false, true}},
        {"image1D", {SIZE, GLL_OPAQUE_IMAGE, GLL_DIMENSION_1D, GLL_FLOAT}},
        {"iimage3D", {SIZE, GLL_OPAQUE_IMAGE, GLL_DIMENSION_3D, GLL_INT}},
        {"u64imageBuffer", {SIZE, GLL_OPAQUE_IMAGE, GLL_DIMENSION_BUFFER, GLL_UINT64}},
        {"f16texture2DRect", {SIZE, GLL_OPAQUE_TEXTURE, GLL_DIMENSION_RECT, GLL_FLOAT16}},
        {"usampler2DMSArray", {SIZE, GLL_OPAQUE_COMBINED, GLL_DIMENSION_2D, GLL_UINT, true, true}},
        {"samplerCubeArrayShadow",
         {SIZE, GLL_OPAQUE_COMBINED, GLL_DIMENSION_CUBE, GLL_FLOAT, true, false, true}},
        {"samplerExternalOES", {SIZE, GLL_OPAQUE_COMBINED, GLL_DIMENSION_EXTERNAL, GLL_FLOAT}},
        {"isubpassInputMS", {SIZE, GLL_OPAQUE_SUBPASS_INPUT, {}, GLL_INT, false, true}},
    };
    for (const auto &[name, wanted] : cases) {
        SCOPED_TRACE(name);
        Shader shader = read_shader(std::string("(declare (uniform) ") + name + " u)");
        for (const gll_type *type :
             {first_variable(shader).type, gll_build_opaque_type(shader.get(), name),
              gll_build_opaque_type_from_info(shader.get(), &wanted)}) {
            gll_opaque_info found{SIZE};
            gll_type_info info{sizeof info};
            ASSERT_TRUE(gll_type_get_opaque_info(type, &found) && gll_type_get_info(type, &info));
            EXPECT_EQ(fields(found), fields(wanted));
            EXPECT_STREQ(info.name, name);
        }
    }
}

TEST(OpaqueTypes, ImpossibleOnesAreRefused)
{
    const gll_opaque_info cases[] = {
        {SIZE, gll_opaque_kind(7), GLL_DIMENSION_2D, GLL_FLOAT},
        {SIZE, GLL_OPAQUE_IMAGE, GLL_DIMENSION_NONE, GLL_FLOAT},
        {SIZE, GLL_OPAQUE_IMAGE, GLL_DIMENSION_2D, GLL_DOUBLE},
        {SIZE, GLL_OPAQUE_IMAGE, GLL_DIMENSION_2D, GLL_FLOAT, false, false, true},
        {SIZE, GLL_OPAQUE_COUNTER, GLL_DIMENSION_2D},
        {SIZE, GLL_OPAQUE_SAMPLER, {}, {}, true},
    };
    for (const gll_opaque_info &info : cases) {
        Shader shader = read_shader("()");
        EXPECT_EQ(gll_build_opaque_type_from_info(shader.get(), &info), nullptr);
        EXPECT_EQ(gll_shader_finish(shader.get(), nullptr), GLL_ERROR_ARGUMENT);
    }
    gll_opaque_info info{SIZE};
    EXPECT_FALSE(gll_type_get_opaque_info(gll_type_void(), &info));
}

TEST(OpaqueTypes, AnOperationNeedsItsKind)
{
    EXPECT_EQ(refusal("(assign (xy) (var_ref at) (txs ivec2 (var_ref t)))"), "");
    EXPECT_REFUSED("(assign (xy) (var_ref at) (txs ivec2 (var_ref s)))", "found sampler");
    EXPECT_EQ(refusal("(call __intrinsic_image_size (var_ref at) ((var_ref image)))"), "");
    EXPECT_REFUSED("(call __intrinsic_image_size (var_ref at) ((var_ref t)))",
                   "expected an image, found texture2D");
    EXPECT_REFUSED("(assign () (var_ref both) (var_ref t))", "expected sampler2D, found texture2D");
}

TEST(Intrinsics, ACallHasTheTypesOfItsRow)
{
    const char *const cases[][2] = {
        {"combine_sampler (var_ref both) ((var_ref t) (var_ref s))", ""},
        {"combine_sampler (var_ref volume) ((var_ref t) (var_ref s))", "found sampler3D"},
        {"combine_sampler (var_ref both) ((var_ref image) (var_ref s))", "expected a texture"},
        {"combine_sampler (var_ref both) ((var_ref t) (var_ref t))", "expected a lone sampler"},
        {"subgroup_add (var_ref v) ((var_ref v))", ""},
        {"subgroup_add (var_ref at) ((var_ref v))", "its argument's type, found ivec2"},
        {"subgroup_add (var_ref b) ((var_ref b))", "expected numbers"},
        {"subgroup_xor (var_ref b) ((var_ref b))", ""},
        {"subgroup_xor (var_ref v) ((var_ref v))", "expected integers or bools"},
        {"subgroup_clustered_add (var_ref v) ((var_ref v))", "expected 2, found 1"},
        {"subgroup_shuffle (var_ref v) ((var_ref v) (var_ref b))", "expected an integer"},
        {"ballot (var_ref v) ((var_ref b))", "uvec4, found vec4"},
        {"vote_all (var_ref b) ((var_ref v))", "expected bool"},
        {"subgroup_barrier (var_ref b) ()", "expected no result"},
    };
    for (const auto &[call, cause] : cases) {
        std::string statement = std::string("(call __intrinsic_") + call + ")";
        if (*cause)
            EXPECT_REFUSED(statement, cause);
        else
            EXPECT_EQ(refusal(statement), "");
    }
}

} // namespace
