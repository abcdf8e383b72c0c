# Builds the C sample against each target that find_package(kiln) gives.
cmake_minimum_required(VERSION 3.19)
project(hosts C)

foreach(unmet 99 0.0.1...<0.1)
  find_package(kiln ${unmet} QUIET)
  if(kiln_FOUND)
    message(FATAL_ERROR "kiln ${kiln_VERSION} was taken for ${unmet}")
  endif()
endforeach()

find_package(kiln 0.1 REQUIRED)
find_package(kiln REQUIRED) # as a second part of a host would

foreach(target kiln kiln-static runtime runtime-static)
  add_executable(with-${target} ../../../samples/embed.c)
  target_link_libraries(with-${target} PRIVATE kiln::${target})
endforeach()
