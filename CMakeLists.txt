cmake_minimum_required(VERSION 4.4)
project(ordex VERSION 0.1.0 LANGUAGES CXX)

option(ORDEX_TESTS "Build the tests and benchmarks" ON)
set(ORDEX_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

include(cmake/toolchain.cmake)
include(cmake/dependencies.cmake)
include(cmake/targets.cmake)
include(cmake/console.cmake)

# In the order of the layers: a folder includes only from those before it.
add_subdirectory(base)
add_subdirectory(index)
add_subdirectory(cluster)
add_subdirectory(node)
add_subdirectory(proxy)
add_subdirectory(migration)
add_subdirectory(cli)
add_subdirectory(packaging)

if(ORDEX_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
