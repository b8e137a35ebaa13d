#pragma once

#include "compile/compiler.h"
#include "support/scratch.h"

#include <gmock/gmock.h>

namespace daybook::test {

/// A project named `shop` in a temporary folder. Its default target is a PostgreSQL that is never reached;
/// `lite`, `bq` and `snow` are the others.
class SampleProject : public testing::Test {
protected:
    SampleProject();

    void write(std::string_view path, std::string_view text);
    void model(std::string_view name, std::string_view sql);
    /// Adds to dbt_project.yml.
    void settings(std::string_view yaml);

    /// Loaded again after any write.
    const Manifest& manifest();
    NodeIndex indexOf(std::string_view name);
    const Node& node(std::string_view name) { return manifest().node(indexOf(name)); }
    Compiled compiled(std::string_view name) { return must(compileNode(manifest(), indexOf(name), request)); }
    /// With each run of white space as one space.
    std::string sql(std::string_view name);
    /// The SQL of a model with this text.
    std::string rendered(std::string_view text);
    std::string errorOf(std::string_view name);
    std::string problems();

    Scratch scratch;
    LoadOptions options;
    CompileRequest request;
    std::shared_ptr<const Manifest> loaded;
};

} // namespace daybook::test
