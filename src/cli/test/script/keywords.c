/* The keywords of the [test] section, in sets that each have a letter. */
#include "cli/test/script/keywords.h"

typedef struct keyword {
    const char *word; /* null ends a set */
    int number;
} keyword;

/* clang-format off */
static const keyword *const sets['Z' + 1] = {
    /* Faces: a bit for the front, and one for the back */
    ['A'] = (const keyword[]){
        {"GL_FRONT", 1}, {"GL_BACK", 2}, {"GL_FRONT_AND_BACK", 3}, {0}},
    /* A shadow lookup's comparison */
    ['C'] = (const keyword[]){
        {"never", GLL_COMPARE_NEVER}, {"less", GLL_COMPARE_LESS}, {"equal", GLL_COMPARE_EQUAL},
        {"lequal", GLL_COMPARE_LESS_EQUAL}, {"greater", GLL_COMPARE_GREATER},
        {"notequal", GLL_COMPARE_NOT_EQUAL}, {"gequal", GLL_COMPARE_GREATER_EQUAL},
        {"always", GLL_COMPARE_ALWAYS}, {0}},
    /* Depth modes */
    ['D'] = (const keyword[]){
        {"luminance", SCRIPT_LUMINANCE}, {"intensity", SCRIPT_INTENSITY}, {"alpha", SCRIPT_ALPHA},
        {"red", SCRIPT_RED}, {0}},
    /* What can be enabled */
    ['E'] = (const keyword[]){
        {"GL_CLIP_PLANE0", 0}, {"GL_CLIP_PLANE1", 1}, {"GL_CLIP_PLANE2", 2}, {"GL_CLIP_PLANE3", 3},
        {"GL_CLIP_PLANE4", 4}, {"GL_CLIP_PLANE5", 5}, {"GL_CLIP_PLANE6", 6}, {"GL_CLIP_PLANE7", 7},
        {"GL_DEPTH_TEST", SCRIPT_DEPTH_TEST}, {"GL_PROGRAM_POINT_SIZE", SCRIPT_POINT_SIZE},
        {"GL_VERTEX_PROGRAM_TWO_SIDE", SCRIPT_TWO_SIDES}, {0}},
    /* Filters for magnifying */
    ['F'] = (const keyword[]){
        {"nearest", GLL_FILTER_NEAREST}, {"linear", GLL_FILTER_LINEAR}, {0}},
    /* Depth tests */
    ['G'] = (const keyword[]){
        {"GL_NEVER", GLL_COMPARE_NEVER}, {"GL_LESS", GLL_COMPARE_LESS},
        {"GL_EQUAL", GLL_COMPARE_EQUAL}, {"GL_LEQUAL", GLL_COMPARE_LESS_EQUAL},
        {"GL_GREATER", GLL_COMPARE_GREATER}, {"GL_NOTEQUAL", GLL_COMPARE_NOT_EQUAL},
        {"GL_GEQUAL", GLL_COMPARE_GREATER_EQUAL}, {"GL_ALWAYS", GLL_COMPARE_ALWAYS}, {0}},
    /* A light's parameters */
    ['L'] = (const keyword[]){
        {"GL_AMBIENT", SCRIPT_AMBIENT}, {"GL_DIFFUSE", SCRIPT_DIFFUSE},
        {"GL_SPECULAR", SCRIPT_SPECULAR}, {"GL_POSITION", SCRIPT_POSITION}, {0}},
    /* Filters for minifying */
    ['M'] = (const keyword[]){
        {"nearest", GLL_FILTER_NEAREST + 2 * GLL_MIPMAP_NONE},
        {"linear", GLL_FILTER_LINEAR + 2 * GLL_MIPMAP_NONE},
        {"nearest_mipmap_nearest", GLL_FILTER_NEAREST + 2 * GLL_MIPMAP_NEAREST},
        {"linear_mipmap_nearest", GLL_FILTER_LINEAR + 2 * GLL_MIPMAP_NEAREST},
        {"nearest_mipmap_linear", GLL_FILTER_NEAREST + 2 * GLL_MIPMAP_LINEAR},
        {"linear_mipmap_linear", GLL_FILTER_LINEAR + 2 * GLL_MIPMAP_LINEAR}, {0}},
    /* Polygon modes */
    ['O'] = (const keyword[]){
        {"GL_FILL", POLYGON_FILL}, {"GL_LINE", POLYGON_LINE}, {"GL_POINT", POLYGON_POINT},
        {"GL_FILL_RECTANGLE_NV", POLYGON_FILL_RECTANGLE}, {0}},
    /* Primitives */
    ['P'] = (const keyword[]){
        {"GL_POINTS", PIPELINE_POINTS}, {"GL_LINES", PIPELINE_LINES},
        {"GL_LINE_LOOP", PIPELINE_LINE_LOOP}, {"GL_LINE_STRIP", PIPELINE_LINE_STRIP},
        {"GL_TRIANGLES", PIPELINE_TRIANGLES}, {"GL_TRIANGLE_STRIP", PIPELINE_TRIANGLE_STRIP},
        {"GL_TRIANGLE_FAN", PIPELINE_TRIANGLE_FAN}, {"GL_QUADS", PIPELINE_QUADS},
        {"GL_QUAD_STRIP", PIPELINE_QUAD_STRIP}, {"GL_POLYGON", PIPELINE_POLYGON},
        {"GL_LINES_ADJACENCY", PIPELINE_LINES_ADJACENCY},
        {"GL_LINE_STRIP_ADJACENCY", PIPELINE_LINE_STRIP_ADJACENCY},
        {"GL_TRIANGLES_ADJACENCY", PIPELINE_TRIANGLES_ADJACENCY},
        {"GL_TRIANGLE_STRIP_ADJACENCY", PIPELINE_TRIANGLE_STRIP_ADJACENCY},
        {"GL_PATCHES", PIPELINE_PATCHES}, {0}},
    /* Stages */
    ['S'] = (const keyword[]){
        {"GL_VERTEX_SHADER", GLL_STAGE_VERTEX}, {"GL_TESS_CONTROL_SHADER", GLL_STAGE_TESS_CONTROL},
        {"GL_TESS_EVALUATION_SHADER", GLL_STAGE_TESS_EVALUATION},
        {"GL_GEOMETRY_SHADER", GLL_STAGE_GEOMETRY}, {"GL_FRAGMENT_SHADER", GLL_STAGE_FRAGMENT},
        {"GL_COMPUTE_SHADER", GLL_STAGE_COMPUTE}, {0}},
    /* Textures' targets */
    ['T'] = (const keyword[]){
        {"1D", SCRIPT_1D}, {"2D", SCRIPT_2D}, {"3D", SCRIPT_3D}, {"Cube", SCRIPT_CUBE},
        {"Rect", SCRIPT_RECT}, {"1DArray", SCRIPT_1D_ARRAY}, {"2DArray", SCRIPT_2D_ARRAY},
        {"CubeArray", SCRIPT_CUBE_ARRAY}, {0}},
    /* Wraps */
    ['W'] = (const keyword[]){
        {"repeat", GLL_WRAP_REPEAT}, {"clamp_to_edge", GLL_WRAP_CLAMP},
        {"clamp_to_border", GLL_WRAP_BORDER}, {0}},
    /* Swizzles */
    ['X'] = (const keyword[]){
        {"red", 'r'}, {"green", 'g'}, {"blue", 'b'}, {"alpha", 'a'}, {0}},
    /* The level that a pattern fills */
    ['Z'] = (const keyword[]){
        {"0", 0}, {0}},
};
/* clang-format on */

bool script_take_keyword(script_reader *r, char set, double *number)
{
    for (const keyword *k = sets[(unsigned char)set]; k->word; k++) {
        *number = k->number;
        if (script_take_phrase(r, k->word))
            return true;
    }
    return false;
}
