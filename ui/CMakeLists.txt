daybook_precompiled(ui_pch HEADERS <QtWidgets> USES Qt6::Widgets)

add_library(ui STATIC)
daybook_sources(ui FOLDERS . PRECOMPILED ui_pch)
set_target_properties(ui PROPERTIES AUTOMOC ON)
target_include_directories(ui PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(ui PUBLIC design Qt6::Widgets QScintilla PRIVATE Qt6::Svg Qt6Keychain::Qt6Keychain)
daybook_resources(ui icons)
daybook_resources(ui theme)
