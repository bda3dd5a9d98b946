find_package(GTest REQUIRED)
find_package(PostgreSQL REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/(benchmarks/|faulty_disk/|libfuzzer)")
add_executable(ordex_tests ${sources})
target_link_libraries(ordex_tests PRIVATE ordex_cli GTest::gmock_main PkgConfig::highway
                      PkgConfig::kafka PostgreSQL::PostgreSQL ZLIB::ZLIB)
# GoogleTest's macros compile in half the time this way.
target_compile_options(ordex_tests PRIVATE -O0)
file(GLOB model CONFIGURE_DEPENDS support/model*.cpp)
set_source_files_properties(${model} PROPERTIES COMPILE_OPTIONS -O1 SKIP_PRECOMPILE_HEADERS ON)
target_precompile_headers(ordex_tests PRIVATE ${ORDEX_COMMON_HEADERS} <filesystem> <gmock/gmock.h>)
target_compile_definitions(ordex_tests PRIVATE ORDEX_BINARY="$<TARGET_FILE:ordex>"
                           ORDEX_PACKAGING="${PROJECT_SOURCE_DIR}/packaging"
                           ORDEX_TESTS="${CMAKE_CURRENT_SOURCE_DIR}"
                           ORDEX_DOCS="${PROJECT_SOURCE_DIR}/docs")
add_library(faulty_disk MODULE faulty_disk/preload.cpp)
target_compile_options(faulty_disk PRIVATE -O0 -fno-sanitize=all)
set_source_files_properties(support/faulty_disk.cpp PROPERTIES COMPILE_DEFINITIONS
                            ORDEX_FAULTY_DISK="$<TARGET_FILE:faulty_disk>")
add_dependencies(ordex_tests ordex faulty_disk)
# scripts/compare runs the tests that need OpenSearch.
gtest_discover_tests(ordex_tests DISCOVERY_MODE PRE_TEST TEST_FILTER -Peer* PROPERTIES TIMEOUT 600)

add_test(NAME Console COMMAND ${NPM} test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/console)
add_test(NAME Package COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/end_to_end/package_test.sh ${PROJECT_BINARY_DIR})
set_tests_properties(Console Package PROPERTIES ENVIRONMENT ORDEX_BINARY=$<TARGET_FILE:ordex> TIMEOUT 900)

add_executable(ordex_fuzz EXCLUDE_FROM_ALL fuzz/libfuzzer.cpp fuzz/targets.cpp support/api.cpp
                          support/process.cpp support/relay.cpp)
target_link_libraries(ordex_fuzz PRIVATE ordex_cli GTest::gmock -fsanitize=fuzzer)

file(GLOB benchmarks CONFIGURE_DEPENDS benchmarks/*.cpp)
add_executable(ordex_bench ${benchmarks} support/api.cpp support/process.cpp support/relay.cpp)
target_link_libraries(ordex_bench PRIVATE ordex_cli GTest::gmock)
target_precompile_headers(ordex_bench PRIVATE ${ORDEX_COMMON_HEADERS})
target_compile_definitions(ordex_bench PRIVATE ORDEX_BINARY="$<TARGET_FILE:ordex>")
add_dependencies(ordex_bench ordex)
