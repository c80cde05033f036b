// The formats, from tables 8.8 and 8.12 of OpenGL 4.6 and the names that Vulkan gives them.
#include "oracle.h"

#include <cmath>
#include <stdexcept>

namespace oracle
{
namespace
{

struct Field {
    char channel;
    unsigned position, width;
};

std::vector<Field> split(const std::string &fields)
{
    std::vector<Field> all;
    unsigned position = 0;
    for (const char *at = fields.c_str(); *at; position += all.back().width) {
        char channel = *at, *end;
        all.push_back({channel, position, unsigned(strtoul(at + 1, &end, 10))});
        at = end;
    }
    return all;
}

uint64_t bits_of(const uint8_t *texel, Field field)
{
    uint64_t bits = 0;
    for (unsigned i = 0, at = field.position; i < field.width; i++, at++)
        bits |= uint64_t(texel[at / 8] >> at % 8 & 1) << i;
    return bits;
}

double small_float(uint64_t bits, int width)
{
    int exponent_bits = width == 32 ? 8 : 5, has_sign = width >= 16;
    int fraction_bits = width - exponent_bits - has_sign, bias = (1 << (exponent_bits - 1)) - 1;
    int exponent = int(bits >> fraction_bits) & ((1 << exponent_bits) - 1);
    double fraction = std::ldexp(double(bits & ((1u << fraction_bits) - 1)), -fraction_bits);
    double size = exponent == 2 * bias + 1 ? INFINITY
                  : exponent == 0          ? std::ldexp(fraction, 1 - bias)
                                           : std::ldexp(1 + fraction, exponent - bias);
    return has_sign && bits >> (width - 1) ? -size : size;
}

} // namespace

unsigned Format::bytes() const
{
    Field last = split(fields).back();
    return (last.position + last.width) / 8;
}

bool Format::is_integer() const
{
    return kind == "int" || kind == "uint";
}

bool Format::has(unsigned channel) const
{
    return fields.find("rgba"[channel]) != std::string::npos;
}

Vector Format::decode(const uint8_t *texel) const
{
    Vector colour = {0, 0, 0, 1};
    std::vector<Field> all = split(fields);
    for (Field field : all) {
        size_t channel = std::string("rgba").find(field.channel);
        if (channel == std::string::npos)
            continue;
        uint64_t bits = bits_of(texel, field);
        double range = std::ldexp(1, int(field.width)), value = double(bits);
        if ((kind == "int" || kind == "snorm") && value >= range / 2)
            value -= range;
        if (kind == "unorm" || kind == "srgb")
            value /= range - 1;
        if (kind == "srgb" && channel < 3)
            value = value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
        if (kind == "snorm")
            value = std::fmax(value / (range / 2 - 1), -1);
        if (kind == "float")
            value = small_float(bits, int(field.width));
        if (kind == "shared")
            value = std::ldexp(value, int(bits_of(texel, all.back())) - 15 - 9);
        colour[channel] = value;
    }
    return colour;
}

static std::vector<Format> list_formats()
{
    std::vector<Format> all = {
        {"r11f_g11f_b10f", "float", "r11g11b10"},
        {"rgb9_e5", "shared", "r9g9b9e5"},
        {"rgb10_a2", "unorm", "r10g10b10a2"},
        {"rgb10_a2ui", "uint", "r10g10b10a2"},
        {"bgra8", "unorm", "b8g8r8a8"},
        {"rgb565", "unorm", "b5g6r5"},
        {"rgb5_a1", "unorm", "a1b5g5r5"},
        {"a1_rgb5", "unorm", "b5g5r5a1"},
        {"rgba4", "unorm", "a4b4g4r4"},
        {"bgra4", "unorm", "a4r4g4b4"},
        {"srgb8", "srgb", "r8g8b8"},
        {"srgb8_alpha8", "srgb", "r8g8b8a8"},
        {"sbgr8_alpha8", "srgb", "b8g8r8a8"},
        {"depth16", "unorm", "r16"},
        {"depth24", "unorm", "r24x8"},
        {"depth24_stencil8", "unorm", "x8r24"},
        {"depth32f", "float", "r32"},
        {"depth32f_stencil8", "float", "r32x32"},
    };
    const char *const plain[][3] = {
        {"8", "", "unorm"},        {"16", "", "unorm"},  {"8", "_snorm", "snorm"},
        {"16", "_snorm", "snorm"}, {"16", "f", "float"}, {"32", "f", "float"},
        {"8", "i", "int"},         {"16", "i", "int"},   {"32", "i", "int"},
        {"8", "ui", "uint"},       {"16", "ui", "uint"}, {"32", "ui", "uint"}};
    for (auto [width, suffix, kind] : plain) {
        std::string channels, fields;
        for (char channel : std::string("rgba")) {
            channels += channel;
            fields += channel + std::string(width);
            all.push_back({channels + width + suffix, kind, fields});
        }
    }
    return all;
}

const std::vector<Format> &formats()
{
    static const std::vector<Format> all = list_formats();
    return all;
}

const Format &format(const std::string &name)
{
    for (const Format &each : formats())
        if (each.name == name)
            return each;
    throw std::runtime_error("no format " + name);
}

} // namespace oracle
