// The tessellator, held to the counts and the rules of OpenGL 4.6, sections 11.2.2 and A.4.
#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <memory>
#include <random>
#include <set>

#include <gtest/gtest.h>

extern "C" {
#include "pipeline/tessellator.h"
}

namespace
{

using Point = std::array<float, 3>;

struct Patch {
    tess_mode mode;
    std::array<float, 4> outer;
    std::array<float, 2> inner;
};

std::unique_ptr<tess_mesh> mesh_of(const Patch &patch)
{
    auto mesh = std::make_unique<tess_mesh>();
    tessellate(patch.mode, patch.outer.data(), patch.inner.data(), mesh.get());
    return mesh;
}

std::vector<Point> points_of(const Patch &patch)
{
    auto mesh = mesh_of(patch);
    std::vector<Point> points;
    for (uint32_t i = 0; i < mesh->point_count; i++)
        points.push_back({mesh->points[i][0], mesh->points[i][1], mesh->points[i][2]});
    return points;
}

unsigned segments(tess_spacing spacing, float level)
{
    if (spacing == TESS_FRACTIONAL_EVEN)
        return 2 * unsigned(std::ceil(std::clamp(level, 2.0f, 64.0f) / 2));
    if (spacing == TESS_FRACTIONAL_ODD)
        return 2 * unsigned(std::ceil((std::clamp(level, 1.0f, 63.0f) - 1) / 2)) + 1;
    return unsigned(std::ceil(std::clamp(level, 1.0f, 64.0f)));
}

// On the border, and inside it.
std::pair<unsigned, unsigned> expected_points(const Patch &patch)
{
    tess_spacing spacing = patch.mode.spacing;
    bool is_quad = patch.mode.domain == TESS_QUADS;
    unsigned sides = is_quad ? 4 : 3, border = 0, inside = 0;
    for (unsigned i = 0; i < sides; i++)
        border += segments(spacing, patch.outer[i]);
    unsigned m = segments(spacing, patch.inner[0]), n = segments(spacing, patch.inner[is_quad]);
    if (border == sides && m == 1 && n == 1)
        return {border, 0};
    m = std::max(m, segments(spacing, 1.001f));
    n = std::max(n, segments(spacing, 1.001f));
    for (int ring = int(n) - 2; ring >= 0; ring -= 2)
        inside += ring ? 3 * unsigned(ring) : 1;
    return {border, is_quad ? (m - 1) * (n - 1) : inside};
}

// Triangles of one winding whose areas sum to the patch's, and whose edges pair up except on the
// border, cover each point once.
void expect_tiling(const Patch &patch)
{
    auto mesh = mesh_of(patch);
    auto [border, inside] = expected_points(patch);
    ASSERT_EQ(mesh->point_count, border + inside);
    ASSERT_EQ(mesh->index_count, 3 * (border + 2 * inside - 2)); // Euler's formula

    double total = 0;
    std::set<std::pair<unsigned, unsigned>> edges;
    for (const uint16_t *t = mesh->indices; t < mesh->indices + mesh->index_count; t += 3) {
        double area = 0;
        for (unsigned i = 0; i < 3; i++) {
            const float *a = mesh->points[t[i]], *b = mesh->points[t[(i + 1) % 3]];
            area += (double(a[0]) * b[1] - double(b[0]) * a[1]) / 2;
            ASSERT_TRUE(edges.insert({t[i], t[(i + 1) % 3]}).second);
        }
        area = patch.mode.is_clockwise ? -area : area;
        ASSERT_GT(area, 0);
        total += area;
    }
    EXPECT_NEAR(total, patch.mode.domain == TESS_QUADS ? 1 : 0.5, 1e-9);
    EXPECT_EQ(std::count_if(edges.begin(), edges.end(),
                            [&](auto edge) {
                                return !edges.count({edge.second, edge.first});
                            }),
              border);
}

TEST(Tessellator, TilesThePatchWithTheStatedNumberOfPoints)
{
    std::mt19937 random(1);
    for (unsigned round = 0; round < 600 && !HasFailure(); round++) {
        SCOPED_TRACE(round);
        Patch patch = {
            {tess_domain(round % 2), tess_spacing(round % 3), random() % 2 == 0, false}, {}, {}};
        unsigned quarters = round % 97 == 0 ? 300 : round % 5 == 0 ? 5 : 40;
        for (float &level : patch.outer)
            level = float(1 + random() % quarters) / 4;
        for (float &level : patch.inner)
            level = float(random() % quarters) / 4;
        expect_tiling(patch);
    }
}

TEST(Tessellator, ClampsAbsurdLevels)
{
    for (tess_domain domain : {TESS_TRIANGLES, TESS_QUADS}) {
        for (tess_spacing spacing : {TESS_EQUAL, TESS_FRACTIONAL_EVEN, TESS_FRACTIONAL_ODD}) {
            tess_mode mode = {domain, spacing, false, false};
            expect_tiling({mode, {INFINITY, 1e30f, 65, 64}, {INFINITY, 1e9f}});
            expect_tiling({mode, {1e-40f, 1, 1, 1}, {-INFINITY, -1}});
            EXPECT_EQ(points_of({mode, {3, 3, 3, 3}, {NAN, NAN}}),
                      points_of({mode, {3, 3, 3, 3}, {1, 1}}));
        }
    }
}

TEST(Tessellator, DiscardsOnlyForTheOuterLevelsThatTheDomainHas)
{
    for (auto [domain, count] : std::map<tess_domain, unsigned>{
             {TESS_TRIANGLES, 3}, {TESS_QUADS, 4}, {TESS_ISOLINES, 2}}) {
        for (unsigned i = 0; i < 4; i++) {
            for (float level : {0.0f, -1.0f, NAN}) {
                Patch patch = {{domain, TESS_EQUAL, false, false}, {2, 2, 2, 2}, {2, 2}};
                patch.outer[i] = level;
                EXPECT_EQ(mesh_of(patch)->index_count == 0, i < count) << domain << " " << i;
            }
        }
    }
}

// Where the points lie along one side.
std::vector<float> along_side(const Patch &patch, unsigned side)
{
    bool is_quad = patch.mode.domain == TESS_QUADS;
    unsigned fixed = is_quad ? side % 2 : side;
    std::vector<float> positions;
    for (const Point &point : points_of(patch))
        if (point[fixed] == float(is_quad && side >= 2))
            positions.push_back(point[fixed == 0]);
    std::sort(positions.begin(), positions.end());
    return positions;
}

TEST(Tessellator, DividesASideByItsOwnLevelAloneAndSymmetrically)
{
    for (tess_spacing spacing : {TESS_EQUAL, TESS_FRACTIONAL_EVEN, TESS_FRACTIONAL_ODD}) {
        for (float level : {2.0f, 2.3f, 3.0f, 4.9f, 7.5f, 62.1f}) {
            Patch line = {{TESS_ISOLINES, spacing, false, false}, {1, level}, {}};
            std::vector<float> at;
            for (const Point &point : points_of(line))
                at.push_back(point[0]);
            ASSERT_EQ(at.size(), segments(spacing, level) + 1);

            unsigned shorter = 0;
            double full = 1 / (spacing == TESS_EQUAL ? std::ceil(level) : level);
            for (size_t i = 1; i < at.size(); i++) {
                EXPECT_EQ(1 - double(at[i]), at[at.size() - 1 - i]);
                shorter += at[i] - at[i - 1] < full - 1e-6;
                EXPECT_LT(at[i] - at[i - 1], full + 1e-6);
            }
            EXPECT_EQ(shorter, spacing == TESS_EQUAL || level == float(at.size() - 1) ? 0u : 2u);

            for (unsigned side = 0; side < 7; side++) {
                Patch patch = {{side < 4 ? TESS_QUADS : TESS_TRIANGLES, spacing, false, false},
                               {9, 9, 9, 9},
                               {5, 6}};
                patch.outer[side % 4] = level;
                EXPECT_EQ(along_side(patch, side % 4), at) << level << " " << side;
            }
        }
    }
}

TEST(Tessellator, PutsTheInnerTriangleWherePerpendicularsMeet)
{
    std::vector<Point> points =
        points_of({{TESS_TRIANGLES, TESS_EQUAL, false, true}, {1, 1, 1}, {3}});
    ASSERT_EQ(points.size(), 6u);
    for (Point point : std::vector(points.begin() + 3, points.end())) {
        std::sort(point.begin(), point.end());
        for (unsigned i = 0; i < 3; i++)
            EXPECT_NEAR(point[i], i < 2 ? 2.0 / 9 : 5.0 / 9, 1e-7);
    }
}

TEST(Tessellator, SpacesIsolinesEquallyAndLeavesOutTheLast)
{
    Patch patch = {{TESS_ISOLINES, TESS_FRACTIONAL_ODD, false, false}, {1.5f, 1}, {}};
    EXPECT_EQ(points_of(patch), (std::vector<Point>{{0, 0}, {1, 0}, {0, 0.5}, {1, 0.5}}));
    patch.outer = {64, 70};
    EXPECT_EQ(mesh_of(patch)->index_count, 2u * 64 * 63);
    patch.mode.makes_points = true;
    EXPECT_EQ(mesh_of(patch)->index_count, 64u * 64);
}

} // namespace
