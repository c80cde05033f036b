// What int64 and fp64 refuse, and how they meet the limits. routines.c checks their arithmetic.
#include <gtest/gtest.h>

#include "support/support.h"

namespace
{

std::string in_main(const std::string &globals, const std::string &statements)
{
    return globals + "\n(function main (signature void (parameters) (" + statements + ")))";
}

// The message with which the passes fail on line 2, or an empty one.
std::string refusal(const std::string &text, const char *passes)
{
    support::Shader shader = support::read_shader(text);
    gll_options options = support::options(passes);
    gll_error error = support::no_error();
    if (gll_shader_lower(shader.get(), &options, &error) == GLL_OK)
        return "";
    EXPECT_EQ(error.status, GLL_ERROR_UNSUPPORTED);
    EXPECT_EQ(error.line, 2u);
    return error.message;
}

std::string lowered(const std::string &text, const char *passes)
{
    support::Shader shader = support::read_shader(text);
    support::lower(shader, passes);
    return support::print(shader);
}

std::string nested(const std::string &open, const std::string &leaf, const std::string &close,
                   unsigned depth)
{
    std::string before, after;
    for (unsigned i = 0; i < depth; i++) {
        before += open;
        after += close;
    }
    return before + leaf + after;
}

TEST(Wide, NamesTheUndefinedMemberThatItCannotRetype)
{
    const std::string globals =
        "(declare () S@0x1 s) (declare () double d) (declare () bool b) (declare () float f)"
        "(function take (signature double (parameters (declare (in) double x)) ()))";
    const std::string member = "(record_ref (var_ref s) mass)";
    const std::string uses[] = {
        "(assign (x) (var_ref d) " + member + ")",
        "(assign (x) " + member + " (var_ref d))",
        "(assign (x) (var_ref d) (expression double neg " + member + "))",
        "(assign (x) (var_ref d) (swiz y (array_ref " + member + " (constant int (1)))))",
        "(assign (x) (var_ref f) (expression float d2f " + member + "))",
        "(assign (x) (var_ref b) (expression bool < " + member + " (var_ref d)))",
        "(assign (x) (var_ref b) (expression bool all_equal (var_ref d) " + member + "))",
        "(call take (var_ref d) (" + member + "))",
        "(call take " + member + " ((var_ref d)))",
        "(assign () (var_ref s) (constant S@0x1 ((mass (constant double (1.0))))))",
    };
    for (const std::string &use : uses) {
        EXPECT_NE(refusal(in_main(globals, use), "fp64").find("S.mass"), std::string::npos) << use;
        EXPECT_EQ(refusal(in_main(globals, use), "int64"), "") << use;
    }
}

TEST(Wide, TakesNarrowMembersOfUndefinedStructs)
{
    const std::string globals = "(declare () S@0x1 s) (declare () dvec2 d) (declare () int64_t i)";
    const std::string member = "(record_ref (var_ref s) n)";
    const std::string uses[] = {
        "(assign (xy) (var_ref d) (expression dvec2 ldexp (var_ref d) " + member + "))",
        "(assign (xy) (var_ref d) (expression dvec2 csel " + member + " (var_ref d) (var_ref d)))",
        "(assign (x) (var_ref d) (expression double i2d " + member + "))",
        "(assign (x) (var_ref d) (array_ref (var_ref d) " + member + "))",
        "(assign (xy) (var_ref d) (expression dvec2 vector_insert (var_ref d) (swiz x (var_ref "
        "d)) " +
            member + "))",
        "(assign (x) (var_ref i) (expression int64_t << (var_ref i) " + member + "))",
        "(assign (x) " + member + " (expression int i642i (var_ref i)))",
    };
    for (const std::string &use : uses) {
        std::string output = lowered(in_main(globals, use), "fp64,int64");
        EXPECT_EQ(support::print(support::read_shader(output)), output) << use;
    }
}

TEST(Wide, RefusesAtomicsByName)
{
    std::string text =
        in_main("(declare (shader_shared) uint64_t total)",
                "(call __intrinsic_atomic_add ((var_ref total) (constant uint64_t (1))))");
    EXPECT_NE(refusal(text, "int64").find("atomic_add"), std::string::npos);
    EXPECT_EQ(refusal(text, "fp64"), "");
}

TEST(Wide, StaysInsideTheNestingLimit)
{
    const unsigned depth = GLL_MAX_NESTING - 10;
    const std::string globals = "(declare () int64_t i) (declare () double d) (declare () int n)";
    const std::string statements[] = {
        "(assign (x) (var_ref i) " +
            nested("(expression int64_t * (var_ref i) ", "(var_ref i)", ")", depth) + ")",
        "(assign (x) (var_ref d) " + nested("(expression double sat ", "(var_ref d)", ")", depth) +
            ")",
        "(assign (x) (var_ref n) " +
            nested("(expression int neg ",
                   "(expression int f2i (expression float i642f (var_ref i)))", ")", depth) +
            ")",
    };
    for (const std::string &statement : statements)
        EXPECT_NO_THROW(support::read_shader(lowered(in_main(globals, statement), "int64,fp64")));
}

TEST(Wide, ComparesAHugeArrayInLittleCode)
{
    std::string text =
        in_main("(declare () (array dvec2 1000000) a) (declare () bool b)",
                "(assign (x) (var_ref b) (expression bool any_nequal (var_ref a) (var_ref a)))");
    EXPECT_LT(lowered(text, "fp64").size(), 10000u);
}

} // namespace
