ordex_library(proxy PUBLIC ordex_cluster PRIVATE ${LIBPG_QUERY} PkgConfig::prometheus PkgConfig::re2)

add_dependencies(ordex_proxy ordex_console)
target_compile_options(ordex_proxy PRIVATE --embed-dir=${ORDEX_GENERATED})
