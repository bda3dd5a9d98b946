# Bundles console/ into three files, which proxy/admin/console_routes.cpp embeds.
find_program(NODE node REQUIRED)
find_program(NPM npm REQUIRED)
execute_process(COMMAND ${NODE} -p process.versions.node OUTPUT_VARIABLE node_version
                OUTPUT_STRIP_TRAILING_WHITESPACE)
if(node_version VERSION_LESS 26)
  message(FATAL_ERROR "ordex needs Node.js 26 or later to build its console, and ${NODE} is ${node_version}.")
endif()

block()
  set(folder ${PROJECT_SOURCE_DIR}/console)
  set(installed ${folder}/node_modules/.package-lock.json)
  add_custom_command(
    OUTPUT ${installed}
    COMMAND ${NPM} ci --ignore-scripts --no-audit --no-fund --silent
    DEPENDS ${folder}/package-lock.json
    WORKING_DIRECTORY ${folder})

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/src/*)
  file(GLOB scripts CONFIGURE_DEPENDS ${folder}/*.js ${folder}/*.json)
  set(bundle index.html console.js console.css)
  list(TRANSFORM bundle PREPEND ${ORDEX_GENERATED}/console/)
  add_custom_command(
    OUTPUT ${bundle}
    COMMAND ${NPM} run --silent build -- ${ORDEX_GENERATED}/console
    DEPENDS ${installed} ${sources} ${scripts}
    WORKING_DIRECTORY ${folder})
  add_custom_target(ordex_console DEPENDS ${bundle})
endblock()
