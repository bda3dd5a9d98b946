# `cmake --install`, and the Debian package of `cpack`.
include(GNUInstallDirs)

# Debian 12's C++ runtime is older than this compiler's, so the compiler's goes with the binary.
# The built one has that path too: CMake would pad its path with colons, which name the current folder.
set_target_properties(ordex PROPERTIES INSTALL_RPATH $ORIGIN/../lib/ordex BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS ordex)
foreach(library libstdc++.so.6 libgcc_s.so.1)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${library} OUTPUT_VARIABLE path
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  file(REAL_PATH ${path} path)
  install(FILES ${path} DESTINATION lib/ordex RENAME ${library})
endforeach()

install(DIRECTORY ../docs TYPE DOC)
install(FILES ../README.md ../LICENSE TYPE DOC)
install(FILES copyright TYPE DOC)
install(FILES ../docs/ordex.toml ordex.rules.yml DESTINATION ${CMAKE_INSTALL_DATADIR}/ordex)

# systemd looks for a command without a path in /usr/local/bin and /usr/bin.
function(ordex_unit name command description)
  configure_file(ordex.service.in ${name}.service @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.service DESTINATION lib/systemd/system)
endfunction()
ordex_unit(ordex serve "ordex in one process")
ordex_unit(ordex-node node "ordex search node")
ordex_unit(ordex-proxy proxy "ordex proxy")

# Only the package has a config in /etc, where dpkg keeps the operator's changes.
install(FILES ../docs/ordex.toml DESTINATION /etc/ordex COMPONENT etc EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR DEB)
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} ordex ALL / ${PROJECT_BINARY_DIR} ordex etc /)
set(CPACK_PACKAGE_CONTACT "The ordex authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "order search for marketplaces")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Stores orders durably, keeps merchants apart, and answers their lists and
reports, through a REST API and the Elasticsearch protocol.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION database)
set(CPACK_DEBIAN_PACKAGE_DEPENDS tzdata)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ca-certificates)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "etcd-server, prometheus")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
foreach(file conffiles postinst prerm postrm)
  list(APPEND CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_SOURCE_DIR}/debian/${file})
endforeach()
include(CPack)
