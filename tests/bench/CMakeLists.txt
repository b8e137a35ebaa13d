add_library(bench_harness STATIC)
daybook_sources(bench_harness FOLDERS harness PRECOMPILED test_pch)
target_include_directories(bench_harness PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(bench_harness PUBLIC project_support GTest::gmock PRIVATE CLI11::CLI11)

add_executable(daybook-bench)
daybook_sources(daybook-bench FOLDERS workloads PRECOMPILED test_pch)
target_link_libraries(daybook-bench PRIVATE bench_harness)
add_dependencies(daybook-bench daybook-cli)

# A program of its own, which daybook-bench starts, so that the other workloads need no widgets.
add_executable(daybook-bench-window)
daybook_sources(daybook-bench-window FOLDERS window PRECOMPILED test_pch)
target_link_libraries(daybook-bench-window PRIVATE bench_harness ui Qt6::Test)
