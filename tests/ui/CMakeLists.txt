daybook_precompiled(ui_test_pch HEADERS <QtWidgets> <QTest> USES Qt6::Widgets Qt6::Network Qt6::Test)

add_library(ui_support STATIC)
daybook_sources(ui_support FOLDERS support PRECOMPILED ui_test_pch)
target_link_libraries(ui_support PUBLIC ui project_support Qt6::Test)

# One Qt Test program a file: editor_test.cpp becomes ui_editor_test.
file(GLOB programs CONFIGURE_DEPENDS *_test.cpp)
foreach(program IN LISTS programs)
    cmake_path(GET program STEM name)
    add_executable(ui_${name} ${program})
    set_target_properties(ui_${name} PROPERTIES AUTOMOC ON UNITY_BUILD OFF)
    target_link_libraries(ui_${name} PRIVATE ui_support)
    add_dependencies(ui_${name} daybook-cli)
    target_precompile_headers(ui_${name} REUSE_FROM ui_test_pch)
    string(REGEX REPLACE "_test$" "" suite ui_${name})
    add_test(NAME ${suite} COMMAND ui_${name})
    set_tests_properties(${suite} PROPERTIES LABELS ui)
endforeach()

# `cmake --build build/release --target screenshots` draws docs/images again.
add_executable(ui_screenshots EXCLUDE_FROM_ALL screenshots.cpp)
set_target_properties(ui_screenshots PROPERTIES AUTOMOC ON UNITY_BUILD OFF)
target_link_libraries(ui_screenshots PRIVATE ui_support)
target_precompile_headers(ui_screenshots REUSE_FROM ui_test_pch)
add_custom_target(screenshots COMMAND ${CMAKE_COMMAND} -E env QT_SCALE_FACTOR=2 $<TARGET_FILE:ui_screenshots>)
