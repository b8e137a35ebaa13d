find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

# Test code gains nothing from the optimiser, and builds several times faster without it.
add_compile_options(-O0)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

daybook_precompiled(test_pch HEADERS <gmock/gmock.h> <nlohmann/json.hpp> USES GTest::gmock)

add_library(support STATIC)
daybook_sources(support FOLDERS support PRECOMPILED test_pch)
target_include_directories(support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(support PUBLIC DAYBOOK_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                          DAYBOOK_CLI="${PROJECT_BINARY_DIR}/daybook-cli")
target_link_libraries(support PUBLIC dialect Qt6::Network nlohmann_json::nlohmann_json PRIVATE GTest::gmock)

# Kept apart, so that the suite of a low folder does not link the whole engine.
get_target_property(support_sources support SOURCES)
list(FILTER support_sources EXCLUDE REGEX "support/project\\.")
set_target_properties(support PROPERTIES SOURCES "${support_sources}")
add_library(project_support STATIC support/project.cpp)
target_link_libraries(project_support PUBLIC support workspace PRIVATE GTest::gmock)
target_precompile_headers(project_support REUSE_FROM test_pch)

add_library(test_main OBJECT main.cpp)
target_link_libraries(test_main PUBLIC support GTest::gmock)
target_precompile_headers(test_main REUSE_FROM test_pch)

# One GoogleTest program a folder: engine/batch becomes batch_test.
function(add_suite folder)
    cmake_path(GET folder FILENAME name)
    add_executable(${name}_test)
    daybook_sources(${name}_test FOLDERS ${folder} PRECOMPILED test_pch)
    target_link_libraries(${name}_test PRIVATE test_main rapidcheck ${ARGN})
    add_test(NAME ${name} COMMAND ${name}_test --gtest_brief=1)
endfunction()

file(GLOB engine_suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} engine/*)
foreach(folder IN LISTS engine_suites)
    cmake_path(GET folder FILENAME library)
    add_suite(${folder} ${library})
    if(library MATCHES "^(workspace|design)$")
        target_link_libraries(${library}_test PRIVATE project_support)
    endif()
endforeach()

file(GLOB integration_suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} integration/*)
foreach(folder IN LISTS integration_suites)
    cmake_path(GET folder FILENAME name)
    add_suite(${folder} project_support)
    add_dependencies(${name}_test daybook-cli)
endforeach()

add_subdirectory(sanitizers)
add_subdirectory(ui)
add_subdirectory(bench)
