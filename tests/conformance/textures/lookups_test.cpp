// Each kind of lookup, on each kind of texture, against the oracle. GLL_TEXTURE_ROUNDS repeats them
// with other formats, samplers and coordinates.
#include "rig.h"

#include <algorithm>
#include <cmath>
#include <gtest/gtest.h>

namespace
{

using oracle::Lookup;
using oracle::Texture;
using oracle::Vector;
using rig::Inputs;
using rig::Random;
using std::string;

// The bound that docs/textures.md states.
constexpr double TEXEL_ERROR = 1.0 / 1024, LOD_ERROR = 1.0 / 128, VALUE_ERROR = 1.0 / 16384;
constexpr double BYTE_LOD_ERROR = 1.0 / 22, BYTE_VALUE_ERROR = 1.0 / 160; // under fast math
const string ROUGH_FORMATS = " r8 rg8 rgba8 bgra8 srgb8_alpha8 sbgr8_alpha8 ";

constexpr std::array OFFSET = {-7, 3, 5};
constexpr int FOUR_OFFSETS[4][2] = {{1, -2}, {-8, 7}, {0, 0}, {3, 3}};

struct Kind {
    string name; // after "sampler"
    gll_dimension dimension;
    bool is_arrayed;
    string forms; // the letters of those that GLSL has for it
};

// t texture      b bias     l level   g gradients  o offset        O level and offset
// p projection   q the lod  G gather  v ... with a varying offset  4 ... with four offsets
// f fetch        F ... with an offset              s size and levels, or samples
const Kind KINDS[] = {
    {"1D", GLL_DIMENSION_1D, false, "tblgoOpqfFs"},
    {"2D", GLL_DIMENSION_2D, false, "tblgoOpqGv4fFs"},
    {"3D", GLL_DIMENSION_3D, false, "tblgoOpqfFs"},
    {"Cube", GLL_DIMENSION_CUBE, false, "tblgqGs"},
    {"2DRect", GLL_DIMENSION_RECT, false, "tgopGv4fFs"},
    {"1DArray", GLL_DIMENSION_1D, true, "tblgoOqfFs"},
    {"2DArray", GLL_DIMENSION_2D, true, "tblgoOqGv4fFs"},
    {"CubeArray", GLL_DIMENSION_CUBE, true, "tblgqGs"},
    {"Buffer", GLL_DIMENSION_BUFFER, false, "fs"},
    {"2DMS", GLL_DIMENSION_2D, false, "fs"},
    {"2DMSArray", GLL_DIMENSION_2D, true, "fs"},
    {"1DShadow", GLL_DIMENSION_1D, false, "tblgop"},
    {"2DShadow", GLL_DIMENSION_2D, false, "tblgoOpGv4"},
    {"CubeShadow", GLL_DIMENSION_CUBE, false, "tbgG"},
    {"2DRectShadow", GLL_DIMENSION_RECT, false, "tpG"},
    {"1DArrayShadow", GLL_DIMENSION_1D, true, "tl"},
    {"2DArrayShadow", GLL_DIMENSION_2D, true, "tgG"},
    {"CubeArrayShadow", GLL_DIMENSION_CUBE, true, "tG"},
};

bool has(const string &text, const string &part)
{
    return text.find(part) != string::npos;
}

double uniform(Random &random, double low, double high)
{
    return low + (high - low) * std::ldexp(double(random()), -32);
}

unsigned rounds()
{
    const char *given = getenv("GLL_TEXTURE_ROUNDS");
    return given ? unsigned(atoi(given)) : 1;
}

gll_sampler random_sampler(Random &random, const Texture &texture)
{
    gll_sampler sampler = {gll_filter(random() % 3 == 0), gll_filter(random() % 3 == 0),
                           gll_mipmap(random() % 5 % 3)};
    sampler.is_unnormalized = texture.dimension == GLL_DIMENSION_2D && random() % 10 == 0;
    bool counts_texels = sampler.is_unnormalized || texture.dimension == GLL_DIMENSION_RECT;
    for (gll_wrap &wrap : sampler.wrap)
        wrap = gll_wrap(counts_texels ? GLL_WRAP_CLAMP + random() % 3 : random() % 5);
    sampler.mipmap = counts_texels ? GLL_MIPMAP_NONE : sampler.mipmap;
    sampler.compare = gll_compare(random() % 12 % 8);
    sampler.clamps_lod = random() % 4 == 0;
    sampler.min_lod = float(uniform(random, -1, 1));
    sampler.max_lod = float(uniform(random, 1, 3));
    sampler.lod_bias = random() % 3 ? 0 : float(uniform(random, -1, 1));
    for (double &channel : sampler.border)
        channel = texture.format.is_integer() ? random() % 4 : float(uniform(random, 0, 1));
    return sampler;
}

// One shader with one lookup. P is the coordinate and the layer; A.xyz and B.xyz are gradients or
// offsets; A.w is the level, the bias or the projector; B.w is the reference.
class Case
{
  public:
    Case(Random &random, const Kind &kind, char form, const string &format)
        : random_(random), kind_(kind), form_(form), is_shadow_(has(kind.name, "Shadow")),
          is_multisampled_(has(kind.name, "MS")), component_(is_shadow_ ? 0 : int(random() % 4))
    {
        gll_dimension dimension = kind.dimension;
        auto side = [&] {
            return uint32_t(1 + random() % (dimension == GLL_DIMENSION_3D ? 6 : 12));
        };
        std::array<uint32_t, 3> size = {side(), side(), kind.is_arrayed ? 3u : 1u};
        if (dimension == GLL_DIMENSION_1D || dimension == GLL_DIMENSION_BUFFER)
            size[1] = 1;
        if (dimension == GLL_DIMENSION_3D)
            size[2] = side();
        if (dimension == GLL_DIMENSION_CUBE)
            size = {size[0], size[0], kind.is_arrayed ? 12u : 6u};
        texture = rig::random_texture(random, format, dimension, kind.is_arrayed, size,
                                      is_multisampled_ ? 4 : 1);
        texture.sampler = random_sampler(random, texture);
        if (random() % 4 == 0)
            for (char &letter : texture.swizzle)
                letter = "rgba01"[random() % 6];
        axes_ = texture.axes();
    }

    Texture texture;

    support::Shader shader() const
    {
        const string &kind = texture.format.kind;
        string prefix = kind == "int" ? "i" : kind == "uint" ? "u" : "";
        return rig::fragment_shader(
            "layout(binding = 0) uniform " + prefix + "sampler" + kind_.name + " T;", statement());
    }

    string statement() const
    {
        if (form_ == 'q')
            return "result = vec4(" + call() + ", 0, 0);";
        if (is_shadow_ && !has("Gv4", {form_}))
            return "result = vec4(" + call() + ", 0, 0, 0);";
        return texture.format.is_integer() || form_ == 's' ? "whole = ivec4(" + call() + ");"
                                                           : "result = " + call() + ";";
    }

    // In every other run of eight they lie close, as neighbouring pixels' do, and so may all be
    // clear of the edges.
    std::vector<Inputs> random_inputs(size_t count)
    {
        std::vector<Inputs> all(count);
        for (size_t i = 0; i < count; i++) {
            double spread = std::exp2(uniform(random_, -5, 0));
            all[i] = has("fFs", {form_}) ? whole_inputs() : real_inputs(spread);
            for (int axis = 0; !has("fFs", {form_}) && i % 16 > 8 && axis < axes_; axis++)
                all[i].P[axis] = all[i & ~7].P[axis] + all[i].B[axis] / 8;
            for (int axis = 0; has("tbopq", {form_}) && i % 4 && axis < axes_; axis++)
                all[i].P[axis] = all[i & ~3].P[axis] + all[i & ~3].A[axis] * (i & 1) +
                                 all[i & ~3].B[axis] * (i >> 1 & 1) + all[i].A[axis] / 8;
            if (form_ == 'p')
                all[i].A[3] = i % 4 ? all[i - 1].A[3] * 1.01f : all[i].A[3] + 2.25f;
        }
        return all;
    }

    // Whether the result lies among the oracle's for the positions and the levels within the bound.
    testing::AssertionResult agrees(const std::vector<Inputs> &inputs, size_t i, Vector found,
                                    bool is_relaxed) const
    {
        Lookup lookup = lookup_of(inputs, i);
        Vector exact = expected(lookup, inputs[i]), low = exact, high = exact;
        bool is_rough = is_relaxed && has(ROUGH_FORMATS, " " + texture.format.name + " ");
        double lod_error = is_rough ? BYTE_LOD_ERROR : LOD_ERROR;
        double value_error = is_rough ? BYTE_VALUE_ERROR : VALUE_ERROR;
        // The extremes lie at the bound's ends, or just past a whole level within it.
        double lod = query_lod(texture, lookup)[1];
        double to_whole = std::abs(std::round(lod) - lod) < lod_error ? std::round(lod) - lod : 0;
        const double lod_errors[] = {-lod_error, lod_error, to_whole + 1e-9, 0};
        for (int errors = 0; errors <= 24; errors++) {
            bool is_within = true;
            for (int c = 0; c < 4; c++) {
                double slack = texture.format.is_integer() && form_ != 'q' ? 0 : value_error;
                if (texture.format.kind == "uint" && form_ != 'q')
                    found[c] = uint32_t(int64_t(found[c]));
                is_within &= found[c] >= low[c] - slack && found[c] <= high[c] + slack;
            }
            if (is_within)
                return testing::AssertionSuccess();
            for (int axis = 0; axis < 3; axis++)
                lookup.texel_error[axis] = errors >> axis & 1 ? TEXEL_ERROR : -TEXEL_ERROR;
            lookup.lod_error = lod_errors[errors / 8];
            Vector other = expected(lookup, inputs[i]);
            for (int c = 0; c < 4; c++) {
                low[c] = std::min(low[c], other[c]);
                high[c] = std::max(high[c], other[c]);
            }
        }
        using testing::PrintToString;
        return testing::AssertionFailure()
               << "at " << PrintToString(inputs[i].P) << PrintToString(inputs[i].A) << ": expected "
               << PrintToString(exact) << ", found " << PrintToString(found);
    }

  private:
    static string first(const string &vector, int count)
    {
        return vector + "." + string("xyzw").substr(0, count);
    }

    static string ints(int count, const string &from)
    {
        return (count == 1 ? "int(" : "ivec" + std::to_string(count) + "(") + from + ")";
    }

    string call() const
    {
        int count = axes_ + kind_.is_arrayed, with_reference = std::max(count, 2) + 1;
        string P = "T, " + first("P", count), filtered = P, projected = first("P", axes_);
        string offset = ints(axes_, "ivec3(-7, 3, 5)"), component = std::to_string(component_);
        if (is_shadow_) {
            filtered = count == 4 ? P + ", B.w"
                                  : "T, vec" + std::to_string(with_reference) + "(" +
                                        first("P", with_reference - 1) + ", B.w)";
            projected = "P.xy, B.w";
        }
        string gathered = is_shadow_ ? P + ", B.w" : P,
               last = is_shadow_ ? ")" : ", " + component + ")";
        bool has_levels = kind_.dimension != GLL_DIMENSION_RECT &&
                          kind_.dimension != GLL_DIMENSION_BUFFER && !is_multisampled_;
        string fetched =
            "T, " + ints(count, "P") + (has_levels || is_multisampled_ ? ", int(A.w)" : "");
        switch (form_) {
        case 't': return "texture(" + filtered + ")";
        case 'b': return "texture(" + filtered + ", A.w)";
        case 'l': return "textureLod(" + filtered + ", A.w)";
        case 'g':
            return "textureGrad(" + filtered + ", " + first("A", axes_) + ", " + first("B", axes_) +
                   ")";
        case 'o': return "textureOffset(" + filtered + ", " + offset + ")";
        case 'O': return "textureLodOffset(" + filtered + ", A.w, " + offset + ")";
        case 'p':
            return "textureProj(T, vec" + std::to_string(is_shadow_ ? 4 : axes_ + 1) + "(" +
                   projected + ", A.w))";
        case 'q': return "textureQueryLod(T, " + first("P", axes_) + ")";
        case 'G': return "textureGather(" + gathered + last;
        case 'v': return "textureGatherOffset(" + gathered + ", ivec2(A.xy * 32)" + last;
        case '4':
            return "textureGatherOffsets(" + gathered +
                   ", ivec2[](ivec2(1, -2), ivec2(-8, 7), ivec2(0), ivec2(3))" + last;
        case 'f': return "texelFetch(" + fetched + ")";
        case 'F': return "texelFetchOffset(" + fetched + ", " + offset + ")";
        }
        string sizes = has_levels ? "textureSize(T, int(A.w))" : "textureSize(T)";
        for (int i = size_count(); i < 3; i++)
            sizes += ", 0";
        return sizes + (has_levels         ? ", textureQueryLevels(T)"
                        : is_multisampled_ ? ", textureSamples(T)"
                                           : ", 1");
    }

    int size_count() const
    {
        return axes_ - (kind_.dimension == GLL_DIMENSION_CUBE) + kind_.is_arrayed;
    }

    Inputs real_inputs(double spread)
    {
        Inputs inputs;
        bool counts_texels =
            kind_.dimension == GLL_DIMENSION_RECT || texture.sampler.is_unnormalized;
        for (int i = 0; i < 4; i++) {
            double scale = counts_texels && i < 2 ? texture.size(i, 0) : 1;
            double reach = random_() % 2 ? 0.6 : 2.5;
            double centre = kind_.dimension == GLL_DIMENSION_CUBE ? 0 : 0.5;
            inputs.P[i] = float(scale * (centre + uniform(random_, -reach, reach)));
            inputs.A[i] = float(scale * uniform(random_, -spread, spread));
            inputs.B[i] = float(scale * uniform(random_, -spread, spread));
        }
        inputs.A[3] = float(uniform(random_, -1.5, 3.5));
        inputs.B[3] = float(uniform(random_, -0.2, 1.2));
        return inputs;
    }

    // Most lie inside the texture.
    Inputs whole_inputs()
    {
        auto pick = [&](int count) {
            return random_() % 8 ? int(random_() % count) : random_() % 2 ? count : -1;
        };
        bool has_number = is_multisampled_ || has(call(), "A.w");
        int number =
            has_number ? pick(int(texture.layout.level_count * texture.layout.samples)) : 0;
        Inputs inputs = {};
        for (int axis = 0; axis < axes_; axis++)
            inputs.P[axis] =
                float(pick(texture.size(axis, is_multisampled_ ? 0 : std::max(number, 0))) -
                      (form_ == 'F' ? OFFSET.at(axis) : 0));
        inputs.P[axes_] = kind_.is_arrayed ? float(pick(texture.size(2, 0))) : 0;
        inputs.A[3] = float(number);
        return inputs;
    }

    Lookup lookup_of(const std::vector<Inputs> &inputs, size_t i) const
    {
        auto coordinate = [&](size_t at) {
            Vector result = {};
            for (int axis = 0; axis < axes_; axis++)
                result[axis] = inputs[at].P[axis] / (form_ == 'p' ? inputs[at].A[3] : 1);
            return result;
        };
        const Inputs &own = inputs[i];
        Lookup lookup = {coordinate(i), own.P[axes_]};
        lookup.lod = has("blO", {form_}) ? own.A[3] : 0;
        if (is_shadow_)
            lookup.reference = own.B[3] / (form_ == 'p' ? own.A[3] : 1);
        if (!has("lO", {form_}))
            lookup.gradients.emplace();
        for (int axis = 0; axis < axes_; axis++) {
            lookup.offset[axis] = has("oOF", {form_}) ? OFFSET[axis]
                                  : form_ == 'v'      ? int(own.A[axis] * 32)
                                                      : 0;
            for (size_t along = 0; along < 2 && lookup.gradients; along++)
                (*lookup.gradients)[along][axis] =
                    form_ == 'g'
                        ? (along ? own.B : own.A)[axis]
                        : coordinate((i & ~3) + 1 + along)[axis] - coordinate(i & ~3)[axis];
        }
        return lookup;
    }

    Vector sizes(int level) const
    {
        const gll_texture_layout &layout = texture.layout;
        Vector result = {0, 0, 0, double(layout.level_count * layout.samples)};
        for (int i = 0; i < size_count() && level >= 0 && level < int(layout.level_count); i++) {
            bool is_layers = kind_.is_arrayed && i + 1 == size_count();
            double faces = is_layers && kind_.dimension == GLL_DIMENSION_CUBE ? 6 : 1;
            result[i] = texture.size(is_layers ? 2 : i, level) / faces;
        }
        return result;
    }

    Vector expected(Lookup lookup, const Inputs &inputs) const
    {
        int level = is_multisampled_ ? 0 : int(inputs.A[3]), at[3] = {};
        Vector result;
        switch (form_) {
        case 'q': return query_lod(texture, lookup);
        case 's': return sizes(level);
        case 'G':
        case 'v': return gather(texture, lookup, component_);
        case '4':
            for (int i = 0; i < 4; i++) {
                lookup.offset = {FOUR_OFFSETS[i][0], FOUR_OFFSETS[i][1]};
                result[i] = gather(texture, lookup, component_)[3];
            }
            return result;
        case 'f':
        case 'F':
            for (int axis = 0; axis < axes_; axis++)
                at[axis] = int(lookup.coordinate[axis]) + lookup.offset[axis];
            return fetch(texture, level, at[0], at[1], at[2] + int(lookup.layer),
                         is_multisampled_ ? int(inputs.A[3]) : 0);
        default: return sample(texture, lookup);
        }
    }

    Random &random_;
    Kind kind_;
    char form_;
    bool is_shadow_, is_multisampled_;
    int component_, axes_;
};

void check(Random &random, const Kind &kind, char form, const string &format,
           const std::vector<rig::Target> &targets = {})
{
    Case test(random, kind, form, format);
    support::Shader shader = test.shader();
    std::vector<Inputs> inputs = test.random_inputs(64);
    for (rig::Target target : targets.empty() ? rig::targets(random()) : targets) {
        rig::Program program(shader, target, {rig::state_of("T", test.texture)});
        program.give("T", test.texture);
        std::vector<Vector> results = program.run(inputs);
        for (size_t i = 0; i < inputs.size(); i++)
            ASSERT_TRUE(test.agrees(inputs, i, results[i], target.flags & GLL_RELAXED))
                << kind.name << ' ' << format << ' ' << target.name << ": " << test.statement();
    }
}

// An integer cube has no mean at its corners, so the texel that a gather finds there is open.
string random_format(Random &random, const Kind &kind, char form)
{
    static const char *const depths[] = {"depth16", "depth24_stencil8", "depth32f"};
    if (has(kind.name, "Shadow"))
        return depths[random() % 3];
    const oracle::Format &format = oracle::formats()[random() % oracle::formats().size()];
    bool is_open = format.is_integer() && kind.dimension == GLL_DIMENSION_CUBE && form == 'G';
    return is_open || random() % 3 == 0 ? "rgba8" : format.name;
}

TEST(Lookups, EachKindAgreesWithTheSpecification)
{
    Random random(1);
    for (unsigned round = 0; round < rounds(); round++)
        for (const Kind &kind : KINDS)
            for (char form : kind.forms)
                check(random, kind, form, random_format(random, kind, form));
}

TEST(Lookups, EachFormatAgreesWithTheSpecification)
{
    Random random(2);
    for (unsigned round = 0; round < rounds(); round++)
        for (const oracle::Format &format : oracle::formats())
            check(random, KINDS[1], round % 2 ? 'f' : 'l', format.name);
}

TEST(Lookups, EachSamplerAgreesWithTheSpecification)
{
    Random random(3);
    for (unsigned round = 0; round < 60 * rounds(); round++)
        check(random, KINDS[round % 3 ? 1 : 12], "tO"[round % 2], round % 3 ? "rgba8" : "depth16");
}

#ifdef __x86_64__
TEST(Lookups, RoughFiltersAgreeWithTheSpecification)
{
    const uint32_t flags = GLL_RELAXED | GLL_SELF_CHECK;
    Random random(6);
    for (unsigned round = 0; round < 4 * rounds(); round++)
        for (const char *format : {"r8", "rg8", "rgba8", "bgra8", "sbgr8_alpha8"})
            for (unsigned kind : {0, 1, 2, 3, 6})
                check(random, KINDS[kind], "tl" [round % 2], format, {
                    {
                        round % 4 < 3 ? "host" : "sse4.1", flags
                    }
                });
}
#endif

// Between the texels lies poison, and after them a guard page. Under fast math a result may be a
// NaN, but poison would show as a huge number.
TEST(Lookups, HostileOperandsStayInsideTheTexture)
{
    const float hostile[] = {NAN,     -NAN,     INFINITY, -INFINITY, 3e38f, -3e38f,
                             0x1p31f, -0x1p31f, 0x1p30f,  0x1p24f,   65536, -1e-30f,
                             1e-40f,  0,        1,        -1};
    Random random(4);
    for (unsigned round = 0; round < rounds(); round++) {
        for (const Kind &kind : KINDS) {
            for (char form : kind.forms) {
                if (has(kind.name, "Shadow") || has("qs", {form}))
                    continue;
                Case test(random, kind, form, random() % 3 ? "rg32f" : "rgba8");
                support::Shader shader = test.shader();
                std::vector<Inputs> inputs = test.random_inputs(64);
                for (Inputs &each : inputs)
                    for (auto *vector : {&each.P, &each.A, &each.B})
                        for (float &x : *vector)
                            x = random() % 3 ? x : hostile[random() % std::size(hostile)];
                for (rig::Target target : rig::targets(random())) {
                    rig::Program program(shader, target, {rig::state_of("T", test.texture)});
                    program.give("T", test.texture);
                    for (Vector result : program.run(inputs))
                        for (double x : result)
                            ASSERT_TRUE(std::abs(x) <= 4 ||
                                        (std::isnan(x) && target.flags & GLL_RELAXED))
                                << x << ' ' << kind.name << ' ' << target.name << ": "
                                << test.statement();
                }
            }
        }
    }
}

TEST(Lookups, ATextureThatIsNotGivenIsBlack)
{
    Random random(5);
    for (const Kind &kind : KINDS) {
        bool is_shadow = has(kind.name, "Shadow");
        Case test(random, kind, kind.forms[0], is_shadow || random() % 2 ? "rgba8" : "rg16i");
        for (rig::Target target : rig::targets(random())) {
            rig::Program program(test.shader(), target, {rig::state_of("T", test.texture)});
            for (Vector result : program.run(test.random_inputs(8)))
                ASSERT_EQ(result, (Vector{0, 0, 0, double(!is_shadow)})) << kind.name;
        }
    }
}

} // namespace
