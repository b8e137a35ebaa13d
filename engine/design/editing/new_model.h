#pragma once

#include "design/editing/text_change.h"
#include "workspace/workspace.h"

namespace daybook::design {

/// Every table and view of the target's database, less those that the project builds.
Result<std::vector<Relation>> listTables(const Workspace& workspace, std::stop_token stop = {});

Result<std::vector<Column>> tableColumns(const Workspace& workspace, const Relation& table,
                                         std::stop_token stop = {});

/// The date of the table's earliest row. Nullopt if it has none, or if finding out would cost money.
Result<std::optional<std::string>> earliestDate(const Workspace& workspace, const Relation& table,
                                                const Column& time, std::stop_token stop = {});

/// Those that both Daybook and dbt have on this warehouse, and `table`.
std::vector<std::string> strategiesFor(const Dialect& dialect);

struct NewModel {
    std::string name;
    Relation table;
    std::vector<Column> columns;
    std::string timeColumn;
    std::string strategy = "microbatch";
    Grain grain = Grain::Day;
    std::string begin;
    std::string key; ///< A column, or empty.
    /// From `listTables`: a new model must not take the place of one.
    std::vector<Relation> otherTables;
};

/// The source, a staging view and the model, with their YAML. A source or staging view that the project has
/// already is used again. The model's own file comes last.
Result<std::vector<FileChange>> scaffoldModel(const Manifest& manifest, const NewModel& model);

/// In lower case, with `_` for what a model's name cannot hold.
std::string asName(const std::string& text);

} // namespace daybook::design
