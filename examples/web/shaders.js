// Made by lower-shaders from mandelbrot.frag.
const shaders = {};
shaders.float = `#version 300 es
// center was dvec2; it is now uvec4.
// pixel_size was double; it is now uvec2.
precision highp float;
precision highp int;

uniform uvec4 center;
uniform uvec2 pixel_size;
uniform vec2 middle;
uniform int most_steps;
out vec4 color;

uvec2 gll_fp64_from_float(uint bits)
{
    uint magnitude = bits & 0x7fffffffu;
    uint shift = max(uint(min(158 - (floatBitsToInt(float(magnitude & ~(magnitude >> 1u))) >> 23), 32)), 8u) - 8u;
    uint tmp = magnitude << shift;
    return uvec2(tmp << 29u, ((tmp >> 3u) + ((magnitude == 0u ? magnitude : magnitude < 0x7f800000u ? 896u - shift : 1792u) << 20u)) | (bits & 0x80000000u));
}

uvec3 gll_fp64_unpack_rare(uvec2 x)
{
    uint tmp = x.y & 0x7fffffffu;
    bool tmp_1 = tmp == 0u;
    uint tmp_2 = tmp_1 ? 0u : x.x;
    uint tmp_3 = tmp_1 ? x.x : tmp;
    uint tmp_4 = tmp_3 | 1u;
    uint leading_zeros = uint(min(158 - (floatBitsToInt(float(tmp_4 & ~(tmp_4 >> 1u))) >> 23), 32));
    uint tmp_5 = (tmp_3 << leading_zeros) | ((tmp_2 >> 1u) >> (leading_zeros ^ 31u));
    int rank = int((x.y & 0x7fffffffu) | min(x.x, 1u));
    return uvec3(((tmp_2 << leading_zeros) >> 11u) | (tmp_5 << 21u), tmp_5 >> 11u, uint(rank < 0x7ff00000
        ? (rank == 0 ? -8192 : 12 - int((tmp_1 ? 32u : 0u) | leading_zeros))
        : rank > 0x7ff00000 ? 8193 : 8192));
}

uvec2 gll_fp64_round(uvec3 words, int exponent)
{
    if (uint(exponent) - 1u >= 2046u) {
        uint tmp = min(uint(1 - exponent), 63u);
        bool tmp_1 = (tmp & 32u) != 0u;
        uint tmp_2 = tmp_1 ? words.y : words.x;
        uint tmp_3 = tmp & 31u;
        uint tmp_4 = tmp_1 ? words.z : words.y;
        uint lost = (tmp_1 ? words.x : 0u) | ((tmp_2 << 1u) << (tmp_3 ^ 31u));
        uint tmp_5 = tmp_1 ? 0u : words.z;
        words = uvec3((tmp_2 >> tmp_3) | ((tmp_4 << 1u) << (tmp_3 ^ 31u)) | min(lost, 1u), (tmp_4 >> tmp_3) | ((tmp_5 << 1u) << (tmp_3 ^ 31u)), tmp_5 >> tmp_3);
        exponent = exponent > 0 ? 2048 : 1;
    }
    uint round_up = uint(int((words.x | (words.y & 1u)) > 0x80000000u));
    return uvec2(words.y + round_up, words.z + uint(int(~round_up < words.y)) + ((uint(exponent) - 1u) << 20u));
}

uvec2 gll_fp64_mul(uvec2 x, uvec2 y)
{
    uvec3 parts = uvec3(x.x, (x.y & 0xfffffu) | 0x100000u, (x.y >> 20u) & 0x7ffu);
    if (parts.z - 1u >= 2046u) {
        uvec3 result = gll_fp64_unpack_rare(x);
        parts = result;
    }
    uvec3 parts_1 = uvec3(y.x, (y.y & 0xfffffu) | 0x100000u, (y.y >> 20u) & 0x7ffu);
    if (parts_1.z - 1u >= 2046u) {
        uvec3 result = gll_fp64_unpack_rare(y);
        parts_1 = result;
    }
    uint tmp = parts.y * parts_1.x;
    uint tmp_1 = parts.x * parts_1.y;
    uint x_high = parts.x >> 16u;
    uint y_high = parts_1.x >> 16u;
    uint y_low = parts_1.x & 0xffffu;
    uint x_low = parts.x & 0xffffu;
    uint first = x_high * y_low + ((x_low * y_low) >> 16u);
    uint second = x_low * y_high + (first & 0xffffu);
    uint tmp_2 = x_high * y_high + (first >> 16u) + (second >> 16u);
    uint tmp_3 = tmp_1 + tmp_2;
    uint tmp_4 = tmp + tmp_3;
    uint tmp_5 = parts.y * parts_1.y;
    uint x_high_1 = parts.x >> 16u;
    uint y_high_1 = parts_1.y >> 16u;
    uint y_low_1 = parts_1.y & 0xffffu;
    uint x_low_1 = parts.x & 0xffffu;
    uint first_1 = x_high_1 * y_low_1 + ((x_low_1 * y_low_1) >> 16u);
    uint second_1 = x_low_1 * y_high_1 + (first_1 & 0xffffu);
    uint tmp_6 = x_high_1 * y_high_1 + (first_1 >> 16u) + (second_1 >> 16u) + uint(int(~tmp_2 < tmp_1));
    uint tmp_7 = tmp_5 + tmp_6;
    uint x_high_2 = parts.y >> 16u;
    uint y_high_2 = parts_1.x >> 16u;
    uint y_low_2 = parts_1.x & 0xffffu;
    uint x_low_2 = parts.y & 0xffffu;
    uint first_2 = x_high_2 * y_low_2 + ((x_low_2 * y_low_2) >> 16u);
    uint second_2 = x_low_2 * y_high_2 + (first_2 & 0xffffu);
    uint tmp_8 = x_high_2 * y_high_2 + (first_2 >> 16u) + (second_2 >> 16u) + uint(int(~tmp_3 < tmp));
    uint x_high_3 = parts.y >> 16u;
    uint y_high_3 = parts_1.y >> 16u;
    uint y_low_3 = parts_1.y & 0xffffu;
    uint x_low_3 = parts.y & 0xffffu;
    uint first_3 = x_high_3 * y_low_3 + ((x_low_3 * y_low_3) >> 16u);
    uint second_3 = x_low_3 * y_high_3 + (first_3 & 0xffffu);
    uint tmp_9 = x_high_3 * y_high_3 + (first_3 >> 16u) + (second_3 >> 16u) + uint(int(~tmp_6 < tmp_5)) + uint(int(~tmp_8 < tmp_7));
    uint is_long = tmp_9 >> 9u;
    uint tmp_10 = 12u - is_long;
    uint tmp_11 = tmp_7 + tmp_8;
    uint tmp_12 = is_long + 20u;
    int tmp_13 = int(parts.z);
    int tmp_14 = int(parts_1.z);
    uvec2 result = gll_fp64_round(uvec3((tmp_4 << tmp_10) | min(parts.x * parts_1.x, 1u), (tmp_11 << tmp_10) | (tmp_4 >> tmp_12), (tmp_9 << tmp_10) | (tmp_11 >> tmp_12)), tmp_13 + tmp_14 - 1023 + int(is_long));
    return uvec2(result.x, result.y | ((x.y ^ y.y) & 0x80000000u) | (max(tmp_13, tmp_14) == 8193 || abs(tmp_13 - tmp_14) == 16384 ? 0x7ff80000u : 0u));
}

uvec2 gll_fp64_add(uvec2 x, uvec2 y)
{
    uint tmp = x.y & 0x7fffffffu;
    uint tmp_1 = y.y & 0x7fffffffu;
    bool tmp_2 = int(tmp - uint(int(x.x < y.x))) < int(tmp_1);
    uvec2 larger = uvec2(tmp_2 ? y.x : x.x, max(tmp, tmp_1));
    uvec2 smaller = uvec2(tmp_2 ? x.x : y.x, min(tmp, tmp_1));
    uint subtracts = uint(int(x.y ^ y.y) >> 31u);
    uint sign_ = (tmp_2 ? y.y : x.y) & 0x80000000u;
    uint exponent = max(larger.y >> 20u, 1u);
    uint tmp_3 = (larger.x << 9u) ^ subtracts;
    uint distance = min(exponent - max(smaller.y >> 20u, 1u), 63u);
    bool tmp_4 = (distance & 32u) != 0u;
    uint tmp_5 = (min(smaller.y, (smaller.y & 0xfffffu) | 0x100000u) << 9u) | (smaller.x >> 23u);
    uint tmp_6 = smaller.x << 9u;
    uint tmp_7 = tmp_4 ? tmp_5 : tmp_6;
    uint tmp_8 = distance & 31u;
    uint tmp_9 = tmp_4 ? 0u : tmp_5;
    uint lost = (tmp_4 ? tmp_6 : 0u) | ((tmp_7 << 1u) << (tmp_8 ^ 31u));
    uint tmp_10 = (tmp_7 >> tmp_8) | ((tmp_9 << 1u) << (tmp_8 ^ 31u)) | min(lost, 1u);
    uvec2 sum = uvec2((tmp_3 + tmp_10) ^ subtracts, ((((min(larger.y, (larger.y & 0xfffffu) | 0x100000u) << 9u) | (larger.x >> 23u)) ^ subtracts) + (tmp_9 >> tmp_8) + uint(int(~tmp_10 < tmp_3))) ^ subtracts);
    int tmp_11 = int(sum.y);
    int inverted = tmp_11 ^ (tmp_11 >> 31);
    uint shift = min(uint(30 - max((floatBitsToInt(float(inverted & ~(inverted >> 1))) >> 23) - 127, -1)), exponent);
    uint tmp_12 = sum.x << shift;
    uint tmp_13 = ((tmp_12 >> 10u) & 1u) + 511u;
    uint tmp_14 = ((sum.y << shift) | ((sum.x >> 1u) >> (shift ^ 31u))) + uint(int(~tmp_13 < tmp_12));
    uint tmp_15 = (tmp_14 >> 10u) + ((exponent - shift) << 20u);
    uvec2 result = uvec2(((tmp_12 + tmp_13) >> 10u) | (tmp_14 << 22u), tmp_15 | sign_);
    bool is_infinite = max(larger.y, tmp_15) >= 0x7ff00000u;
    if (is_infinite || sum.y == 0u) {
        uint shift_1 = min(uint(62 - max((floatBitsToInt(float(sum.x & ~(sum.x >> 1u))) >> 23) - 127, -1)), exponent);
        bool tmp_16 = int(shift_1) < 32;
        uint tmp_17 = shift_1 & 31u;
        uint tmp_18 = sum.x << tmp_17;
        uint tmp_19 = tmp_16 ? (sum.x >> 1u) >> (tmp_17 ^ 31u) : tmp_18;
        result = uvec2(is_infinite ? 0u : ((tmp_16 ? tmp_18 : 0u) >> 10u) | (tmp_19 << 22u), is_infinite
            ? sign_ | 0x7ff00000u | (int((larger.y & 0x7fffffffu) | min(larger.x, 1u)) > 0x7ff00000 || (smaller.y & subtracts) >= 0x7ff00000u
                ? 0x7ff80000u
                : 0u)
            : sum.x == 0u
                ? sign_ & ~subtracts
                : ((tmp_19 >> 10u) + ((exponent - shift_1) << 20u)) | sign_);
    }
    return result;
}

uint gll_fp64_to_float(uvec2 x)
{
    uint bits = (((x.y & 0xfffffu) | 0x100000u) << 9u) | (x.x >> 23u) | min(x.x << 9u, 1u);
    uint exponent = (x.y >> 20u) & 0x7ffu;
    uint tmp = max(exponent, 897u);
    uint shift = min(tmp - exponent + 6u, 31u);
    return min(((bits + (0x7fffffffu >> (32u - shift)) + ((bits >> shift) & 1u)) >> shift) + (min(tmp - 897u, 255u) << 23u), 0x7f800000u) | (x.y & 0x80000000u) | (int((x.y & 0x7fffffffu) | min(x.x, 1u)) > 0x7ff00000 ? 0x7fc00000u : 0u);
}

void main()
{
    vec2 tmp = gl_FragCoord.xy - middle;
    uvec2 result = gll_fp64_from_float(floatBitsToUint(tmp.x));
    uvec2 result_1 = gll_fp64_from_float(floatBitsToUint(tmp.y));
    uvec2 result_2 = gll_fp64_mul(result, pixel_size);
    uvec2 result_3 = gll_fp64_mul(result_1, pixel_size);
    uvec2 result_4 = gll_fp64_add(center.xy, result_2);
    uvec2 result_5 = gll_fp64_add(center.zw, result_3);
    uvec2 whole[2];
    whole[0] = result_4;
    whole[1] = result_5;
    uvec2 point[2] = whole;
    uint result_6 = gll_fp64_to_float(point[0]);
    float cx = uintBitsToFloat(result_6);
    uint result_7 = gll_fp64_to_float(point[1]);
    float cy = uintBitsToFloat(result_7);
    float x = 0.0;
    float y = 0.0;
    color = vec4(0.02, 0.02, 0.06, 1.0);
    for (int steps = 0; steps < most_steps; steps++) {
        float next_x = (x + y) * (x - y) + cx;
        y = (x + x) * y + cy;
        x = next_x;
        float square = dot(vec2(x, y), vec2(x, y));
        if (square > 256.0) {
            float smooth_steps = float(steps) - log2(log2(square));
            color.xyz = 0.5 + cos(sqrt(smooth_steps) * 0.9 + vec3(3.0, 3.6, 4.2)) * 0.5;
            break;
        }
    }
}
`;
shaders.double = `#version 300 es
// center was dvec2; it is now uvec4.
// pixel_size was double; it is now uvec2.
precision highp float;
precision highp int;

uniform uvec4 center;
uniform uvec2 pixel_size;
uniform vec2 middle;
uniform int most_steps;
out vec4 color;

uvec2 gll_fp64_from_float(uint bits)
{
    uint magnitude = bits & 0x7fffffffu;
    uint shift = max(uint(min(158 - (floatBitsToInt(float(magnitude & ~(magnitude >> 1u))) >> 23), 32)), 8u) - 8u;
    uint tmp = magnitude << shift;
    return uvec2(tmp << 29u, ((tmp >> 3u) + ((magnitude == 0u ? magnitude : magnitude < 0x7f800000u ? 896u - shift : 1792u) << 20u)) | (bits & 0x80000000u));
}

uvec3 gll_fp64_unpack_rare(uvec2 x)
{
    uint tmp = x.y & 0x7fffffffu;
    bool tmp_1 = tmp == 0u;
    uint tmp_2 = tmp_1 ? 0u : x.x;
    uint tmp_3 = tmp_1 ? x.x : tmp;
    uint tmp_4 = tmp_3 | 1u;
    uint leading_zeros = uint(min(158 - (floatBitsToInt(float(tmp_4 & ~(tmp_4 >> 1u))) >> 23), 32));
    uint tmp_5 = (tmp_3 << leading_zeros) | ((tmp_2 >> 1u) >> (leading_zeros ^ 31u));
    int rank = int((x.y & 0x7fffffffu) | min(x.x, 1u));
    return uvec3(((tmp_2 << leading_zeros) >> 11u) | (tmp_5 << 21u), tmp_5 >> 11u, uint(rank < 0x7ff00000
        ? (rank == 0 ? -8192 : 12 - int((tmp_1 ? 32u : 0u) | leading_zeros))
        : rank > 0x7ff00000 ? 8193 : 8192));
}

uvec2 gll_fp64_round(uvec3 words, int exponent)
{
    if (uint(exponent) - 1u >= 2046u) {
        uint tmp = min(uint(1 - exponent), 63u);
        bool tmp_1 = (tmp & 32u) != 0u;
        uint tmp_2 = tmp_1 ? words.y : words.x;
        uint tmp_3 = tmp & 31u;
        uint tmp_4 = tmp_1 ? words.z : words.y;
        uint lost = (tmp_1 ? words.x : 0u) | ((tmp_2 << 1u) << (tmp_3 ^ 31u));
        uint tmp_5 = tmp_1 ? 0u : words.z;
        words = uvec3((tmp_2 >> tmp_3) | ((tmp_4 << 1u) << (tmp_3 ^ 31u)) | min(lost, 1u), (tmp_4 >> tmp_3) | ((tmp_5 << 1u) << (tmp_3 ^ 31u)), tmp_5 >> tmp_3);
        exponent = exponent > 0 ? 2048 : 1;
    }
    uint round_up = uint(int((words.x | (words.y & 1u)) > 0x80000000u));
    return uvec2(words.y + round_up, words.z + uint(int(~round_up < words.y)) + ((uint(exponent) - 1u) << 20u));
}

uvec2 gll_fp64_mul(uvec2 x, uvec2 y)
{
    uvec3 parts = uvec3(x.x, (x.y & 0xfffffu) | 0x100000u, (x.y >> 20u) & 0x7ffu);
    if (parts.z - 1u >= 2046u) {
        uvec3 result = gll_fp64_unpack_rare(x);
        parts = result;
    }
    uvec3 parts_1 = uvec3(y.x, (y.y & 0xfffffu) | 0x100000u, (y.y >> 20u) & 0x7ffu);
    if (parts_1.z - 1u >= 2046u) {
        uvec3 result = gll_fp64_unpack_rare(y);
        parts_1 = result;
    }
    uint tmp = parts.y * parts_1.x;
    uint tmp_1 = parts.x * parts_1.y;
    uint x_high = parts.x >> 16u;
    uint y_high = parts_1.x >> 16u;
    uint y_low = parts_1.x & 0xffffu;
    uint x_low = parts.x & 0xffffu;
    uint first = x_high * y_low + ((x_low * y_low) >> 16u);
    uint second = x_low * y_high + (first & 0xffffu);
    uint tmp_2 = x_high * y_high + (first >> 16u) + (second >> 16u);
    uint tmp_3 = tmp_1 + tmp_2;
    uint tmp_4 = tmp + tmp_3;
    uint tmp_5 = parts.y * parts_1.y;
    uint x_high_1 = parts.x >> 16u;
    uint y_high_1 = parts_1.y >> 16u;
    uint y_low_1 = parts_1.y & 0xffffu;
    uint x_low_1 = parts.x & 0xffffu;
    uint first_1 = x_high_1 * y_low_1 + ((x_low_1 * y_low_1) >> 16u);
    uint second_1 = x_low_1 * y_high_1 + (first_1 & 0xffffu);
    uint tmp_6 = x_high_1 * y_high_1 + (first_1 >> 16u) + (second_1 >> 16u) + uint(int(~tmp_2 < tmp_1));
    uint tmp_7 = tmp_5 + tmp_6;
    uint x_high_2 = parts.y >> 16u;
    uint y_high_2 = parts_1.x >> 16u;
    uint y_low_2 = parts_1.x & 0xffffu;
    uint x_low_2 = parts.y & 0xffffu;
    uint first_2 = x_high_2 * y_low_2 + ((x_low_2 * y_low_2) >> 16u);
    uint second_2 = x_low_2 * y_high_2 + (first_2 & 0xffffu);
    uint tmp_8 = x_high_2 * y_high_2 + (first_2 >> 16u) + (second_2 >> 16u) + uint(int(~tmp_3 < tmp));
    uint x_high_3 = parts.y >> 16u;
    uint y_high_3 = parts_1.y >> 16u;
    uint y_low_3 = parts_1.y & 0xffffu;
    uint x_low_3 = parts.y & 0xffffu;
    uint first_3 = x_high_3 * y_low_3 + ((x_low_3 * y_low_3) >> 16u);
    uint second_3 = x_low_3 * y_high_3 + (first_3 & 0xffffu);
    uint tmp_9 = x_high_3 * y_high_3 + (first_3 >> 16u) + (second_3 >> 16u) + uint(int(~tmp_6 < tmp_5)) + uint(int(~tmp_8 < tmp_7));
    uint is_long = tmp_9 >> 9u;
    uint tmp_10 = 12u - is_long;
    uint tmp_11 = tmp_7 + tmp_8;
    uint tmp_12 = is_long + 20u;
    int tmp_13 = int(parts.z);
    int tmp_14 = int(parts_1.z);
    uvec2 result = gll_fp64_round(uvec3((tmp_4 << tmp_10) | min(parts.x * parts_1.x, 1u), (tmp_11 << tmp_10) | (tmp_4 >> tmp_12), (tmp_9 << tmp_10) | (tmp_11 >> tmp_12)), tmp_13 + tmp_14 - 1023 + int(is_long));
    return uvec2(result.x, result.y | ((x.y ^ y.y) & 0x80000000u) | (max(tmp_13, tmp_14) == 8193 || abs(tmp_13 - tmp_14) == 16384 ? 0x7ff80000u : 0u));
}

uvec2 gll_fp64_add(uvec2 x, uvec2 y)
{
    uint tmp = x.y & 0x7fffffffu;
    uint tmp_1 = y.y & 0x7fffffffu;
    bool tmp_2 = int(tmp - uint(int(x.x < y.x))) < int(tmp_1);
    uvec2 larger = uvec2(tmp_2 ? y.x : x.x, max(tmp, tmp_1));
    uvec2 smaller = uvec2(tmp_2 ? x.x : y.x, min(tmp, tmp_1));
    uint subtracts = uint(int(x.y ^ y.y) >> 31u);
    uint sign_ = (tmp_2 ? y.y : x.y) & 0x80000000u;
    uint exponent = max(larger.y >> 20u, 1u);
    uint tmp_3 = (larger.x << 9u) ^ subtracts;
    uint distance = min(exponent - max(smaller.y >> 20u, 1u), 63u);
    bool tmp_4 = (distance & 32u) != 0u;
    uint tmp_5 = (min(smaller.y, (smaller.y & 0xfffffu) | 0x100000u) << 9u) | (smaller.x >> 23u);
    uint tmp_6 = smaller.x << 9u;
    uint tmp_7 = tmp_4 ? tmp_5 : tmp_6;
    uint tmp_8 = distance & 31u;
    uint tmp_9 = tmp_4 ? 0u : tmp_5;
    uint lost = (tmp_4 ? tmp_6 : 0u) | ((tmp_7 << 1u) << (tmp_8 ^ 31u));
    uint tmp_10 = (tmp_7 >> tmp_8) | ((tmp_9 << 1u) << (tmp_8 ^ 31u)) | min(lost, 1u);
    uvec2 sum = uvec2((tmp_3 + tmp_10) ^ subtracts, ((((min(larger.y, (larger.y & 0xfffffu) | 0x100000u) << 9u) | (larger.x >> 23u)) ^ subtracts) + (tmp_9 >> tmp_8) + uint(int(~tmp_10 < tmp_3))) ^ subtracts);
    int tmp_11 = int(sum.y);
    int inverted = tmp_11 ^ (tmp_11 >> 31);
    uint shift = min(uint(30 - max((floatBitsToInt(float(inverted & ~(inverted >> 1))) >> 23) - 127, -1)), exponent);
    uint tmp_12 = sum.x << shift;
    uint tmp_13 = ((tmp_12 >> 10u) & 1u) + 511u;
    uint tmp_14 = ((sum.y << shift) | ((sum.x >> 1u) >> (shift ^ 31u))) + uint(int(~tmp_13 < tmp_12));
    uint tmp_15 = (tmp_14 >> 10u) + ((exponent - shift) << 20u);
    uvec2 result = uvec2(((tmp_12 + tmp_13) >> 10u) | (tmp_14 << 22u), tmp_15 | sign_);
    bool is_infinite = max(larger.y, tmp_15) >= 0x7ff00000u;
    if (is_infinite || sum.y == 0u) {
        uint shift_1 = min(uint(62 - max((floatBitsToInt(float(sum.x & ~(sum.x >> 1u))) >> 23) - 127, -1)), exponent);
        bool tmp_16 = int(shift_1) < 32;
        uint tmp_17 = shift_1 & 31u;
        uint tmp_18 = sum.x << tmp_17;
        uint tmp_19 = tmp_16 ? (sum.x >> 1u) >> (tmp_17 ^ 31u) : tmp_18;
        result = uvec2(is_infinite ? 0u : ((tmp_16 ? tmp_18 : 0u) >> 10u) | (tmp_19 << 22u), is_infinite
            ? sign_ | 0x7ff00000u | (int((larger.y & 0x7fffffffu) | min(larger.x, 1u)) > 0x7ff00000 || (smaller.y & subtracts) >= 0x7ff00000u
                ? 0x7ff80000u
                : 0u)
            : sum.x == 0u
                ? sign_ & ~subtracts
                : ((tmp_19 >> 10u) + ((exponent - shift_1) << 20u)) | sign_);
    }
    return result;
}

uint gll_fp64_to_float(uvec2 x)
{
    uint bits = (((x.y & 0xfffffu) | 0x100000u) << 9u) | (x.x >> 23u) | min(x.x << 9u, 1u);
    uint exponent = (x.y >> 20u) & 0x7ffu;
    uint tmp = max(exponent, 897u);
    uint shift = min(tmp - exponent + 6u, 31u);
    return min(((bits + (0x7fffffffu >> (32u - shift)) + ((bits >> shift) & 1u)) >> shift) + (min(tmp - 897u, 255u) << 23u), 0x7f800000u) | (x.y & 0x80000000u) | (int((x.y & 0x7fffffffu) | min(x.x, 1u)) > 0x7ff00000 ? 0x7fc00000u : 0u);
}

void main()
{
    vec2 tmp = gl_FragCoord.xy - middle;
    uvec2 result = gll_fp64_from_float(floatBitsToUint(tmp.x));
    uvec2 result_1 = gll_fp64_from_float(floatBitsToUint(tmp.y));
    uvec2 result_2 = gll_fp64_mul(result, pixel_size);
    uvec2 result_3 = gll_fp64_mul(result_1, pixel_size);
    uvec2 result_4 = gll_fp64_add(center.xy, result_2);
    uvec2 result_5 = gll_fp64_add(center.zw, result_3);
    uvec2 whole[2];
    whole[0] = result_4;
    whole[1] = result_5;
    uvec2 point[2] = whole;
    uvec2 cx = point[0];
    uvec2 cy = point[1];
    uvec2 x = uvec2(0u);
    uvec2 y = uvec2(0u);
    color = vec4(0.02, 0.02, 0.06, 1.0);
    for (int steps = 0; steps < most_steps; steps++) {
        uvec2 result_6 = gll_fp64_add(x, y);
        uvec2 result_7 = gll_fp64_add(x, uvec2(y.x, y.y ^ 0x80000000u));
        uvec2 result_8 = gll_fp64_mul(result_6, result_7);
        uvec2 result_9 = gll_fp64_add(result_8, cx);
        uvec2 next_x = result_9;
        uvec2 result_10 = gll_fp64_add(x, x);
        uvec2 result_11 = gll_fp64_mul(result_10, y);
        uvec2 result_12 = gll_fp64_add(result_11, cy);
        y = result_12;
        x = next_x;
        uint result_13 = gll_fp64_to_float(x);
        uint result_14 = gll_fp64_to_float(y);
        uint result_15 = gll_fp64_to_float(x);
        uint result_16 = gll_fp64_to_float(y);
        float square = dot(vec2(uintBitsToFloat(result_13), uintBitsToFloat(result_14)), vec2(uintBitsToFloat(result_15), uintBitsToFloat(result_16)));
        if (square > 256.0) {
            float smooth_steps = float(steps) - log2(log2(square));
            color.xyz = 0.5 + cos(sqrt(smooth_steps) * 0.9 + vec3(3.0, 3.6, 4.2)) * 0.5;
            break;
        }
    }
}
`;
