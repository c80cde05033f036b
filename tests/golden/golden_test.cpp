// Runs each CASE.ir below this folder, and compares the output with CASE.expected. That pins the
// shape; for the truth, the output must read back and compute what the input does.
//
// A case starts with "; args: --passes=A,B", perhaps with --portable. It must be defined for all
// inputs, unless it says "; inputs: tame": then it gets small positive numbers, and floats need
// only be close. With "; inputs: none" it is not run. GLL_REGENERATE=1 rewrites the expected files.
#include <cmath>
#include <cstdlib>
#include <random>
#include <regex>

#include <gtest/gtest.h>

#include "glsl-lower/program.h"
#include "support/support.h"

extern "C" {
#include "ir/type.h"
#include "util/number.h"
}

namespace
{

constexpr uint32_t INVOCATIONS = 512;

using Program = std::unique_ptr<gll_program, void (*)(gll_program *)>;
using Buffers = std::vector<std::string>;

Program compile(const support::Shader &shader)
{
    gll_program *program = nullptr;
    gll_error error = support::no_error();
    gll_options options = support::options(nullptr, "interp");
    support::check(gll_program_compile(shader.get(), &options, &program, &error), error);
    return {program, gll_program_free};
}

// One scalar in the buffers.
struct Cell {
    std::string name;
    gll_slot_kind kind;
    uint32_t slot;
    size_t offset;
    unsigned width;
    ir_base base;
};

bool is_per_invocation(const gll_slot &slot)
{
    return slot.kind == GLL_SLOT_INPUT || slot.kind == GLL_SLOT_OUTPUT ||
           slot.kind == GLL_SLOT_DISCARDED;
}

std::vector<gll_slot> slots_of(const Program &program)
{
    std::vector<gll_slot> slots;
    for (gll_slot slot = {sizeof slot};
         gll_program_get_slot(program.get(), slots.size(), &slot) == GLL_OK;)
        slots.push_back(slot);
    return slots;
}

std::vector<Cell> cells_of(const Program &program)
{
    std::vector<gll_slot> slots = slots_of(program);
    std::vector<Cell> cells;
    gll_variable v = {sizeof v};
    for (uint32_t index = 0; gll_program_get_variable(program.get(), index, &v) == GLL_OK;
         index++) {
        const gll_slot &slot = slots[v.slot];
        auto base = ir_base(v.scalar);
        uint32_t per_element = v.rows * v.columns;
        for (uint32_t n = 0; n < (is_per_invocation(slot) ? INVOCATIONS : 1); n++) {
            for (uint32_t i = 0; i < v.length * per_element; i++) {
                size_t offset = n * slot.stride + v.offset + i / per_element * v.array_stride +
                                i / v.rows % v.columns * v.column_stride +
                                i % v.rows * v.row_stride;
                cells.push_back({v.name, slot.kind, v.slot, offset, ir_bit_width(base), base});
            }
        }
    }
    return cells;
}

uint64_t edge_value(const Cell &cell, bool is_tame, std::mt19937_64 &random)
{
    static const double FLOATS[] = {0,         0.5,       1,        1.5,
                                    2.5,       0x1p-24,   0x1p-149, 0x1p-126,
                                    0x1p-1074, 0x1p-1022, 0x1p52,   0x1.fffffep127,
                                    65520,     INFINITY,  NAN,      0x1.fffffffffffffp-2};
    uint64_t bits = random();
    if (cell.base == IR_BOOL)
        return bits & 1;
    if (is_tame)
        return ir_is_float(cell.base) ? util_float_round(double(1 + bits % 64) / 8, cell.width)
                                      : 1 + bits % 8;
    if (random() % 4 == 0)
        return bits;
    if (ir_is_float(cell.base))
        return util_float_round(FLOATS[bits % std::size(FLOATS)] * (random() % 2 ? 1 : -1),
                                cell.width);
    uint64_t near_power = (uint64_t(1) << bits % cell.width) - random() % 2;
    return random() % 2 ? near_power : ~near_power;
}

Buffers edge_inputs(const Program &program, bool is_tame)
{
    Buffers buffers;
    for (const gll_slot &slot : slots_of(program))
        buffers.emplace_back(is_per_invocation(slot) ? slot.stride * INVOCATIONS : slot.bytes,
                             '\0');
    std::mt19937_64 random(1);
    for (const Cell &cell : cells_of(program)) {
        uint64_t bits = cell.kind == GLL_SLOT_OUTPUT ? 0 : edge_value(cell, is_tame, random);
        memcpy(&buffers[cell.slot][cell.offset], &bits, cell.width / 8);
    }
    return buffers;
}

Buffers run(const Program &program, Buffers buffers)
{
    std::vector<gll_buffer> views;
    for (std::string &buffer : buffers)
        views.push_back({buffer.data(), buffer.size()});
    gll_dispatch dispatch = {sizeof dispatch, views.data(), views.size(), {}, INVOCATIONS};
    gll_error error = support::no_error();
    support::check(gll_program_run(program.get(), &dispatch, &error), error);
    return buffers;
}

uint64_t bits_at(const Buffers &buffers, const Cell &cell)
{
    uint64_t bits = 0;
    memcpy(&bits, &buffers[cell.slot][cell.offset], cell.width / 8);
    return bits;
}

bool agree(const Cell &cell, uint64_t before, uint64_t after, bool is_tame)
{
    if (before == after || !ir_is_float(cell.base))
        return before == after;
    double x = util_float_value(before, cell.width), y = util_float_value(after, cell.width);
    return (std::isnan(x) && std::isnan(y)) ||
           (is_tame && std::abs(x - y) <= 1e-5 * (1 + std::abs(x)));
}

void expect_same_results(const support::Shader &input, const support::Shader &output, bool is_tame)
{
    Program original = compile(input);
    Buffers inputs = edge_inputs(original, is_tame);
    Buffers before = run(original, inputs), after = run(compile(output), inputs);
    ASSERT_NE(before, inputs) << "the case writes nothing";
    for (const Cell &cell : cells_of(original)) {
        uint64_t expected = bits_at(before, cell), found = bits_at(after, cell);
        ASSERT_TRUE(agree(cell, expected, found, is_tame))
            << cell.name << " at byte " << cell.offset << std::hex << " is 0x" << found
            << ", not 0x" << expected;
    }
}

class Golden : public testing::TestWithParam<std::string>
{
};

TEST_P(Golden, Case)
{
    std::string text = support::read_file(GetParam());
    std::smatch args;
    ASSERT_TRUE(
        std::regex_search(text, args, std::regex("^; args: --passes=(\\S+)( --portable)?\n")));
    uint32_t flags = GLL_SELF_CHECK | (args[2].matched ? GLL_PORTABLE : 0);

    support::Shader shader = support::read_shader(text);
    support::lower(shader, args[1].str().c_str(), flags);
    std::string output = support::print(shader);
    std::string expected_path = GetParam().substr(0, GetParam().rfind('.')) + ".expected";
    if (std::getenv("GLL_REGENERATE"))
        support::write_file(expected_path, output);
    EXPECT_EQ(output, support::read_file(expected_path));

    support::Shader reread = support::read_shader(output);
    EXPECT_EQ(support::print(reread), output) << "reading and printing changed it";
    support::lower(shader, args[1].str().c_str(), flags);
    EXPECT_EQ(support::print(shader), output) << "a second run changed it";

    if (text.find("; inputs: none\n") == std::string::npos)
        expect_same_results(support::read_shader(text), reread,
                            text.find("; inputs: tame\n") != std::string::npos);
}

std::string case_name(const testing::TestParamInfo<std::string> &info)
{
    std::string relative = info.param.substr(support::source_path("tests/golden/").size());
    return std::regex_replace(relative.substr(0, relative.rfind('.')), std::regex("\\W"), "_");
}

INSTANTIATE_TEST_SUITE_P(All, Golden,
                         testing::ValuesIn(support::list_files(support::source_path("tests/golden"),
                                                               ".ir")),
                         case_name);

} // namespace
