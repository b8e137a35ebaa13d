# libFuzzer programs for the parsers. README.md says how to build and run them.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_custom_target(fuzzers)

function(add_fuzzer name)
    add_executable(${name}_fuzzer ${name}.cpp entry.cpp)
    target_link_libraries(${name}_fuzzer PRIVATE ${ARGN})
    target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers ${name}_fuzzer)
endfunction()

add_fuzzer(jinja jinja)
add_fuzzer(selector compile)
target_compile_definitions(selector_fuzzer PRIVATE FUZZ_PROJECT="${PROJECT_SOURCE_DIR}/resources/demo/project")
add_fuzzer(batch_list batch)
add_fuzzer(sql sql)
