/* Subdivides a patch (OpenGL 4.6, section 11.2.2).
 *
 * The inner levels fill the patch, with a grid or with rings of triangles, up to one step from its
 * border. Each side of the border is divided by its own outer level, and stitched to the side that
 * faces it:
 *
 *             a-----b-----c             the inner side, at level 4
 *          .'   '.  |  .'   '.
 *       0-----------1-----------2       the outer side, at level 2
 *
 * gives the triangles 0 1 a, a 1 b, b 1 c and 1 2 c.
 */
#include "pipeline/tessellator.h"

#include <math.h>
#include <stddef.h>

/* ---- Spacing ---- */

typedef struct division {
    unsigned segments;
    double level; /* most segments are 1 / level long */
} division;

/* A NaN counts as the lowest level. */
static division divide(tess_spacing spacing, double level)
{
    double lowest = spacing == TESS_FRACTIONAL_EVEN ? 2 : 1;
    double highest = TESS_MAX_LEVEL - (spacing == TESS_FRACTIONAL_ODD);
    level = level > lowest ? fmin(level, highest) : lowest;
    unsigned segments = (unsigned)ceil(level);
    if (spacing == TESS_EQUAL)
        return (division){segments, segments};
    return (division){segments + (segments % 2 != (spacing == TESS_FRACTIONAL_ODD)), level};
}

/* An inner level of 1 counts as a little more, so that there is something to stitch to. */
static division divide_inner(tess_spacing spacing, double level)
{
    return divide(spacing, fmax(level, 1 + 0x1p-20));
}

/* The two short segments of a fractional spacing lie nearest the middle. Positions are multiples of
 * 2^-24, so that 1 - x is an exact float, and patches that share an edge leave no crack. */
static double position(division d, unsigned i)
{
    if (2 * i > d.segments)
        return 1 - position(d, d.segments - i);
    double exact = i / d.level;
    if (i > 0 && i == d.segments / 2)
        exact = (1 - d.segments % 2 / d.level) / 2;
    return nearbyint(exact * 0x1p24) * 0x1p-24;
}

/* ---- Meshes ---- */

/* Points in a row. Sides run anticlockwise round the patch. */
typedef struct side {
    unsigned segments;
    uint16_t points[TESS_MAX_LEVEL + 1];
} side;

static uint16_t add_point(tess_mesh *mesh, double u, double v, double w)
{
    float *point = mesh->points[mesh->point_count];
    point[0] = (float)u;
    point[1] = (float)v;
    point[2] = (float)w;
    return (uint16_t)mesh->point_count++;
}

static void add_index(tess_mesh *mesh, unsigned point)
{
    mesh->indices[mesh->index_count++] = (uint16_t)point;
}

static void add_triangle(tess_mesh *mesh, unsigned a, unsigned b, unsigned c)
{
    add_index(mesh, a);
    add_index(mesh, b);
    add_index(mesh, c);
}

/* Each side ends where the next begins. */
static void close_ring(side *sides, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        sides[i].points[sides[i].segments] = sides[(i + 1) % count].points[0];
}

/* Takes the segments of both sides in the order of their middles. */
static void stitch(tess_mesh *mesh, const side *outer, const side *inner)
{
    for (unsigned i = 0, j = 0; i < outer->segments || j < inner->segments;) {
        bool takes_outer = j == inner->segments ||
                           (2 * i + 1) * (inner->segments + 2) <= (2 * j + 3) * outer->segments;
        unsigned a = outer->points[i], b = inner->points[j];
        add_triangle(mesh, a, takes_outer ? outer->points[++i] : inner->points[++j], b);
    }
}

/* ---- Triangles ---- */

/* Side 0 runs along u = 0, from v = 1 to w = 1. The points of a ring lie over those that divide the
 * border, at the depth that makes its corners meet. */
static void make_triangle_ring(tess_mesh *mesh, const division divisions[3], unsigned ring,
                               side sides[3])
{
    for (unsigned i = 0; i < 3; i++) {
        double depth = position(divisions[i], ring) * 2 / 3;
        sides[i].segments = divisions[i].segments - 2 * ring;
        for (unsigned j = 0; j < sides[i].segments; j++) {
            double along = position(divisions[i], ring + j), point[3];
            point[i] = depth;
            point[(i + 1) % 3] = 1 - along - depth / 2;
            point[(i + 2) % 3] = along - depth / 2;
            sides[i].points[j] = add_point(mesh, point[0], point[1], point[2]);
        }
    }
    if (sides[0].segments == 0)
        sides[0].points[0] = sides[1].points[0] = sides[2].points[0] =
            add_point(mesh, 1. / 3, 1. / 3, 1. / 3);
    close_ring(sides, 3);
}

static void tessellate_triangle(tess_mesh *mesh, const division outer[3], const division *inner)
{
    side rings[2][3];
    unsigned ring = 0;
    make_triangle_ring(mesh, outer, 0, rings[0]);
    while (inner && ring < inner->segments / 2) {
        ring++;
        make_triangle_ring(mesh, (division[]){*inner, *inner, *inner}, ring, rings[ring % 2]);
        for (unsigned i = 0; i < 3; i++)
            stitch(mesh, &rings[(ring - 1) % 2][i], &rings[ring % 2][i]);
    }
    const side *last = rings[ring % 2];
    if (last->segments == 1)
        add_triangle(mesh, last[2].points[0], last[0].points[0], last[1].points[0]);
}

/* ---- Quads ---- */

/* The sides are those of u = 0, v = 0, u = 1 and v = 1. */
static void make_quad_border(tess_mesh *mesh, const division outer[4], side sides[4])
{
    for (unsigned i = 0; i < 4; i++) {
        sides[i].segments = outer[i].segments;
        for (unsigned j = 0; j < sides[i].segments; j++) {
            double along = position(outer[i], j);
            const double points[4][2] = {{0, 1 - along}, {along, 0}, {1, along}, {1 - along, 1}};
            sides[i].points[j] = add_point(mesh, points[i][0], points[i][1], 0);
        }
    }
    close_ring(sides, 4);
}

static void make_grid(tess_mesh *mesh, const division inner[2], side sides[4])
{
    unsigned columns = inner[0].segments - 1, rows = inner[1].segments - 1;
    for (unsigned y = 0; y < rows; y++) {
        for (unsigned x = 0; x < columns; x++) {
            uint16_t here =
                add_point(mesh, position(inner[0], x + 1), position(inner[1], y + 1), 0);
            if (x > 0 && y > 0) {
                add_triangle(mesh, here - columns - 1, here - columns, here);
                add_triangle(mesh, here - columns - 1, here, here - 1u);
            }
            if (x == 0)
                sides[0].points[rows - 1 - y] = here;
            if (y == 0)
                sides[1].points[x] = here;
            sides[2].points[y] = sides[3].points[columns - 1 - x] = here; /* the last stays */
        }
    }
    for (unsigned i = 0; i < 4; i++)
        sides[i].segments = (i % 2 ? columns : rows) - 1;
}

static void tessellate_quad(tess_mesh *mesh, const division outer[4], const division *inner)
{
    side border[4], grid[4];
    make_quad_border(mesh, outer, border);
    if (!inner) {
        add_triangle(mesh, 1, 2, 3);
        add_triangle(mesh, 1, 3, 0);
        return;
    }
    make_grid(mesh, inner, grid);
    for (unsigned i = 0; i < 4; i++)
        stitch(mesh, &border[i], &grid[i]);
}

/* ---- Any patch ---- */

static void tessellate_isolines(tess_mesh *mesh, division lines, division each)
{
    for (unsigned line = 0; line < lines.segments; line++) {
        for (unsigned i = 0; i <= each.segments; i++) {
            unsigned here = add_point(mesh, position(each, i), position(lines, line), 0);
            if (i > 0) {
                add_index(mesh, here - 1);
                add_index(mesh, here);
            }
        }
    }
}

uint32_t tess_primitive_size(tess_mode mode)
{
    return mode.makes_points ? 1 : mode.domain == TESS_ISOLINES ? 2 : 3;
}

static void subdivide(tess_mode mode, const float outer[4], const float inner[2], tess_mesh *mesh)
{
    static const unsigned outer_counts[] = {
        [TESS_TRIANGLES] = 3, [TESS_QUADS] = 4, [TESS_ISOLINES] = 2};
    division border[4] = {{0}};
    bool is_divided = inner[0] > 1 || (mode.domain == TESS_QUADS && inner[1] > 1);
    for (unsigned i = 0; i < outer_counts[mode.domain]; i++) {
        if (!(outer[i] > 0))
            return;
        border[i] = divide(mode.spacing, outer[i]);
        is_divided |= border[i].segments > 1;
    }
    division inside[] = {divide_inner(mode.spacing, inner[0]),
                         divide_inner(mode.spacing, inner[1])};
    if (mode.domain == TESS_ISOLINES)
        tessellate_isolines(mesh, divide(TESS_EQUAL, outer[0]), border[1]);
    else if (mode.domain == TESS_QUADS)
        tessellate_quad(mesh, border, is_divided ? inside : NULL);
    else
        tessellate_triangle(mesh, border, is_divided ? inside : NULL);
}

void tessellate(tess_mode mode, const float outer[4], const float inner[2], tess_mesh *mesh)
{
    mesh->point_count = mesh->index_count = 0;
    subdivide(mode, outer, inner, mesh);
    if (mode.makes_points) {
        for (mesh->index_count = 0; mesh->index_count < mesh->point_count;)
            add_index(mesh, mesh->index_count);
    } else if (mode.is_clockwise && mode.domain != TESS_ISOLINES) {
        for (uint32_t i = 0; i < mesh->index_count; i += 3) {
            uint16_t first = mesh->indices[i];
            mesh->indices[i] = mesh->indices[i + 1];
            mesh->indices[i + 1] = first;
        }
    }
}
