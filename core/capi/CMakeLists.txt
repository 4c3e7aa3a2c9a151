# Builds the C library with cargo. As a project of its own it can be installed; through
# `add_subdirectory` it gives surefoot::surefoot, which is the header and the static library.
cmake_minimum_required(VERSION 3.20)

file(STRINGS "${CMAKE_CURRENT_SOURCE_DIR}/../../Cargo.toml" version REGEX "^version = ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(surefoot VERSION ${version} LANGUAGES C)

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" is_top_level)
option(SUREFOOT_INSTALL "Install the header, the libraries and the package files" ${is_top_level})
option(SUREFOOT_WITH_LEVELS "Read scenes, and levels from Tiled and LDtk" ON)
set(SUREFOOT_TARGET "" CACHE STRING "The Rust target; by default that of the toolchain")
set(SUREFOOT_RUSTFLAGS "$ENV{RUSTFLAGS}" CACHE STRING "For rustc, such as -C target-cpu=x86-64-v3")
set(SUREFOOT_PROFILE release CACHE STRING "The cargo profile")
set(SUREFOOT_CARGO_FLAGS "" CACHE STRING "A list of further flags for cargo, such as --offline")
set(SUREFOOT_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds surefoot")
find_program(SUREFOOT_CARGO cargo REQUIRED NO_CMAKE_FIND_ROOT_PATH)
find_package(Threads REQUIRED)

set(target "${SUREFOOT_TARGET}")
if(CMAKE_CROSSCOMPILING AND NOT target)
    string(REPLACE arm64 aarch64 processor "${CMAKE_SYSTEM_PROCESSOR}")
    if(NOT "${CMAKE_SYSTEM_NAME} ${processor}" MATCHES "^Linux (aarch64|x86_64)$")
        message(FATAL_ERROR "Set SUREFOOT_TARGET to the Rust target for ${CMAKE_SYSTEM_NAME} on "
            "'${CMAKE_SYSTEM_PROCESSOR}'; `rustc --print target-list` has them all.")
    endif()
    set(target "${processor}-unknown-linux-gnu")
endif()

set(cargo_flags --locked --profile "${SUREFOOT_PROFILE}" ${SUREFOOT_CARGO_FLAGS})
set(rustc_flags)
if(NOT SUREFOOT_WITH_LEVELS)
    list(APPEND cargo_flags --no-default-features)
endif()
if(target)
    list(APPEND cargo_flags --target "${target}")
endif()
if(CMAKE_CROSSCOMPILING AND NOT MSVC)
    list(APPEND rustc_flags "-Clinker=${CMAKE_C_COMPILER}")
    if(CMAKE_C_COMPILER_TARGET AND CMAKE_C_COMPILER_ID MATCHES Clang)
        list(APPEND rustc_flags "-Clink-arg=--target=${CMAKE_C_COMPILER_TARGET}")
    endif()
    if(CMAKE_SYSROOT)
        list(APPEND rustc_flags "-Clink-arg=--sysroot=${CMAKE_SYSROOT}")
    endif()
endif()

string(REGEX REPLACE "^dev$" debug folder "${SUREFOOT_PROFILE}")
cmake_path(APPEND SUREFOOT_TARGET_DIR ${target} "${folder}" OUTPUT_VARIABLE built)
set(static_library "${CMAKE_STATIC_LIBRARY_PREFIX}surefoot_capi${CMAKE_STATIC_LIBRARY_SUFFIX}")
if(SUREFOOT_INSTALL AND CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    # Structs carry their sizes, so a later release keeps this number unless it breaks the ABI.
    set(soname libsurefoot_capi.so.0)
    list(APPEND rustc_flags "-Clink-arg=-Wl,-soname,${soname}")
endif()

# Any RUSTFLAGS replaces the repository's own, which ask for AVX2. The space keeps an empty one set.
add_custom_target(surefoot_cargo ALL
    COMMAND "${CMAKE_COMMAND}" -E env "RUSTFLAGS=${SUREFOOT_RUSTFLAGS} " "${SUREFOOT_CARGO}" rustc
        --lib ${cargo_flags} --target-dir "${SUREFOOT_TARGET_DIR}" -- ${rustc_flags}
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    BYPRODUCTS "${built}/${static_library}"
    USES_TERMINAL VERBATIM)

# What Rust's standard library needs, beside threads.
if(WIN32)
    set(system_libraries ws2_32 userenv ntdll)
else()
    set(system_libraries m ${CMAKE_DL_LIBS})
endif()

add_library(surefoot::surefoot STATIC IMPORTED GLOBAL)
add_dependencies(surefoot::surefoot surefoot_cargo)
set_target_properties(surefoot::surefoot PROPERTIES IMPORTED_LOCATION "${built}/${static_library}")
target_include_directories(surefoot::surefoot INTERFACE "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(surefoot::surefoot INTERFACE Threads::Threads ${system_libraries})

if(SUREFOOT_INSTALL)
    include(cmake/install.cmake)
endif()
