cmake_minimum_required(VERSION 3.16)
project(blur CXX)

find_package(kiln 0.1 REQUIRED)

add_executable(blur blur.cpp)
target_compile_features(blur PRIVATE cxx_std_20)
target_link_libraries(blur PRIVATE kiln::kiln)
