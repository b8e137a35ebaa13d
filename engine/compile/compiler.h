#pragma once

#include "compile/manifest.h"
#include "dialect/catalog.h"
#include "plan/outcome.h"
#include "plan/plan.h"

namespace daybook {

/// A node's result, for `results` in on-run-end.
struct NodeResult {
    NodeIndex node = 0;
    JobResult job;
};

struct CompileRequest {
    /// What a microbatch model's inputs are filtered to. It may cover several batches.
    std::optional<Window> window;
    bool incremental = false;
    bool fullRefresh = false;
    std::optional<Relation> self;            ///< Stands in for `this`.
    std::map<std::string, std::string> vars; ///< Beat those of the command line.
    Instant now;
    std::string invocationId;
    std::span<const NodeIndex> selected; ///< For selected_resources. The list must outlive the request.
    std::vector<NodeResult> results;

    /// Null where the warehouse must not be asked: a template that asks gives `needsWarehouse`.
    Connection* connection = nullptr;
    /// With Access::Read, a template's statements that write are not sent: it gives `needsWrite`.
    Access access = Access::Read;
    Catalog* catalog =
        nullptr; ///< Gives the types of the inputs' time columns, as far as it knows or can ask.
    std::stop_token stop;
    /// Told of each statement that a template sends.
    std::function<void(std::string_view sql, const SqlResult& result, Duration took)> onStatement;
    std::function<void(std::string_view message)> onLog;

    /// Stands in for an input's relation, by the text given: inside its filter if there is a window, and
    /// otherwise with no filter but with the alias that a filter would have had.
    std::map<NodeIndex, std::string> standIns;
};

/// Bytes of the compiled SQL.
struct TextRange {
    std::size_t offset = 0;
    std::size_t length = 0;
};

/// One place where the SQL reads an input.
struct InputUse {
    NodeIndex node = 0;
    /// For a microbatch model, even with no window: the input has an event_time and is not `.render()`ed.
    bool filtered = false;
    TextRange text;
    TextRange where; ///< The generated WHERE clause, if there is one.
};

struct Compiled {
    /// With ephemeral parents as CTEs. For a data test, the query for its failing rows.
    std::string sql;
    std::vector<InputUse> inputs;
    /// The line of the node's file that each line of the SQL came from, or 0.
    std::vector<int> sourceLines;
    std::vector<std::string> varsRead;
    bool readsThis = false;
    bool readsBatch = false;
    bool queried = false;
    bool needsWarehouse = false; ///< The template's queries were not sent.
    bool needsWrite = false;     ///< Its writes were not sent.

    bool isForecast() const { return needsWarehouse || needsWrite; }
};

Result<Compiled> compileNode(const Manifest& manifest, NodeIndex node, const CompileRequest& request);

/// Renders other text, such as a hook or an sql_header, in the node's context. Inputs are not filtered.
Result<Compiled> renderTemplate(const Manifest& manifest, NodeIndex node, std::string_view text,
                                const CompileRequest& request);

/// The node's config as it is under the request's vars and clock, from which `partitions` is often made.
Result<Config> configUnder(const Manifest& manifest, NodeIndex node, const CompileRequest& request);

/// Where `dbt compile` writes the node, relative to the target path; given a batch's id, that batch's file.
std::filesystem::path compiledPath(const Manifest& manifest, NodeIndex node, std::string_view batchId = {});

} // namespace daybook
