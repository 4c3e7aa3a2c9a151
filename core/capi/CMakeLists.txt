# For `add_subdirectory`. Gives surefoot::surefoot: the header, and the static library, which cargo
# builds in release mode.
cmake_minimum_required(VERSION 3.20)

find_program(SUREFOOT_CARGO cargo REQUIRED)
find_package(Threads REQUIRED)
set(SUREFOOT_TARGET_DIR "${CMAKE_CURRENT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds surefoot")

set(library "${CMAKE_STATIC_LIBRARY_PREFIX}surefoot_capi${CMAKE_STATIC_LIBRARY_SUFFIX}")
set(library "${SUREFOOT_TARGET_DIR}/release/${library}")
add_custom_target(surefoot_cargo
    COMMAND "${SUREFOOT_CARGO}" build --release --locked --target-dir "${SUREFOOT_TARGET_DIR}"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    BYPRODUCTS "${library}"
    USES_TERMINAL VERBATIM)

add_library(surefoot::surefoot STATIC IMPORTED GLOBAL)
add_dependencies(surefoot::surefoot surefoot_cargo)
set_target_properties(surefoot::surefoot PROPERTIES IMPORTED_LOCATION "${library}")
target_include_directories(surefoot::surefoot INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}/include")
# What Rust's standard library needs.
target_link_libraries(surefoot::surefoot INTERFACE
    Threads::Threads ${CMAKE_DL_LIBS} "$<IF:$<PLATFORM_ID:Windows>,ws2_32;userenv;ntdll,m>")
