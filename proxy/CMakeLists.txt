ordex_library(proxy PUBLIC ordex_cluster PRIVATE ${LIBPG_QUERY} PkgConfig::re2)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS openapi.json)
file(READ openapi.json document)
file(CONFIGURE OUTPUT ${ORDEX_GENERATED}/proxy/openapi.inc CONTENT "R\"json(@document@)json\"" @ONLY)
