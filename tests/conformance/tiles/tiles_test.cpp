// Holds the pixel loop to OpenGL 4.6, computed in doubles, and gives its API bad input.
#include "rig.h"

#include <cmath>
#include <gtest/gtest.h>
#include <random>

using namespace rig;

namespace
{

std::string label(const Target &target)
{
    return std::string(target.name) + " " + std::to_string(target.flags) + " " +
           std::to_string(target.subgroup_size);
}

// ---- Interpolation, by section 14.6.1 ----

struct Corner {
    double x, y, z, w, value;
};
const Corner CORNERS[3] = {{-30, -9, 0.1, 1, 2}, {200, 3, 0.9, 3, -5}, {8, 120, 0.4, 2, 7}};

// Mixes a number of each corner by a point's barycentric coordinates.
template <typename Number> double mix(double x, double y, Number number)
{
    double sum = 0, area = 0;
    for (int i = 0; i < 3; i++) {
        const Corner &a = CORNERS[(i + 1) % 3], &b = CORNERS[(i + 2) % 3];
        double part = (a.x - x) * (b.y - y) - (a.y - y) * (b.x - x);
        sum += part * number(CORNERS[i]);
        area += part;
    }
    return sum / area;
}

double depth_of(const Corner &c)
{
    return c.z;
}
double inverse_w_of(const Corner &c)
{
    return 1 / c.w;
}
double value_of(const Corner &c)
{
    return c.value;
}
double smooth_at(double x, double y)
{
    return mix(x, y, [](const Corner &c) { return c.value / c.w; }) / mix(x, y, inverse_w_of);
}

template <typename Number> void put_plane(Painter &p, size_t offset, double first, Number number)
{
    p.put(0, offset, float(first));
    p.put(1, offset, float(mix(1, 0, number) - mix(0, 0, number)));
    p.put(2, offset, float(mix(0, 1, number) - mix(0, 0, number)));
}

void put_position(Painter &p)
{
    const Corner &first = CORNERS[0];
    p.put(0, 0, gll_position{float(first.x), float(first.y)});
    put_plane(p, offsetof(gll_position, z), first.z, depth_of);
    put_plane(p, offsetof(gll_position, inverse_w), 1 / first.w, inverse_w_of);
}

void put_smooth(Painter &p, size_t offset)
{
    put_plane(p, offset, CORNERS[0].value,
              [](const Corner &c) { return (c.value - CORNERS[0].value) / c.w; });
}

TEST(Tiles, InterpolateEachKindOfInput)
{
    auto shader = fragment_shader(R"(
        layout(location = 0) in Block { flat int id; noperspective float linear; mat2 m[2]; } b;
        layout(location = 6) flat in double wide;
        layout(location = 7) in float even;
        layout(location = 8) in float idle;
        layout(location = 0) out vec4 first;
        layout(location = 2) out vec2 second;
        layout(location = 2, component = 3) out float last;
        void main() {
            first = vec4(b.m[b.id & 1][1].x, b.linear, gl_FragCoord.zw);
            second = vec2(b.id + wide, even);
            last = gl_SamplePosition.x + gl_SampleMaskIn[0] + dFdx(b.m[1][1].x);
        })");
    for (Target target : TARGETS) {
        SCOPED_TRACE(label(target));
        Painter p(shader, target, {sizeof(gll_tile_state), {"rgba32f", "r8", "rgba32f"}}, 21, 11);
        Surface first("rgba32f", 21, 11), second = first;
        p.draw.colours[0] = first.describe();
        p.draw.colours[2] = second.describe();
        put_position(p);
        gll_variable m = p.find("Block.m");
        put_smooth(p, m.offset + m.array_stride + m.column_stride);
        put_plane(p, p.find("Block.linear").offset, CORNERS[0].value, value_of);
        p.put(0, p.find("Block.id").offset, 7);
        p.put(1, p.find("Block.id").offset, 99);
        p.put(0, p.find("wide").offset, 0.25);
        p.put(1, p.find("wide").offset, 99.0);
        p.put(0, p.find("even").offset, 0.1f);
        p.start();
        p.shade();
        for (uint32_t row = 0; row < 11; row++) {
            for (uint32_t column = 0; column < 21; column++) {
                double x = column + 0.5, y = row + 0.5, left = (column & ~1u) + 0.5;
                oracle::Vector expected = {smooth_at(x, y), mix(x, y, value_of),
                                           mix(x, y, depth_of), mix(x, y, inverse_w_of)};
                for (int i = 0; i < 4; i++)
                    ASSERT_NEAR(first.read(column, row)[i], expected[i], 2e-6) << x << " " << y;
                oracle::Vector got = second.read(column, row);
                ASSERT_EQ((oracle::Vector{got[0], got[1], got[2]}), (oracle::Vector{7.25, 0.1f}));
                ASSERT_NEAR(got[3], 1.5 + smooth_at(left + 1, y) - smooth_at(left, y), 2e-6);
            }
        }
    }
}

TEST(Tiles, FragCoordObeysItsQualifiers)
{
    for (unsigned way = 0; way < 8; way++) {
        bool upper = way & 1, integer = way & 2;
        auto shader = fragment_shader(
            std::string(upper ? "layout(origin_upper_left) " : "") +
            (integer ? "layout(pixel_center_integer) " : "") +
            "in vec4 gl_FragCoord; out vec2 c; void main() { c = gl_FragCoord.xy; }");
        gll_tile_state state = {sizeof state, {"rg32f"}};
        state.is_top_down = way & 4;
        Painter p(shader, {"host"}, state, 9, 7);
        Surface colours("rg32f", 9, 7);
        p.draw.colours[0] = colours.describe();
        p.start();
        p.shade({4, 2, 5, 5});
        double centre = integer ? 0 : 0.5, y = upper != state.is_top_down ? 4 : 2;
        EXPECT_EQ(colours.read(7, 2), (oracle::Vector{7 + centre, y + centre, 0, 1})) << way;
    }
}

// ---- Coverage ----

// Pixels of a picture that is cut into random tiles, each with a random coverage.
std::vector<bool> shade_randomly(Painter &p, std::mt19937_64 &random)
{
    uint32_t width = p.draw.width, height = p.draw.height;
    std::vector<bool> covered(size_t(width) * height);
    for (uint32_t y = 0, rows; y < height + 4; y += rows) {
        rows = 1 + random() % 12;
        for (uint32_t x = 0, columns; x < width + 4; x += columns) {
            columns = random() % 3 ? random() % 64 : 64;
            std::vector<uint64_t> coverage(rows);
            unsigned kind = random() % 3;
            for (uint32_t row = 0; row < rows; row++) {
                uint64_t bits = random();
                coverage[row] = kind == 0 ? ~0ull : kind == 1 ? bits : bits & random() >> 9 << 9;
                for (uint32_t i = 0; i < columns && x + i < width && y + row < height; i++)
                    covered[(y + row) * width + x + i] = coverage[row] >> i & 1;
            }
            p.shade({x, y, columns, rows, kind ? coverage.data() : nullptr});
        }
    }
    return covered;
}

// Without `slope`, uncovered pixels do not run. With it they are helpers, and must count no more.
void check_coverage(const std::string &slope)
{
    auto shader = fragment_shader(R"(
        layout(binding = 0) buffer Counts { uint runs; };
        out vec4 colours[3];
        void main() {
            ivec2 at = ivec2(gl_FragCoord.xy);
            atomicAdd(runs, 1u);
            if (at.x % 16 + at.y % 5 == 0) discard;
            for (int i = 0; i < 3; i++) colours[i] = vec4(at, i, )" +
                                  slope + ") / 255.0; }");
    std::mt19937_64 random(1);
    for (Target target : TARGETS) {
        SCOPED_TRACE(label(target));
        const uint32_t width = 101, height = 37;
        Painter p(shader, target, {sizeof(gll_tile_state), {"rgba8", "rgba16", "rgba32f"}}, width,
                  height);
        Surface surfaces[] = {
            {"rgba8", width, height}, {"rgba16", width, height}, {"rgba32f", width, height}};
        for (int i = 0; i < 3; i++)
            p.draw.colours[i] = surfaces[i].describe();
        uint32_t runs = 0;
        p.buffers[p.find("runs").slot] = {&runs, sizeof runs};
        p.start();
        std::vector<bool> covered = shade_randomly(p, random);
        EXPECT_EQ(runs, std::count(covered.begin(), covered.end(), true));
        for (uint32_t i = 0; i < 3; i++) {
            EXPECT_TRUE(surfaces[i].is_untouched_outside());
            for (uint32_t at = 0; at < covered.size(); at++) {
                uint32_t x = at % width, y = at / width, expected[] = {x, y, i, 3};
                bool is_drawn = covered[at] && x % 16 + y % 5 != 0;
                ASSERT_EQ(surfaces[i].is_untouched(x, y), !is_drawn) << x << " " << y;
                oracle::Vector got = surfaces[i].read(x, y);
                for (int channel = 0; is_drawn && channel < 4; channel++)
                    ASSERT_NEAR(got[channel] * 255, expected[channel], 1e-4) << x << " " << y;
            }
        }
    }
}

TEST(Tiles, DrawOnlyWhatIsCoveredAndKept)
{
    check_coverage("3");
}

TEST(Tiles, UncoveredPixelsOfAQuadAreHelpers)
{
    check_coverage("dFdx(float(at.x)) + dFdy(2.0 * at.y)");
}

// ---- Formats ----

oracle::Vector random_colour(std::mt19937 &random, const oracle::Format &format)
{
    uint8_t texel[16];
    for (uint8_t &byte : texel)
        byte = uint8_t(random());
    oracle::Vector colour = format.decode(texel);
    for (double channel : colour)
        if (!std::isfinite(channel))
            return random_colour(random, format);
    return colour;
}

uint32_t word_of(double channel, const oracle::Format &format)
{
    float real = float(channel);
    uint32_t bits;
    memcpy(&bits, &real, sizeof bits);
    return format.is_integer() ? uint32_t(int64_t(channel)) : bits;
}

// Each colour that a format holds is written as itself, in each way that the outputs may be typed.
TEST(Tiles, WriteEveryFormat)
{
    auto shader_of = [](const std::string &type) {
        return fragment_shader("layout(binding = 0) readonly buffer B { " + type +
                               " given[]; }; out " + type +
                               " c; void main() { c = given[int(gl_FragCoord.y) * 13 + "
                               "int(gl_FragCoord.x)]; }");
    };
    support::Shader shaders[] = {shader_of("vec4"), shader_of("ivec4"), shader_of("uvec4")};
    std::mt19937 random(2);
    size_t turn = 0;
    for (const oracle::Format &format : oracle::formats()) {
        for (Target target : {Target{"host"}, Target{TARGETS[turn++ % TARGETS.size()].name}}) {
            SCOPED_TRACE(format.name + " on " + target.name);
            Painter p(shaders[(format.kind == "int") + 2 * (format.kind == "uint")], target,
                      {sizeof(gll_tile_state), {format.name.c_str()}}, 13, 9);
            std::vector<oracle::Vector> colours(size_t(13) * 9);
            std::vector<uint32_t> words;
            for (oracle::Vector &colour : colours)
                for (double channel : colour = random_colour(random, format))
                    words.push_back(word_of(channel, format));
            p.buffers[p.find("given").slot] = {words.data(), 4 * words.size()};
            Surface surface(format.name, 13, 9);
            p.draw.colours[0] = surface.describe();
            p.start();
            p.shade();
            EXPECT_TRUE(surface.is_untouched_outside());
            double step = format.fields.find("r24") == std::string::npos ? 0 : 0x1.1p-24;
            for (uint32_t at = 0; at < colours.size(); at++)
                for (int i = 0; i < 4; i++)
                    ASSERT_NEAR(surface.read(at % 13, at / 13)[i], colours[at][i], step) << at;
        }
    }
}

TEST(Tiles, ColoursAreClampedAndRounded)
{
    auto shader = fragment_shader("flat in vec4 v; out vec4 c; void main() { c = v; }");
    const struct {
        const char *format;
        std::array<float, 4> given;
        oracle::Vector kept;
    } cases[] = {
        {"rgba8", {-3, 7.4f / 255, 7.6f / 255, 1e30f}, {0, 7 / 255., 8 / 255., 1}},
        {"bgra8", {NAN, INFINITY, -INFINITY, NAN}, {0, 1, 0, 0}},
        {"srgb8_alpha8", {-1, 2, 0, 0.2f}, {0, 1, 0, 51 / 255.}},
        {"rg8_snorm", {-2, -7.6f / 127}, {-1, -8 / 127., 0, 1}},
        {"rgb9_e5", {1e9f, -1, 200}, {65408, 0, 256, 1}},
        {"rgb9_e5", {511.6f, 3.1f, 0}, {512, 4, 0, 1}},
    };
    for (const auto &each : cases) {
        for (Target target : TARGETS) {
            Painter p(shader, {target.name}, {sizeof(gll_tile_state), {each.format}}, 1, 1);
            Surface surface(each.format, 1, 1);
            p.draw.colours[0] = surface.describe();
            p.put(0, p.find("v").offset, each.given);
            p.start();
            p.shade();
            EXPECT_EQ(surface.read(0, 0), each.kept) << each.format << " on " << target.name;
        }
    }
}

// ---- Depth ----

// Draws a row whose depths are 0, 1/8, 2/8 and so on, over one of 3/8. Gives a '#' for each pixel
// whose colour was written, and then its depth in eighths.
std::string draw_over(const support::Shader &shader, Target target, gll_tile_state state)
{
    state.colours[0] = "r8";
    Surface colours("r8", 6, 1), depths(state.depth, 6, 1);
    auto draw = [&](const support::Shader &with, const gll_tile_state &how, float z, float step) {
        Painter p(with, target, how, 6, 1);
        p.draw.colours[0] = colours.describe();
        p.draw.depth = depths.describe();
        p.put(0, 0, gll_position{0.5f, 0.5f, z, 1});
        p.put(1, 0, gll_position{0, 0, step, 0});
        p.start();
        p.shade();
    };
    static const support::Shader empty = fragment_shader("void main() {}");
    draw(empty, {sizeof state, {}, state.depth, GLL_COMPARE_ALWAYS}, 0.375f, 0);
    draw(shader, state, 0, 0.125f);

    std::string drawn, kept;
    for (uint32_t x = 0; x < 6; x++) {
        drawn += colours.is_untouched(x, 0) ? '.' : '#';
        kept += std::to_string(std::lround(depths.read(x, 0)[0] * 8));
        if (strstr(state.depth, "stencil")) {
            EXPECT_EQ(depths.at(x, 0)[depths.format.bytes() == 4 ? 0 : 4], POISON);
        }
    }
    EXPECT_TRUE(depths.is_untouched_outside());
    return drawn + " " + kept;
}

TEST(Tiles, TestDepthInEveryWay)
{
    auto shader = fragment_shader("out float c; void main() { c = dFdx(gl_FragCoord.x); }");
    const char *const formats[] = {"depth16", "depth24", "depth24_stencil8", "depth32f",
                                   "depth32f_stencil8"};
    const char *const expected[] = {"####.. 012333", "###... 012333", "...### 333345",
                                    "....## 333345", "...#.. 333333", "###.## 012345",
                                    "###### 012345", "...... 333333"};
    size_t turn = 0;
    for (const char *format : formats) {
        for (int test = 0; test <= GLL_COMPARE_NEVER; test++) {
            Target target = TARGETS[turn++ % TARGETS.size()];
            EXPECT_EQ(
                draw_over(shader, target, {sizeof(gll_tile_state), {}, format, gll_compare(test)}),
                expected[test])
                << format << " on " << label(target);
        }
    }
}

TEST(Tiles, DepthFollowsTheShader)
{
    auto draw = [](const std::string &layout, const std::string &body, bool keeps = false) {
        return draw_over(fragment_shader(layout + "out float c; void main() { c = 1;" + body + "}"),
                         {"host"},
                         {sizeof(gll_tile_state), {}, "depth32f", GLL_COMPARE_LESS, keeps});
    };
    const std::string discard = "if (int(gl_FragCoord.x) == 1) discard;";
    const std::string reverse = "gl_FragDepth = 0.5 - gl_FragCoord.z;";
    const std::string early = "layout(early_fragment_tests) in;";
    EXPECT_EQ(draw("", "", true), "###... 333333");
    EXPECT_EQ(draw("", discard), "#.#... 032333");
    EXPECT_EQ(draw("", reverse), "..#### 332100");
    EXPECT_EQ(draw(early, discard), "#.#... 012333");
    EXPECT_EQ(draw(early, reverse), "###... 012333");
}

// ---- Bad input ----

void expect_error(gll_status status, const gll_error &error, const std::string &words,
                  gll_status expected = GLL_ERROR_ARGUMENT)
{
    EXPECT_EQ(status, expected) << words;
    EXPECT_NE(std::string(error.message).find(words), std::string::npos) << error.message;
}

TEST(Tiles, BadStateIsRefused)
{
    auto fragment = fragment_shader("out vec4 c; void main() { c = vec4(1); }");
    auto refuses = [](const support::Shader &shader, gll_tile_state state, const char *words,
                      gll_status expected = GLL_ERROR_ARGUMENT) {
        gll_options options = support::options();
        options.tiles = &state;
        gll_error error = support::no_error();
        gll_program *program;
        expect_error(gll_program_compile(shader.get(), &options, &program, &error), error, words,
                     expected);
    };
    const size_t size = sizeof(gll_tile_state);
    refuses(fragment, {3}, "gll_tile_state.size is 3");
    refuses(fragment, {size, {nullptr, "rgab8"}}, "unknown format 'rgab8'; did you mean");
    refuses(fragment, {size, {}, "rgba8"}, "depth: expected a format of one real number");
    refuses(fragment, {size, {}, "r32ui"}, "found 'r32ui'");
    gll_tile_state unknown = {size};
    memset(&unknown.depth_test, 1, sizeof unknown.depth_test);
    refuses(fragment, unknown, "no such comparison");
    refuses(support::read_shader(support::spirv_of("#version 450\nvoid main() {}")), {size},
            "expected a fragment shader", GLL_ERROR_INVALID);
}

TEST(Tiles, BadDrawsAreRefused)
{
    auto shader = fragment_shader(R"(
        uniform float gain; uniform sampler2D map; layout(binding = 0) buffer B { float last; };
        out vec4 c; void main() { c = texture(map, vec2(gain)); last = c.x; })");
    Painter p(shader, {"host"}, {sizeof(gll_tile_state), {"rgba8"}}, 8, 4);
    uint32_t pixels[32];
    p.draw.colours[0] = {{pixels, sizeof pixels}};
    const gll_draw good = p.draw;
    auto refuses = [&](const char *words) {
        expect_error(p.try_start(), p.error, words);
        EXPECT_EQ(p.tiler, nullptr);
        p.draw = good;
        std::fill(p.buffers.begin(), p.buffers.end(), gll_buffer{});
        p.start();
    };
    p.draw.size = 5;
    refuses("gll_draw.size is 5");
    p.draw.width = 0;
    refuses("from 1 to 32768, found 0x4");
    p.draw.height = 32769;
    refuses("found 8x32769");
    p.draw.colours[0].memory.size--;
    refuses("colours[0]: 8x4 pixels of rgba8 need 128 bytes, but its memory has 127");
    p.draw.colours[0].memory.data = nullptr;
    refuses("has a size but no data");
    p.draw.colours[0].pitch = 28;
    refuses("that is 32 or more, found 28");
    p.draw.colours[0].pitch = 33;
    refuses("expected a multiple of 4");
    p.draw.colours[0].pitch = 0xfffffffc;
    refuses("need 12884901908 bytes");
    p.draw.buffers = nullptr;
    refuses("there is none for slot");
    p.buffers[p.find("gain").slot] = p.buffers[p.find("last").slot] = {pixels, 4};
    refuses("overlaps one that the shader writes");

    gll_texture_info map = {sizeof map};
    gll_program_get_texture(p.program.get(), 0, &map);
    gll_texture_layout layout = {4, 4};
    gll_texture_pack(&layout, "rgba8", GLL_DIMENSION_2D, 0);
    p.buffers[map.layout_slot] = {&layout, sizeof layout};
    refuses("the texture 'map'");

    p.workspace.pop_back();
    expect_error(p.try_start(), p.error, "the workspace has");
    gll_buffer workspace = {p.workspace.data(), p.workspace.size()};
    expect_error(gll_tiler_start(nullptr, &good, workspace, &p.tiler, &p.error), p.error, "null");
    expect_error(gll_tiler_start(p.program.get(), &good, {}, &p.tiler, &p.error), p.error, "null");

    gll_program *plain;
    support::check(gll_program_compile(shader.get(), nullptr, &plain, &p.error), p.error);
    p.program.reset(plain);
    expect_error(p.try_start(), p.error, "without gll_options.tiles");
}

TEST(Tiles, BadTilesAreRefusedOrEmpty)
{
    auto shader = fragment_shader(
        "flat in int n; out vec4 c; void main() { for (int i = 0; i != n; i += 2) c.x += 1; }");
    for (Target target : TARGETS) {
        SCOPED_TRACE(label(target));
        Painter p(shader, target, {sizeof(gll_tile_state), {"rgba8"}}, 8, 4);
        Surface surface("rgba8", 8, 4);
        p.draw.colours[0] = surface.describe();
        p.draw.loop_budget = 100;
        p.put(0, p.find("n").offset, 1);
        p.start();
        for (gll_tile empty : {gll_tile{0, 0, 0, 4}, gll_tile{0, 0, 4, 0}, gll_tile{8, 0, 4, 4},
                               gll_tile{UINT32_MAX, UINT32_MAX - 1, 64, 64}})
            p.shade(empty);
        EXPECT_EQ(surface.bytes, Surface("rgba8", 8, 4).bytes);

        expect_error(p.try_shade({0, 0, 65, 1}), p.error, "64 at most, found 65x1");
        expect_error(p.try_shade({0, 0, 1, 1}), p.error, "100 loop", GLL_ERROR_LOOP_BUDGET);
        gll_tile tile = {0, 0, 1, 1};
        expect_error(gll_tiler_shade(p.tiler, &tile, &p.error), p.error, "null");
        tile.planes = p.planes.data();
        expect_error(gll_tiler_shade(nullptr, &tile, &p.error), p.error, "null");
        gll_dispatch dispatch = {1};
        expect_error(gll_tiler_get_dispatch(p.tiler, &tile, &dispatch, &p.error), p.error, "size");
    }
}

} // namespace
