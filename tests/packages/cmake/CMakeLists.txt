cmake_minimum_required(VERSION 3.15)
project(game C)

find_package(spellvm 1.0 REQUIRED)
add_executable(game_loop game_loop.c)
target_link_libraries(game_loop PRIVATE spellvm::spellvm)

add_executable(game_loop_static game_loop.c)
target_link_libraries(game_loop_static PRIVATE spellvm::spellvm-static)

if(TARGET spellvm::compiler)
  add_executable(own_ops own_ops.c)
  target_link_libraries(own_ops PRIVATE spellvm::spellvm spellvm::compiler)

  add_executable(own_ops_static own_ops.c)
  target_link_libraries(own_ops_static PRIVATE spellvm::spellvm-static spellvm::compiler-static)
endif()
