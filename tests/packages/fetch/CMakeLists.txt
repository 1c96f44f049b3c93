cmake_minimum_required(VERSION 3.24)
project(game C CXX)

set(SPELLVM_ARCHIVE spellvm-1.1.0.tar.xz CACHE STRING "The address or path of a release archive")
set(examples ../../../examples/c)

include(FetchContent)
FetchContent_Declare(spellvm URL ${SPELLVM_ARCHIVE})
FetchContent_MakeAvailable(spellvm)

add_executable(game_loop ${examples}/game_loop.c)
target_link_libraries(game_loop PRIVATE spellvm::spellvm)

add_executable(replay ../../platforms/replay.c)
target_link_libraries(replay PRIVATE spellvm::spellvm)

if(SPELLVM_COMPILER)
  add_executable(own_ops ${examples}/own_ops.c)
  target_link_libraries(own_ops PRIVATE spellvm::spellvm spellvm::compiler)
endif()
