# A project of its own, built against an installed glsl-lower:
#     cmake -S examples -B out -DCMAKE_PREFIX_PATH=PREFIX && cmake --build out
cmake_minimum_required(VERSION 3.20)
project(glsl-lower-examples C)

find_package(glsl-lower 1.0 REQUIRED)
add_executable(driver driver.c)
target_link_libraries(driver PRIVATE glsl-lower::glsl-lower)

# The command reads GLSL only if it was built with the adapters.
if(TARGET glsl-lower::adapters)
  glsl_lower_shaders(web SOURCES shaders/dither.frag OPTIONS --target=webgl2 SUFFIX .glsl)
endif()
