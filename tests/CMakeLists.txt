find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(ordex_tests ${sources})
target_link_libraries(ordex_tests PRIVATE ordex_cli GTest::gmock_main PkgConfig::highway ZLIB::ZLIB)
# GoogleTest's macros compile in half the time this way.
target_compile_options(ordex_tests PRIVATE -O0)
file(GLOB model CONFIGURE_DEPENDS support/model*.cpp)
set_source_files_properties(${model} PROPERTIES COMPILE_OPTIONS -O1)
target_compile_definitions(ordex_tests PRIVATE ORDEX_BINARY="$<TARGET_FILE:ordex>")
add_dependencies(ordex_tests ordex)
gtest_discover_tests(ordex_tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 600)
