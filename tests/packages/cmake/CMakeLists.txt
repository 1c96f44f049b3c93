cmake_minimum_required(VERSION 3.15)
project(game C)

find_package(spellvm 1.0 REQUIRED)
add_executable(game_loop game_loop.c)
target_link_libraries(game_loop PRIVATE spellvm::spellvm)

add_executable(game_loop_static game_loop.c)
target_link_libraries(game_loop_static PRIVATE spellvm::spellvm-static)

get_target_property(kind spellvm::spellvm TYPE)
if(NOT kind STREQUAL SHARED_LIBRARY)
  message(FATAL_ERROR "spellvm::spellvm is a ${kind}")
endif()

# .ci/checks/packages.sh sets these two to see the package refuse.
find_package(spellvm REQUIRED COMPONENTS spellvm-static ${COMPONENTS} OPTIONAL_COMPONENTS compiler-static)
if(SECOND_PREFIX)
  unset(spellvm_DIR CACHE)
  find_package(spellvm REQUIRED PATHS "${SECOND_PREFIX}" NO_DEFAULT_PATH)
endif()

if(spellvm_compiler-static_FOUND)
  add_executable(own_ops own_ops.c)
  target_link_libraries(own_ops PRIVATE spellvm::spellvm spellvm::compiler)

  add_executable(own_ops_static own_ops.c)
  target_link_libraries(own_ops_static PRIVATE spellvm::spellvm-static spellvm::compiler-static)
endif()
