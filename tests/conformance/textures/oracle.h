// Chapter 8 of OpenGL 4.6 in doubles. It shares no code and no table with the library.
#ifndef GLL_TESTS_TEXTURES_ORACLE_H
#define GLL_TESTS_TEXTURES_ORACLE_H

#include "glsl-lower/texture.h"

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace oracle
{

using Vector = std::array<double, 4>;

// ---- formats.cpp ----

struct Format {
    std::string name;
    std::string kind;   // unorm, snorm, srgb, float, shared, int or uint
    std::string fields; // from the lowest bit up, as in "b5g6r5"

    unsigned bytes() const;
    bool is_integer() const;
    bool has(unsigned channel) const;
    Vector decode(const uint8_t *texel) const;
};

const std::vector<Format> &formats();
const Format &format(const std::string &name);

// ---- oracle.cpp ----

struct Texture {
    Format format;
    gll_dimension dimension;
    bool is_arrayed;
    gll_texture_layout layout;
    std::vector<uint8_t> bytes;
    std::string swizzle = "rgba";
    gll_sampler sampler = {};

    int axes() const; // of a coordinate, without the layer
    int size(int axis, int level) const;
    size_t address(int level, int x, int y, int z, int sample = 0) const;
};

struct Lookup {
    Vector coordinate = {};
    double layer = 0;
    std::array<int, 3> offset = {};
    std::optional<double> reference;
    double lod = 0; // with gradients, the bias
    std::optional<std::array<Vector, 2>> gradients;

    // What an implementation may be off by.
    Vector texel_error = {};
    double lod_error = 0;
};

Vector sample(const Texture &texture, const Lookup &lookup);
Vector gather(const Texture &texture, const Lookup &lookup, int component);
Vector query_lod(const Texture &texture, const Lookup &lookup);
Vector fetch(const Texture &texture, int level, int x, int y, int z, int sample = 0);

} // namespace oracle

#endif
