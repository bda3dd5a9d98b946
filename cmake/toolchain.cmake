if(ORDEX_SANITIZE AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  add_compile_options(-w) # For libFuzzer. The warnings that count are GCC's and clang-tidy's.
elseif(NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU" OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "ordex needs GCC 16 or later, and ${CMAKE_CXX_COMPILER} is "
                      "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}. Set CXX to it.")
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

# Designated initializers leave out the members that keep their defaults.
add_compile_options(-Wall -Wextra -Werror -Wno-missing-field-initializers)
# Debian's Abseil includes <ciso646>, which answers with a #warning.
add_compile_options(-Wno-cpp)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  # For the popcnt instruction. Wider vector instructions are chosen at run time.
  add_compile_options(-march=x86-64-v2)
endif()
if(ORDEX_SANITIZE)
  add_compile_options(-fsanitize=${ORDEX_SANITIZE} -fno-sanitize-recover=all -g1)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -DNDEBUG")
  add_link_options(-fsanitize=${ORDEX_SANITIZE})
endif()

find_program(MOLD mold)
if(MOLD)
  add_link_options(-fuse-ld=mold)
endif()
