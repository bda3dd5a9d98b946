set(ORDEX_GENERATED ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${ORDEX_GENERATED})

# Precompiled, which saves a third of the build.
set(ORDEX_COMMON_HEADERS
    <absl/container/flat_hash_map.h> <absl/status/statusor.h> <algorithm> <array> <atomic> <chrono>
    <condition_variable> <coroutine> <deque> <fmt/format.h> <functional> <map> <memory> <mutex>
    <optional> <ranges> <set> <span> <string> <thread> <variant> <vector>)

# Builds every .cpp and .proto file under the current folder as the library ordex_<name>.
# The other arguments are those of target_link_libraries.
function(ordex_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  file(GLOB protos CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} *.proto)
  foreach(proto ${protos})
    string(REPLACE ".proto" ".pb" stem ${proto})
    set(stem ${ORDEX_GENERATED}/${stem})
    add_custom_command(
      OUTPUT ${stem}.cc ${stem}.h
      COMMAND protobuf::protoc --cpp_out=${ORDEX_GENERATED} -I${PROJECT_SOURCE_DIR}
              ${PROJECT_SOURCE_DIR}/${proto}
      DEPENDS ${PROJECT_SOURCE_DIR}/${proto})
    list(APPEND sources ${stem}.cc)
  endforeach()
  add_library(ordex_${name} STATIC ${sources})
  target_include_directories(ordex_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_include_directories(ordex_${name} SYSTEM PUBLIC ${ORDEX_GENERATED})
  target_precompile_headers(ordex_${name} PRIVATE ${ORDEX_COMMON_HEADERS})
  target_link_libraries(ordex_${name} ${ARGN})
endfunction()
