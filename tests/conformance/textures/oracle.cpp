// Sections 8.13 to 8.15 and 8.23 of OpenGL 4.6, as they are written.
#include "oracle.h"

#include <algorithm>
#include <cmath>

namespace oracle
{

int Texture::axes() const
{
    if (dimension == GLL_DIMENSION_1D || dimension == GLL_DIMENSION_BUFFER)
        return 1;
    return dimension == GLL_DIMENSION_3D || dimension == GLL_DIMENSION_CUBE ? 3 : 2;
}

int Texture::size(int axis, int level) const
{
    uint32_t first = axis == 0 ? layout.width : axis == 1 ? layout.height : layout.depth;
    return int(axis == 2 && dimension != GLL_DIMENSION_3D ? first : std::max(first >> level, 1u));
}

size_t Texture::address(int level, int x, int y, int z, int sample) const
{
    const gll_texture_level &at = layout.levels[level];
    return at.offset + (x * layout.samples + sample) * format.bytes() + y * at.row_pitch +
           z * at.layer_pitch;
}

namespace
{

Vector swizzled(const Texture &texture, Vector colour)
{
    Vector result;
    for (int i = 0; i < 4; i++) {
        char letter = texture.swizzle[i];
        result[i] = isdigit(letter) ? letter - '0' : colour[std::string("rgba").find(letter)];
    }
    return result;
}

// ---- Cubes ----

struct OnFace {
    int face;
    double s, t;
};

// Table 8.19.
OnFace project_on(int face, Vector r)
{
    const double table[6][3] = {{-r[2], -r[1], r[0]}, {r[2], -r[1], r[0]}, {r[0], r[2], r[1]},
                                {r[0], -r[2], r[1]},  {r[0], -r[1], r[2]}, {-r[0], -r[1], r[2]}};
    const double *row = table[face];
    return {face, (row[0] / std::abs(row[2]) + 1) / 2, (row[1] / std::abs(row[2]) + 1) / 2};
}

OnFace project(Vector r)
{
    int major = 2;
    for (int axis : {1, 0})
        major = std::abs(r[axis]) > std::abs(r[major]) ? axis : major;
    return project_on(2 * major + (r[major] < 0), r);
}

Vector direction(OnFace at)
{
    double s = 2 * at.s - 1, t = 2 * at.t - 1;
    const Vector table[6] = {{1, -t, -s}, {-1, -t, s}, {s, 1, t},
                             {s, -1, -t}, {s, -t, 1},  {-s, -t, -1}};
    return table[at.face];
}

// ---- Texels ----

// Table 8.20.
int wrap(gll_wrap mode, int coordinate, int size)
{
    auto mirror = [](int a) { return a >= 0 ? a : -(1 + a); };
    auto modulo = [](int a, int b) { return (a % b + b) % b; };
    switch (mode) {
    case GLL_WRAP_REPEAT: return modulo(coordinate, size);
    case GLL_WRAP_MIRROR: return size - 1 - mirror(modulo(coordinate, 2 * size) - size);
    case GLL_WRAP_CLAMP: return std::clamp(coordinate, 0, size - 1);
    case GLL_WRAP_BORDER: return std::clamp(coordinate, -1, size);
    default: return std::clamp(mirror(coordinate), 0, size - 1);
    }
}

class Level
{
  public:
    Level(const Texture &texture, const Lookup &lookup, int level)
        : texture_(texture), lookup_(lookup), level_(level),
          is_cube_(texture.dimension == GLL_DIMENSION_CUBE), axes_(texture.axes() - is_cube_)
    {
        Vector coordinate = lookup.coordinate;
        if (is_cube_) {
            OnFace at = project(coordinate);
            coordinate = {at.s, at.t};
            face_ = at.face;
        }
        bool is_unnormalized =
            texture.dimension == GLL_DIMENSION_RECT || texture.sampler.is_unnormalized;
        for (int axis = 0; axis < axes_; axis++)
            position_[axis] = coordinate[axis] * (is_unnormalized ? 1 : texture.size(axis, level)) +
                              lookup.offset[axis] + lookup.texel_error[axis];
        int faces = is_cube_ ? 6 : 1, layers = texture.size(2, level) / faces;
        if (texture.is_arrayed)
            layer_ = faces * std::clamp(int(std::nearbyint(lookup.layer)), 0, layers - 1);
    }

    Vector nearest() const
    {
        std::array<int, 3> index = {};
        for (int axis = 0; axis < axes_; axis++) {
            index[axis] = int(std::floor(position_[axis]));
            if (is_cube_)
                index[axis] = wrap(GLL_WRAP_CLAMP, index[axis], texture_.size(axis, level_));
        }
        return texel(index);
    }

    // Bit n of `tap` chooses the second texel along axis n.
    Vector linear_tap(int tap, double *weight) const
    {
        std::array<int, 3> index = {};
        *weight = 1;
        for (int axis = 0; axis < axes_; axis++) {
            double first = std::floor(position_[axis] - 0.5), part = position_[axis] - 0.5 - first;
            index[axis] = int(first) + (tap >> axis & 1);
            *weight *= tap >> axis & 1 ? part : 1 - part;
        }
        return texel(index);
    }

    Vector filter(gll_filter filter) const
    {
        if (filter == GLL_FILTER_NEAREST || texture_.format.is_integer())
            return nearest();
        Vector sum = {};
        for (int tap = 0; tap < 1 << axes_; tap++) {
            double weight;
            Vector colour = linear_tap(tap, &weight);
            for (int i = 0; i < 4; i++)
                sum[i] += weight * colour[i];
        }
        return sum;
    }

  private:
    // Table 8.23.
    Vector compared(Vector colour) const
    {
        if (!lookup_.reference)
            return swizzled(texture_, colour);
        double reference = *lookup_.reference, depth = float(colour[0]);
        if (texture_.format.kind == "unorm")
            reference = std::clamp(reference, 0.0, 1.0);
        const bool passes[] = {reference <= depth,
                               reference<depth, reference >= depth, reference>
                                   depth,
                               reference == depth,
                               reference != depth,
                               true,
                               false};
        return {double(passes[texture_.sampler.compare])};
    }

    Vector stored(int x, int y, int z) const
    {
        return compared(texture_.format.decode(&texture_.bytes[texture_.address(level_, x, y, z)]));
    }

    Vector border() const
    {
        Vector colour = {0, 0, 0, 1};
        for (unsigned i = 0; i < 4; i++)
            colour[i] = texture_.format.has(i) ? texture_.sampler.border[i] : colour[i];
        return compared(colour);
    }

    // Past an edge, the direction of the texel's centre finds its neighbour on the next face.
    Vector cube_texel(int x, int y) const
    {
        int size = texture_.size(0, level_);
        int inner_x = std::clamp(x, 0, size - 1), inner_y = std::clamp(y, 0, size - 1);
        if (inner_x != x && inner_y != y) {
            Vector a = cube_texel(inner_x, y), b = cube_texel(x, inner_y);
            Vector mean = cube_texel(inner_x, inner_y);
            for (int i = 0; i < 4; i++)
                mean[i] = (mean[i] + a[i] + b[i]) / 3;
            return mean;
        }
        auto centre = [&](int i) { return std::clamp((i + 0.5) / size, -1e-9, 1 + 1e-9); };
        OnFace at = project(direction({face_, centre(x), centre(y)}));
        return stored(int(at.s * size), int(at.t * size), layer_ + at.face);
    }

    Vector texel(std::array<int, 3> index) const
    {
        if (is_cube_)
            return cube_texel(index[0], index[1]);
        for (int axis = 0; axis < axes_; axis++) {
            int size = texture_.size(axis, level_);
            index[axis] = wrap(texture_.sampler.wrap[axis], index[axis], size);
            if (index[axis] < 0 || index[axis] >= size)
                return border();
        }
        return stored(index[0], index[1], index[2] + layer_);
    }

    const Texture &texture_;
    const Lookup &lookup_;
    int level_;
    bool is_cube_;
    int axes_, face_ = 0, layer_ = 0;
    Vector position_ = {};
};

// ---- Levels ----

// Equations 8.4 to 8.7. A cube's gradient on its face is found by a small step.
double biased_lod(const Texture &texture, const Lookup &lookup)
{
    double lod = lookup.lod + texture.sampler.lod_bias + lookup.lod_error, longest = 0;
    if (!lookup.gradients)
        return lod;
    for (Vector gradient : *lookup.gradients) {
        if (texture.dimension == GLL_DIMENSION_CUBE) {
            const double step = 1e-7;
            Vector moved = lookup.coordinate;
            for (int axis = 0; axis < 3; axis++)
                moved[axis] += step * gradient[axis];
            OnFace from = project(lookup.coordinate), to = project_on(from.face, moved);
            gradient = {(to.s - from.s) / step, (to.t - from.t) / step, 0};
        }
        bool is_unnormalized =
            texture.dimension == GLL_DIMENSION_RECT || texture.sampler.is_unnormalized;
        double square = 0;
        for (int axis = 0; axis < texture.axes(); axis++)
            square += std::pow(gradient[axis] * (is_unnormalized ? 1 : texture.size(axis, 0)), 2);
        longest = std::max(longest, std::sqrt(square));
    }
    return lod + std::log2(longest);
}

double clamped_lod(const Texture &texture, const Lookup &lookup)
{
    const gll_sampler &sampler = texture.sampler;
    double lod = biased_lod(texture, lookup);
    return sampler.clamps_lod ? std::clamp<double>(lod, sampler.min_lod, sampler.max_lod) : lod;
}

// Equations 8.11 to 8.13.
double level_of(const Texture &texture, double lod)
{
    if (texture.sampler.mipmap == GLL_MIPMAP_NONE || lod <= 0)
        return 0;
    if (texture.sampler.mipmap == GLL_MIPMAP_NEAREST || texture.format.is_integer())
        lod = std::ceil(lod + 0.5) - 1;
    return std::min<double>(lod, texture.layout.level_count - 1);
}

} // namespace

Vector sample(const Texture &texture, const Lookup &lookup)
{
    double lod = clamped_lod(texture, lookup), level = level_of(texture, lod);
    gll_filter filter = lod <= 0 ? texture.sampler.magnify : texture.sampler.minify;
    Vector colour = Level(texture, lookup, int(level)).filter(filter);
    double share = level - std::floor(level);
    if (share == 0)
        return colour;
    Vector coarser = Level(texture, lookup, int(level) + 1).filter(filter);
    for (int i = 0; i < 4; i++)
        colour[i] = (1 - share) * colour[i] + share * coarser[i];
    return colour;
}

Vector gather(const Texture &texture, const Lookup &lookup, int component)
{
    Level level(texture, lookup, 0);
    double weight;
    return {level.linear_tap(2, &weight)[component], level.linear_tap(3, &weight)[component],
            level.linear_tap(1, &weight)[component], level.linear_tap(0, &weight)[component]};
}

Vector query_lod(const Texture &texture, const Lookup &lookup)
{
    return {level_of(texture, clamped_lod(texture, lookup)), biased_lod(texture, lookup)};
}

// Outside the texture, a texel's bits are zeros.
Vector fetch(const Texture &texture, int level, int x, int y, int z, int sample)
{
    static const uint8_t zeros[16] = {};
    auto within = [](int i, int count) { return i >= 0 && i < count; };
    bool exists = within(level, texture.layout.level_count) && within(x, texture.size(0, level)) &&
                  within(y, texture.size(1, level)) && within(z, texture.size(2, level)) &&
                  within(sample, texture.layout.samples);
    const uint8_t *texel = exists ? &texture.bytes[texture.address(level, x, y, z, sample)] : zeros;
    return swizzled(texture, texture.format.decode(texel));
}

} // namespace oracle
