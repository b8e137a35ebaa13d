#include "base/files.h"
#include "base/parallel.h"
#include "base/secrets.h"
#include "base/text.h"
#include "commands.h"
#include "compile/compiler.h"
#include "console.h"
#include "json.h"
#include "project.h"
#include "workspace/runs_batches.h"

#include <QUuid>
#include <fmt/format.h>

#include <fstream>
#include <mutex>
#include <ranges>
#include <set>

namespace daybook::cli {
namespace {

/// Read-only connections, opened when first needed. After one failure to connect, none is tried again.
class ReadConnections {
public:
    ReadConnections(const Workspace& workspace, std::stop_token stop)
        : m_workspace(workspace), m_stop(std::move(stop)) {}

    /// This thread's.
    Result<Connection*> get() {
        const std::lock_guard lock(m_mutex);
        std::unique_ptr<Connection>& connection = m_byThread[std::this_thread::get_id()];
        if (!connection && !m_failure) {
            auto opened = m_workspace.connect(Access::Read, m_stop);
            if (opened)
                connection = std::move(*opened);
            else
                m_failure = opened.error();
        }
        return connection ? Result<Connection*>(connection.get()) : fail(*m_failure);
    }

    const std::optional<Diagnostic>& failure() const { return m_failure; }

private:
    const Workspace& m_workspace;
    std::stop_token m_stop;
    std::mutex m_mutex;
    std::map<std::thread::id, std::unique_ptr<Connection>> m_byThread;
    std::optional<Diagnostic> m_failure;
};

/// One file to write.
struct CompiledFile {
    NodeIndex node = 0;
    std::optional<Batch> batch;
    bool firstOfNode = true;
    std::string batchId;
    std::filesystem::path path;
    bool ownsPath = true;
    std::optional<Diagnostic> problem;
    std::string sql; ///< Kept only where it is to be printed.

    bool failed() const { return problem && problem->severity == Severity::Error; }
};

Result<std::vector<CompiledFile>> filesToCompile(const Manifest& manifest, const Selected& selected,
                                                 const RunRequest& request) {
    std::vector<CompiledFile> files;
    for (const NodeIndex index : selected.nodes) {
        const Node& node = manifest.node(index);
        constexpr NodeKind kinds[] = {NodeKind::Model, NodeKind::Test, NodeKind::Analysis,
                                      NodeKind::Snapshot};
        if (std::ranges::count(kinds, node.kind) == 0 || node.isPython())
            continue;
        if (request.eventTimeStart.empty() || !node.isMicrobatch() || !node.config.batching) {
            files.push_back({.node = index});
            continue;
        }
        const Timeline& timeline = node.config.batching->timeline;
        TRY_ASSIGN(const Window window, rangeIn(request, timeline.zone));
        const BatchRange range = timeline.covering(window);
        if (range.size() > maxBatches)
            return fail(
                {.message = "the range is over the limit of " + counted(maxBatches, "batch", "batches"),
                 .file = node.file,
                 .hint = "Give a shorter one."});
        for (Batch batch = range.first; batch <= range.last; ++batch)
            files.push_back({index, batch, batch == range.first, timeline.id(batch)});
    }
    return files;
}

/// dbt's names for two tests may be the same. The last has the file, so that no two threads write one.
void assignPaths(const Manifest& manifest, std::vector<CompiledFile>& files) {
    std::set<std::string> taken;
    for (CompiledFile& file : files | std::views::reverse) {
        file.path = manifest.targetPath / compiledPath(manifest, file.node, file.batchId);
        file.ownsPath = taken.insert(file.path.string()).second;
    }
}

/// Plainly, since waiting for the disk on each of thousands of files would take longer than compiling them.
Result<> writeDerivedFile(const std::filesystem::path& path, const std::string& text) {
    if (readTextFile(path) == text)
        return {};
    std::ofstream stream(path, std::ios::binary);
    if (!stream) {
        std::error_code ignored;
        std::filesystem::create_directories(path.parent_path(), ignored);
        stream.open(path, std::ios::binary);
    }
    if (!(stream << text << std::flush))
        return fail({.message = "cannot be written",
                     .file = path.string(),
                     .hint = "Check the folder's permissions and free space, or give --target-path."});
    return {};
}

class FileCompiler {
public:
    FileCompiler(const Chosen& chosen, const Options& options, const std::stop_token& stop)
        : m_manifest(*chosen.workspace.manifest), m_connections(chosen.workspace, stop),
          m_request{.fullRefresh = options.load.fullRefresh,
                    .now = m_manifest.options.now,
                    .invocationId = QUuid::createUuid().toString(QUuid::WithoutBraces).toStdString(),
                    .selected = chosen.selected.nodes,
                    .catalog = chosen.workspace.catalog.get(),
                    .stop = stop} {
        if (!options.quiet)
            m_request.onLog = [](std::string_view message) { printError(std::string(message) + "\n"); };
    }

    Result<> write(CompiledFile& file, bool keepSql) {
        TRY_ASSIGN(Compiled compiled, compile(file));
        if (compiled.needsWrite)
            file.problem = Diagnostic{
                .message =
                    "its template writes to the warehouse, which compile does not, so the SQL may differ in a run",
                .file = m_manifest.node(file.node).file,
                .severity = Severity::Warning};
        if (file.ownsPath)
            TRY(writeDerivedFile(file.path, maskSecrets(compiled.sql)));
        if (keepSql)
            file.sql = std::move(compiled.sql);
        return {};
    }

    const std::optional<Diagnostic>& connectionFailure() const { return m_connections.failure(); }

private:
    Result<Compiled> compile(const CompiledFile& file) {
        const Node& node = m_manifest.node(file.node);
        CompileRequest request = m_request;
        if (file.batch)
            request.window = node.config.batching->timeline.window(*file.batch);
        if (node.config.materialized == "incremental" && !node.error) {
            request.connection = m_connections.get().value_or(nullptr);
            TRY_ASSIGN(request.incremental, isIncremental(node, request));
            request.incremental |= !file.firstOfNode;
        }
        Result<Compiled> compiled = compileNode(m_manifest, file.node, request);
        if (!compiled || !compiled->needsWarehouse)
            return compiled;
        request.connection = m_connections.get().value_or(nullptr);
        if (!request.connection)
            return fail({.message = "it queries the warehouse while it compiles, and there is no connection",
                         .file = node.file});
        return compileNode(m_manifest, file.node, request);
    }

    static Result<bool> isIncremental(const Node& node, const CompileRequest& request) {
        if (!request.connection || node.config.fullRefresh.value_or(request.fullRefresh))
            return false;
        TRY_ASSIGN(const auto kind, request.catalog->kind(*request.connection, node.relation, request.stop));
        return isTable(kind);
    }

    const Manifest& m_manifest;
    ReadConnections m_connections;
    CompileRequest m_request;
};

void printCompiledJson(const Manifest& manifest, const std::vector<CompiledFile>& files) {
    Json list = Json::array();
    for (const CompiledFile& file : files) {
        Json& entry = list.emplace_back(Json{{"node", manifest.node(file.node).id},
                                             {"batch", file.batch ? Json(file.batchId) : Json()},
                                             {"path", file.failed() ? Json() : Json(file.path.string())},
                                             {"problem", toJson(file.problem)}});
        if (!file.sql.empty())
            entry["sql"] = file.sql;
    }
    printJson({{"files", std::move(list)}});
}

} // namespace

Result<Exit> compileCommand(const Options& options, std::stop_token stop) {
    TRY(checkRange(options.request));
    TRY_ASSIGN(const Chosen chosen, openAndSelect(options));
    const Manifest& manifest = *chosen.workspace.manifest;
    TRY_ASSIGN(std::vector<CompiledFile> files, filesToCompile(manifest, chosen.selected, options.request));
    assignPaths(manifest, files);
    const std::vector<NodeIndex>& named = chosen.selected.named;
    const bool showsOne = !options.request.selection.select.empty() && named.size() == 1;

    FileCompiler compiler(chosen, options, stop);
    parallelFor(files.size(), [&](std::size_t i) {
        if (stop.stop_requested())
            return;
        if (const Result<> written = compiler.write(files[i], showsOne && files[i].node == named[0]);
            !written)
            files[i].problem = written.error();
    });
    if (stop.stop_requested())
        return fail("stopped");

    std::vector<Diagnostic> problems;
    if (const auto& failure = compiler.connectionFailure()) {
        problems.push_back(*failure);
        problems.back().severity = Severity::Warning;
        problems.back().trace.emplace_back("Incremental models were compiled as for their first build.");
    }
    for (const CompiledFile& file : files)
        if (file.problem && (problems.empty() || problems.back() != *file.problem))
            problems.push_back(*file.problem);
    reportWarnings(problems, options.quiet);

    const std::int64_t failures = std::ranges::count_if(files, &CompiledFile::failed);
    if (options.json()) {
        printCompiledJson(manifest, files);
    } else {
        for (const CompiledFile& file : files)
            if (!file.sql.empty())
                print(fmt::format("{}{}\n", file.batch ? fmt::format("-- {}\n", file.batchId) : "",
                                  trim(file.sql)));
        if (!options.quiet)
            printError(fmt::format("Wrote {} under {}{}.\n", counted(std::ssize(files) - failures, "file"),
                                   (manifest.targetPath / "compiled").string(),
                                   failures > 0 ? fmt::format("; {} failed", failures) : ""));
    }
    return failures > 0 ? Exit::Failure : Exit::Success;
}

} // namespace daybook::cli
