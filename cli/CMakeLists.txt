ordex_library(cli PUBLIC ordex_migration ordex_node ordex_proxy)

add_executable(ordex main.cpp)
target_link_libraries(ordex PRIVATE ordex_cli CLI11::CLI11)
target_compile_definitions(ordex PRIVATE ORDEX_VERSION="${PROJECT_VERSION}")
# Only flags are read here, and CLI11 takes three times as long to compile when optimised.
target_compile_options(ordex PRIVATE -O0)
set_target_properties(ordex PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
