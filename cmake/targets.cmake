add_compile_options(-Wall -Wextra -Wpedantic -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # GCC 12 reports the first two falsely inside std::string and std::optional once it inlines.
    add_compile_options(-Wno-restrict -Wno-maybe-uninitialized -fpch-preprocess)
endif()

# A precompiled header that other targets share: daybook_precompiled(NAME HEADERS ... USES ...)
function(daybook_precompiled name)
    cmake_parse_arguments(ARG "" "" "HEADERS;USES" ${ARGN})
    file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
    add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
    set_target_properties(${name} PROPERTIES UNITY_BUILD OFF)
    target_link_libraries(${name} PRIVATE Qt6::Core fmt::fmt tl::expected ${ARG_USES})
    target_precompile_headers(${name} PRIVATE ${PROJECT_SOURCE_DIR}/cmake/precompiled.h ${ARG_HEADERS})
endfunction()

# Gives a target every source under the folders. A unity build compiles each folder as one unit, so names
# that are private to a file must still be unique within its folder.
function(daybook_sources target)
    cmake_parse_arguments(ARG "" "PRECOMPILED" "FOLDERS" ${ARGN})
    foreach(folder IN LISTS ARG_FOLDERS)
        file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
             ${folder}/*.cpp ${folder}/*.h)
        target_sources(${target} PRIVATE ${sources})
        foreach(source IN LISTS sources)
            cmake_path(GET source PARENT_PATH parent)
            string(MAKE_C_IDENTIFIER "in_${parent}" group)
            set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
        endforeach()
    endforeach()
    set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
    target_precompile_headers(${target} REUSE_FROM ${ARG_PRECOMPILED})
endfunction()

# Compiles resources/FOLDER into the target, to be read as :/FOLDER/...
function(daybook_resources target folder)
    set(base ${PROJECT_SOURCE_DIR}/resources)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${base}/${folder}/*)
    qt_add_resources(${target} ${folder} PREFIX / BASE ${base} FILES ${files})
endfunction()
