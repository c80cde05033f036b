// Jobs, arenas, maps and numbers.
#include "support/support.h"

#include <cfenv>
#include <cmath>
#include <gtest/gtest.h>
#include <random>

extern "C" {
#include "util/map.h"
#include "util/number.h"
}

using support::in_job;

static std::string float_text(uint64_t bits, unsigned width)
{
    std::string result;
    in_job([&](gll_job *job) {
        util_text text{job->scratch};
        gll_text_float(&text, bits, width);
        result = gll_text_string(&text);
    });
    return result;
}

TEST(Job, NestedFailureUnwindsOnlyTheInnerRun)
{
    bool went_on = false;
    in_job([&](gll_job *job) {
        gll_error error = support::try_in_job(job, [](gll_job *inner) {
            gll_fail(inner, GLL_ERROR_LIMIT, GLL_NOWHERE, "too %s", "deep");
        });
        EXPECT_EQ(error.status, GLL_ERROR_LIMIT);
        EXPECT_STREQ(error.message, "too deep");
        went_on = true;
    });
    EXPECT_TRUE(went_on);
}

TEST(Job, WorksInTheDefaultRoundingModeAndRestoresTheCallers)
{
    fesetround(FE_UPWARD);
    in_job([](gll_job *) { EXPECT_EQ(fegetround(), FE_TONEAREST); });
    EXPECT_EQ(fegetround(), FE_UPWARD);
    fesetround(FE_TONEAREST);
}

TEST(Arena, StopsAtTheCapAndRefundsScratch)
{
    gll_job *job = gll_job_create(100000);
    auto allocate = [job](size_t size) {
        return support::try_in_job(job, [size](gll_job *j) { util_allocate(j->scratch, size); });
    };
    EXPECT_EQ(allocate(90000).status, GLL_OK);
    EXPECT_EQ(allocate(90000).status, GLL_OK);
    EXPECT_EQ(allocate(100001).status, GLL_ERROR_OUT_OF_MEMORY);
    gll_job_destroy(job);
}

TEST(Map, FindsWhatWasPutWhileItGrows)
{
    std::vector<uint32_t> keys(5000);
    in_job([&](gll_job *job) {
        util_map map{};
        for (uint32_t i = 0; i < keys.size(); i++) {
            keys[i] = i * 7;
            *gll_map_entry(job->scratch, &map, &keys[i], 4) = &keys[i];
        }
        for (uint32_t key = 0; key < 7 * keys.size(); key++)
            ASSERT_EQ(gll_map_find(&map, &key, 4), key % 7 ? nullptr : &keys[key / 7]);
    });
}

TEST(Number, FloatsPrintShort)
{
    EXPECT_EQ(float_text(util_float_bits(0.1f), 32), "0.1");
    EXPECT_EQ(float_text(util_float_bits(16777216.0f), 32), "16777216.0");
    EXPECT_EQ(float_text(util_float_bits(-0.0f), 32), "-0.0");
    EXPECT_EQ(float_text(util_double_bits(1e300), 64), "1e+300");
    EXPECT_EQ(float_text(0xff800000, 32), "-inf");
    EXPECT_EQ(float_text(0x7f800001, 32), "nan:0x7f800001");
}

TEST(Number, PrintedFloatsReadBackHereAndInLibc)
{
    std::mt19937_64 random(1);
    for (int i = 0; i < 30000; i++) {
        unsigned width = 16 << (i % 3);
        double plain = static_cast<double>(random() % 100000000) / 1000;
        uint64_t bits = i % 2 ? random() & util_low_mask(width) : util_float_round(plain, width);
        std::string text = float_text(bits, width);
        uint64_t read = 0;
        ASSERT_TRUE(gll_parse_float(text.data(), text.size(), width, &read)) << text;
        ASSERT_EQ(read, bits) << text;
        if (width == 16 || std::isnan(util_float_value(bits, width)))
            continue;
        ASSERT_EQ(bits, width == 32 ? util_float_bits(strtof(text.c_str(), nullptr))
                                    : util_double_bits(strtod(text.c_str(), nullptr)));
    }
}

TEST(Number, HalvesRoundToNearestEven)
{
    EXPECT_EQ(gll_half_to_double(0x0001), 0x1p-24);
    EXPECT_EQ(gll_half_to_double(0x7bff), 65504);
    for (uint16_t half = 0; half < 0x7bff; half++) {
        double middle = (gll_half_to_double(half) + gll_half_to_double(half + 1)) / 2;
        ASSERT_EQ(gll_half_from_double(std::nextafter(middle, 0)), half);
        ASSERT_EQ(gll_half_from_double(middle), half + (half & 1));
        ASSERT_EQ(gll_half_from_double(std::nextafter(middle, 1e9)), half + 1);
    }
}
