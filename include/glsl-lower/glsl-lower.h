/* All of the core library. adapters.h and simulator.h belong to libraries of their own. */
#ifndef GLSL_LOWER_GLSL_LOWER_H
#define GLSL_LOWER_GLSL_LOWER_H

#include "base.h"     /* statuses, errors, options and limits */
#include "build.h"    /* building IR */
#include "built_in.h" /* the built-in variables */
#include "ir.h"       /* reading IR */
#include "link.h"     /* writing whole programs, and reflecting them */
#include "op.h"       /* operations, and describing hardware */
#include "pass.h"     /* passes of one's own, and recipes */
#include "polyfill.h" /* lowerings as GLSL */
#include "program.h"  /* compiling, reflecting and running */
#include "shader.h"   /* reading, lowering and writing */
#include "texture.h"  /* textures and samplers */
#include "tile.h"     /* shading the pixels of a picture */

#endif
