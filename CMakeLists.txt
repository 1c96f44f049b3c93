# For a game that builds spellvm by FetchContent or add_subdirectory. It gives spellvm::spellvm and, if asked,
# spellvm::compiler. The lists of sources and of flags are read from the Meson files, so each is written once. Meson
# builds the program and the tests, and installs.
cmake_minimum_required(VERSION 3.19)

file(STRINGS meson.build version REGEX "^  version: ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(spellvm VERSION ${version} LANGUAGES CXX)

option(SPELLVM_COMPILER "Build spellvm::compiler too, which needs simdjson and Abseil" OFF)
option(SPELLVM_SSE4 "On x86-64, use SSE4.1; the results are the same without it" ON)

include(packaging/meson_lists.cmake)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_UNITY_BUILD ON) # So that the short calls between files are inlined.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
include_directories(. vm/include)
if(WIN32)
  add_compile_definitions(NOMINMAX=1 WIN32_LEAN_AND_MEAN _CRT_SECURE_NO_WARNINGS)
endif()
if(BUILD_SHARED_LIBS)
  add_compile_definitions(SPELL_BUILDING_SHARED)
endif()

# These come after the game's own flags, so its fast maths cannot change our results.
if(MSVC)
  add_compile_options(/fp:precise /utf-8 /bigobj $<$<CXX_COMPILER_ID:MSVC>:/Zc:preprocessor>)
else()
  add_compile_options(-fno-fast-math -ffp-contract=off -ffunction-sections -fdata-sections)
endif()

# Only this header is used, so the build machine's copy serves any target. It is copied because a cross compiler must not
# see the headers beside it.
find_file(SPELLVM_XXHASH_HEADER xxhash.h HINTS packaging PATHS /usr/include NO_CMAKE_FIND_ROOT_PATH)
if(NOT SPELLVM_XXHASH_HEADER)
  message(FATAL_ERROR "spellvm needs xxhash.h. Use a release archive, which has it, or install xxHash, "
    "or set SPELLVM_XXHASH_HEADER to its path.")
endif()
configure_file("${SPELLVM_XXHASH_HEADER}" xxhash/xxhash.h COPYONLY)

spellvm_supported_flags(vm_flags vm_flags)
if(SPELLVM_SSE4 AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  spellvm_supported_flags(sse4_flags sse4_flags)
endif()
spellvm_supported_flags(runtime_flags runtime_flags)
spellvm_supported_flags(dispatch_flags dispatch_flags aligned_jump_flags)

# The runtime and the compiler share this.
spellvm_listed_sources(format_sources vm/support vm/maths vm/format)
list(FILTER format_sources EXCLUDE REGEX "/disassembler\\.cpp$")
add_library(spellvm-format OBJECT ${format_sources})
target_include_directories(spellvm-format SYSTEM PRIVATE "${PROJECT_BINARY_DIR}/xxhash")
target_compile_options(spellvm-format PRIVATE ${vm_flags} ${sse4_flags})

function(spellvm_add_library name alias)
  add_library(${name} ${ARGN} $<TARGET_OBJECTS:spellvm-format>)
  add_library(spellvm::${alias} ALIAS ${name})
  target_include_directories(${name} SYSTEM INTERFACE vm/include)
  set_target_properties(${name} PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
endfunction()

spellvm_listed_sources(runtime_sources vm/interp vm/link vm/sim vm/state vm/api)
spellvm_add_library(spellvm spellvm ${runtime_sources})
target_compile_options(spellvm PRIVATE ${vm_flags} ${sse4_flags} ${runtime_flags})
set_source_files_properties(vm/interp/interpreter.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_OPTIONS "${dispatch_flags}")

if(SPELLVM_COMPILER)
  # A game that builds these two itself has their targets already.
  if(NOT TARGET simdjson::simdjson)
    find_package(simdjson REQUIRED)
  endif()
  if(NOT TARGET absl::strings)
    find_package(absl REQUIRED)
  endif()
  find_package(Threads REQUIRED)

  spellvm_read(TEXT stdlib/engine/standard.host.json)
  configure_file(compiler/workspace/standard_host.cpp.in standard_host.cpp @ONLY)
  file(GLOB compiler_folders RELATIVE "${PROJECT_SOURCE_DIR}" compiler/*/meson.build)
  list(TRANSFORM compiler_folders REPLACE "/meson\\.build$" "")
  spellvm_listed_sources(compiler_sources ${compiler_folders} compiler)
  spellvm_add_library(spellvm-compiler compiler ${compiler_sources} "${PROJECT_BINARY_DIR}/standard_host.cpp")
  set_target_properties(spellvm-compiler PROPERTIES UNITY_BUILD_BATCH_SIZE 13)
  target_include_directories(spellvm-compiler PUBLIC compiler/include)
  target_link_libraries(spellvm-compiler
    PRIVATE simdjson::simdjson absl::strings absl::str_format absl::flat_hash_map Threads::Threads)
endif()
