# Each folder is one library, and includes only from those that it lists here.
# The engine may use QtCore and QtNetwork, never QtGui or QtWidgets.
daybook_precompiled(engine_pch)

function(engine_library name)
    cmake_parse_arguments(ARG "" "" "USES;PRIVATE" ${ARGN})
    add_library(${name} STATIC)
    daybook_sources(${name} FOLDERS ${name} PRECOMPILED engine_pch)
    target_include_directories(${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
    target_link_libraries(${name} PUBLIC ${ARG_USES} PRIVATE ${ARG_PRIVATE})
endfunction()

engine_library(base USES Qt6::Core fmt::fmt tl::expected Threads::Threads)

engine_library(batch USES base)

engine_library(jinja USES base PRIVATE nlohmann_json::nlohmann_json)

engine_library(sql USES batch PRIVATE PgQuery nlohmann_json::nlohmann_json)

engine_library(project USES jinja PRIVATE yaml-cpp Csv)

engine_library(connection USES base
               PRIVATE ODBC::ODBC SQLite::SQLite3 Qt6::Network OpenSSL::Crypto nlohmann_json::nlohmann_json)

engine_library(dialect USES batch connection sql)

engine_library(compile USES project dialect plan sql)
daybook_resources(compile macros)

engine_library(plan USES batch connection)

engine_library(coverage USES dialect plan)

engine_library(planner USES compile plan coverage sql)

engine_library(run USES plan connection)

engine_library(history USES plan PRIVATE SQLite::SQLite3)

engine_library(workspace USES planner run history coverage)
daybook_resources(workspace demo)

engine_library(design USES workspace PRIVATE Graphviz)
