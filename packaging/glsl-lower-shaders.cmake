# glsl_lower_shaders(<name> SOURCES <file>... [OPTIONS <option>...] [SUFFIX <suffix>]
#                    [INCLUDE_DIRECTORIES <folder>...] [OUTPUT_DIRECTORY <folder>])
#
# Adds a target that runs the command on each source, and again when the source or anything that it
# includes has changed. Sets <name>_OUTPUTS to the files that it writes.
function(glsl_lower_shaders name)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "SUFFIX;OUTPUT_DIRECTORY"
                        "SOURCES;OPTIONS;INCLUDE_DIRECTORIES")
  if(DEFINED given_UNPARSED_ARGUMENTS OR NOT DEFINED given_SOURCES)
    message(FATAL_ERROR "glsl_lower_shaders: expected a name, then SOURCES and files: ${ARGV}")
  endif()
  _glsl_lower_find_command(command)

  if(NOT DEFINED given_OUTPUT_DIRECTORY)
    set(given_OUTPUT_DIRECTORY "${name}")
  endif()
  cmake_path(ABSOLUTE_PATH given_OUTPUT_DIRECTORY BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}"
             NORMALIZE OUTPUT_VARIABLE folder)
  foreach(include IN LISTS given_INCLUDE_DIRECTORIES)
    cmake_path(ABSOLUTE_PATH include NORMALIZE)
    list(APPEND given_OPTIONS "-I${include}")
  endforeach()

  set(outputs)
  foreach(source IN LISTS given_SOURCES)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source FILENAME file)
    cmake_path(APPEND folder "${file}${given_SUFFIX}" OUTPUT_VARIABLE output)
    if(output IN_LIST outputs)
      message(FATAL_ERROR "glsl_lower_shaders: two sources of ${name} are called ${file}")
    endif()
    list(APPEND outputs "${output}")
    add_custom_command(
      OUTPUT "${output}"
      COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
      COMMAND "${command}" ${given_OPTIONS} "${source}" -o "${output}" "--depfile=${output}.d"
      DEPENDS "${command}" "${source}"
      DEPFILE "${output}.d"
      COMMENT "Lowering ${file}"
      VERBATIM)
  endforeach()
  add_custom_target(${name} ALL DEPENDS ${outputs})
  set(${name}_OUTPUTS "${outputs}" PARENT_SCOPE)
endfunction()

# The package's own command, unless that is for another machine or the user names one.
function(_glsl_lower_find_command result)
  if(NOT GLSL_LOWER_EXECUTABLE AND NOT CMAKE_CROSSCOMPILING AND TARGET glsl-lower::command)
    set(${result} glsl-lower::command PARENT_SCOPE)
    return()
  endif()
  find_program(GLSL_LOWER_EXECUTABLE glsl-lower
               NO_CMAKE_PATH NO_CMAKE_ENVIRONMENT_PATH NO_CMAKE_FIND_ROOT_PATH)
  if(NOT GLSL_LOWER_EXECUTABLE)
    message(FATAL_ERROR "glsl_lower_shaders needs a glsl-lower command that runs on this machine: "
                        "put one on the PATH, or set GLSL_LOWER_EXECUTABLE")
  endif()
  set(${result} "${GLSL_LOWER_EXECUTABLE}" PARENT_SCOPE)
endfunction()
