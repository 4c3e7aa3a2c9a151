cmake_minimum_required(VERSION 3.20)
project(level C)

find_package(surefoot 0.1 REQUIRED)
add_executable(level level.c)
target_link_libraries(level PRIVATE surefoot::surefoot)

if(TARGET surefoot::shared)
    add_executable(level_shared level.c)
    target_link_libraries(level_shared PRIVATE surefoot::shared)
endif()
