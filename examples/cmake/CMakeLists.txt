cmake_minimum_required(VERSION 3.25)
project(towel CXX)

if(PLEAT_URL) # Build Pleat with this project,
  include(FetchContent)
  FetchContent_Declare(pleat GIT_REPOSITORY ${PLEAT_URL} GIT_TAG ${PLEAT_TAG})
  FetchContent_MakeAvailable(pleat)
else() # or use one that is installed.
  find_package(pleat 0.1 REQUIRED)
endif()

add_executable(towel towel.cpp)
target_link_libraries(towel PRIVATE pleat::pleat)
add_executable(bauble bauble.cpp)
target_link_libraries(bauble PRIVATE pleat::pleat)
