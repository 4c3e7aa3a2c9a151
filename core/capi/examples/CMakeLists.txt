cmake_minimum_required(VERSION 3.20)
project(game_loop C CXX)

# Where the surefoot repository is.
set(SUREFOOT "${CMAKE_CURRENT_SOURCE_DIR}/../../..")

add_subdirectory("${SUREFOOT}/core/capi" surefoot)
add_executable(game_loop game_loop.c)
target_link_libraries(game_loop PRIVATE surefoot::surefoot)

add_executable(game_loop_cpp game_loop.cpp)
target_compile_features(game_loop_cpp PRIVATE cxx_std_11)
target_link_libraries(game_loop_cpp PRIVATE surefoot::surefoot)
