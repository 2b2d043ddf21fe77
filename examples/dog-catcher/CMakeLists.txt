cmake_minimum_required(VERSION 3.25)
project(DogCatcher LANGUAGES C CXX)

# An installed Borough, or one that is fetched and built along with the game.
set(BOROUGH_GIT_URL "" CACHE STRING "Fetch Borough from here, in place of finding an installed one")
set(BOROUGH_GIT_TAG main CACHE STRING "The tag or commit to fetch")
if(BOROUGH_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(Borough GIT_REPOSITORY ${BOROUGH_GIT_URL} GIT_TAG ${BOROUGH_GIT_TAG})
  FetchContent_MakeAvailable(Borough)
elseif(NOT TARGET Borough::game)
  find_package(Borough 0.2 REQUIRED)
endif()
find_package(SQLite3 REQUIRED)

add_library(catcher_rules STATIC cat.cpp catching.cpp rules.cpp wardens.cpp)
target_include_directories(catcher_rules PUBLIC .)
target_link_libraries(catcher_rules PUBLIC Borough::rules)

add_executable(dog-catcher main.cpp scores.cpp)
target_link_libraries(dog-catcher PRIVATE catcher_rules Borough::game SQLite::SQLite3)

add_executable(catcher-bot bot.cpp)
target_link_libraries(catcher-bot PRIVATE Borough::client)

enable_testing()
add_executable(catcher-test test.cpp)
target_link_libraries(catcher-test PRIVATE catcher_rules)
add_test(NAME dog_catcher COMMAND catcher-test)
