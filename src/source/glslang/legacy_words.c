/* The tables of legacy names, from the compatibility parts of the GLSL specifications. */
#include "source/glslang/legacy.h"

enum {
    VERTEX = 1 << GLL_STAGE_VERTEX,
    TESS_CONTROL = 1 << GLL_STAGE_TESS_CONTROL,
    PRIMITIVE_STAGES = 1 << GLL_STAGE_TESS_EVALUATION | 1 << GLL_STAGE_GEOMETRY,
    FRAGMENT = 1 << GLL_STAGE_FRAGMENT,
    ANY_STAGE = VERTEX | TESS_CONTROL | PRIMITIVE_STAGES | FRAGMENT | 1 << GLL_STAGE_COMPUTE,
};

#define MATRIX_FORMS(name) name " " name "Inverse " name "Transpose " name "InverseTranspose "

static const legacy_variables variables[] = {
    {VERTEX, "in vec4", "",
     "gl_Vertex gl_Color gl_SecondaryColor gl_MultiTexCoord0 gl_MultiTexCoord1 gl_MultiTexCoord2 "
     "gl_MultiTexCoord3 gl_MultiTexCoord4 gl_MultiTexCoord5 gl_MultiTexCoord6 gl_MultiTexCoord7",
     NULL},
    {VERTEX, "in vec3", "", "gl_Normal", NULL},
    {VERTEX, "in float", "", "gl_FogCoord", NULL},

    {FRAGMENT, "in highp vec4", "", "gl_Color gl_SecondaryColor", NULL},
    {FRAGMENT, "in highp vec4", "[8]", "gl_TexCoord", NULL},
    {FRAGMENT, "in highp float", "", "gl_FogFragCoord", NULL},
    {FRAGMENT, "layout(location = 0) out highp vec4", "", "gl_FragColor", NULL},
    {FRAGMENT, "layout(location = 0) out highp vec4", "[8]", "gl_FragData", NULL},

    /* The members of gl_in and gl_out: see legacy_blocks.c. */
    {TESS_CONTROL | PRIMITIVE_STAGES, "in vec4", "[]",
     "gl_FrontColorIn gl_BackColorIn gl_FrontSecondaryColorIn gl_BackSecondaryColorIn "
     "gl_ClipVertexIn",
     NULL},
    {TESS_CONTROL | PRIMITIVE_STAGES, "in vec4", "[][8]", "gl_TexCoordIn", NULL},
    {TESS_CONTROL | PRIMITIVE_STAGES, "in float", "[]", "gl_FogFragCoordIn", NULL},
    {TESS_CONTROL, "out vec4", "[]", LEGACY_COLORS " gl_ClipVertex", NULL},
    {TESS_CONTROL, "out vec4", "[][8]", "gl_TexCoord", NULL},
    {TESS_CONTROL, "out float", "[]", "gl_FogFragCoord", NULL},

    {VERTEX | PRIMITIVE_STAGES, "out vec4", "", LEGACY_COLORS " gl_ClipVertex", NULL},
    {VERTEX | PRIMITIVE_STAGES, "out vec4", "[8]", "gl_TexCoord", NULL},
    {VERTEX | PRIMITIVE_STAGES, "out float", "", "gl_FogFragCoord", NULL},

    {ANY_STAGE, "const int", " = 8", "gl_MaxLights gl_MaxClipPlanes gl_MaxTextureCoords", NULL},
    {ANY_STAGE, "const int", " = 2", "gl_MaxTextureUnits", NULL},
    {ANY_STAGE, "const int", " = 60", "gl_MaxVaryingFloats", NULL},

    {ANY_STAGE, "uniform mat4", "",
     MATRIX_FORMS("gl_ModelViewMatrix") MATRIX_FORMS("gl_ProjectionMatrix")
         MATRIX_FORMS("gl_ModelViewProjectionMatrix"),
     NULL},
    {ANY_STAGE, "uniform mat4", "[8]", MATRIX_FORMS("gl_TextureMatrix"), NULL},
    {ANY_STAGE, "uniform mat3", "", "gl_NormalMatrix", NULL},
    {ANY_STAGE, "uniform float", "", "gl_NormalScale", NULL},
    {ANY_STAGE, "uniform highp int", "", "gl_NumSamples", NULL},
    {ANY_STAGE, "uniform vec4", "[8]",
     "gl_ClipPlane gl_TextureEnvColor gl_EyePlaneS gl_EyePlaneT gl_EyePlaneR gl_EyePlaneQ "
     "gl_ObjectPlaneS gl_ObjectPlaneT gl_ObjectPlaneR gl_ObjectPlaneQ",
     NULL},

    {ANY_STAGE, "gl_DepthRangeParameters", "", "gl_DepthRange", "highp float near, far, diff;"},
    {ANY_STAGE, "gl_FogParameters", "", "gl_Fog", "vec4 color; float density, start, end, scale;"},
    {ANY_STAGE, "gl_PointParameters", "", "gl_Point",
     "float size, sizeMin, sizeMax, fadeThresholdSize, distanceConstantAttenuation, "
     "distanceLinearAttenuation, distanceQuadraticAttenuation;"},
    {ANY_STAGE, "gl_MaterialParameters", "", "gl_FrontMaterial gl_BackMaterial",
     "vec4 emission, ambient, diffuse, specular; float shininess;"},
    {ANY_STAGE, "gl_LightSourceParameters", "[8]", "gl_LightSource",
     "vec4 ambient, diffuse, specular, position, halfVector; vec3 spotDirection; "
     "float spotExponent, spotCutoff, spotCosCutoff, constantAttenuation, linearAttenuation, "
     "quadraticAttenuation;"},
    {ANY_STAGE, "gl_LightModelParameters", "", "gl_LightModel", "vec4 ambient;"},
    {ANY_STAGE, "gl_LightModelProducts", "", "gl_FrontLightModelProduct gl_BackLightModelProduct",
     "vec4 sceneColor;"},
    {ANY_STAGE, "gl_LightProducts", "[8]", "gl_FrontLightProduct gl_BackLightProduct",
     "vec4 ambient, diffuse, specular;"},
};

const legacy_variables *gll_legacy_variable(const scan_token *word, gll_stage stage)
{
    for (const legacy_variables *row = variables; row < variables + UTIL_COUNT(variables); row++) {
        if (row->stages >> stage & 1 &&
            (gll_scan_is_any(word, row->names) || (row->members && scan_is(word, row->type))))
            return row;
    }
    return NULL;
}

/* Drops the first of `prefixes` that the word starts with, if any. */
static bool take_prefix(scan_token *word, const char *const *prefixes)
{
    for (; *prefixes; prefixes++) {
        if (scan_starts_with(word, *prefixes)) {
            word->text += strlen(*prefixes);
            word->length -= (uint32_t)strlen(*prefixes);
            return true;
        }
    }
    return false;
}

/* An old name is a family, a shape, a variant and perhaps a vendor: shadow 2D ProjLod EXT. */
const char *gll_legacy_texture_function(const scan_token *word)
{
    static const char *const families[] = {"texture", "shadow", NULL};
    static const char *const shapes[] = {"1DArray", "2DArray", "2DRect", "1D",
                                         "2D",      "3D",      "Cube",   NULL};
    static const char *const vendors[] = {"ARB", "EXT", NULL};
    static const char *const functions[] = {"textureProjLod", "textureProjGrad", "textureProj",
                                            "textureLod",     "textureGrad",     "texture"};
    scan_token rest = *word;
    if (!take_prefix(&rest, families) || !take_prefix(&rest, shapes))
        return NULL;
    for (size_t i = 0; i < UTIL_COUNT(functions); i++) {
        const char *const variant[] = {functions[i] + strlen("texture"), NULL};
        if (take_prefix(&rest, variant)) {
            take_prefix(&rest, vendors);
            return rest.length == 0 ? functions[i] : NULL;
        }
    }
    return NULL;
}

const char *gll_legacy_core_name(util_arena *arena, const scan_token *word)
{
    enum { VENDOR_LETTERS = 3 };
    bool has_vendor =
        (scan_starts_with(word, "gl_") || scan_starts_with(word, "atomicCounter")) &&
        gll_scan_is_any(word, "gl_FragDepthEXT gl_InstanceIDARB atomicCounterAddARB "
                              "atomicCounterSubtractARB atomicCounterMinARB atomicCounterMaxARB "
                              "atomicCounterAndARB atomicCounterOrARB atomicCounterXorARB "
                              "atomicCounterExchangeARB atomicCounterCompSwapARB");
    return has_vendor ? gll_arena_string(arena, word->text, word->length - VENDOR_LETTERS) : NULL;
}

static const struct {
    unsigned desktop;
    unsigned es;
    const char *words;
} later_words[] = {
    {120, 300,
     "centroid outerProduct transpose mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 mat4x2 mat4x3 "
     "mat4x4"},
    {120, 100, "invariant"},
    {130, 100, "lowp mediump highp precision"},
    {130, 300,
     "case flat smooth noperspective uint uvec2 uvec3 uvec4 common partition active filter "
     "texture textureProj textureLod textureProjLod textureGrad textureProjGrad textureOffset "
     "textureSize texelFetch round roundEven trunc modf isnan isinf sinh cosh tanh asinh acosh "
     "atanh"},
    {140, 300, "layout inverse"},
    {150, 300, "determinant"},
    {330, 300, "floatBitsToInt floatBitsToUint intBitsToFloat uintBitsToFloat"},
    {400, 310,
     "bitCount bitfieldExtract bitfieldInsert bitfieldReverse findLSB findMSB uaddCarry "
     "usubBorrow umulExtended imulExtended frexp ldexp packUnorm4x8 packSnorm4x8 unpackUnorm4x8 "
     "unpackSnorm4x8 textureGather barrier"},
    {400, 320, "sample patch subroutine precise fma"},
    {420, 300,
     "packHalf2x16 unpackHalf2x16 packSnorm2x16 unpackSnorm2x16 packUnorm2x16 unpackUnorm2x16 "
     "resource"},
    {420, 310, "coherent restrict readonly writeonly imageLoad imageStore imageSize"},
    {430, 310, "buffer shared"},
};

bool gll_legacy_is_later_word(const scan_token *word, scan_version version)
{
    for (size_t i = 0; i < UTIL_COUNT(later_words); i++) {
        unsigned since = version.es ? later_words[i].es : later_words[i].desktop;
        if (version.number < since && gll_scan_is_any(word, later_words[i].words))
            return true;
    }
    return false;
}
