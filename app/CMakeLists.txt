add_executable(daybook-cli)
daybook_sources(daybook-cli FOLDERS cli PRECOMPILED engine_pch)
target_compile_definitions(daybook-cli PRIVATE DAYBOOK_VERSION="${PROJECT_VERSION}")
target_link_libraries(daybook-cli PRIVATE workspace CLI11::CLI11 nlohmann_json::nlohmann_json)

add_executable(daybook)
daybook_sources(daybook FOLDERS window PRECOMPILED ui_pch)
target_compile_definitions(daybook PRIVATE DAYBOOK_VERSION="${PROJECT_VERSION}")
target_link_libraries(daybook PRIVATE ui)
