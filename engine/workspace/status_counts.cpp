#include "workspace/status_counts.h"

#include "base/parallel.h"
#include "base/text.h"
#include "coverage/superseded.h"
#include "planner/inputs.h"
#include "planner/key_rule.h"
#include "planner/model_sql.h"

#include <fmt/format.h>

namespace daybook {
namespace {

/// Read-only sessions, opened as they are needed.
class ReadPool {
public:
    ReadPool(const Connector& connect, std::stop_token stop) : m_connect(connect), m_stop(std::move(stop)) {}

    /// A session whose work failed may be broken, and is not used again.
    template <class Work>
    std::invoke_result_t<Work, Connection&> use(Work work) {
        TRY_ASSIGN(std::unique_ptr<Connection> connection, take());
        auto result = work(*connection);
        const std::lock_guard lock(m_mutex);
        if (result)
            m_idle.push_back(std::move(connection));
        return result;
    }

private:
    Result<std::unique_ptr<Connection>> take() {
        if (m_stop.stop_requested())
            return fail("counting was stopped");
        std::unique_lock lock(m_mutex);
        if (m_idle.empty()) {
            lock.unlock();
            return m_connect(Access::Read, m_stop);
        }
        auto connection = std::move(m_idle.back());
        m_idle.pop_back();
        return connection;
    }

    const Connector& m_connect;
    std::stop_token m_stop;
    std::mutex m_mutex;
    std::vector<std::unique_ptr<Connection>> m_idle;
};

/// A relation that a model needs counted. With neither counts nor an error, it waits for a query.
struct Need {
    NodeIndex node = 0;
    CountRequest request;
    std::optional<Counts> counts;
    std::optional<Diagnostic> error;
};

struct Survey {
    Need table;
    std::vector<Need> inputs;
    KeyRule keys = KeyRule::None;
    FreshCounts fresh;
};

struct Metadata {
    std::once_flag asked;
    Result<std::optional<Counts>> counts;
};

class Census {
public:
    Census(const Workspace& workspace, bool scan, const std::stop_token& stop)
        : m_manifest(*workspace.manifest), m_dialect(workspace.dialect()), m_catalog(m_manifest.dialect),
          m_pool(workspace.connect, stop), m_now(workspace.now()), m_stop(stop),
          m_paid(m_dialect.capabilities().scansCostMoney), m_mayScan(scan || !m_paid) {}

    Result<std::vector<FreshCounts>> take(const std::vector<NodeIndex>& models) {
        TRY(m_pool.use([](Connection&) { return Result<>(); }));
        std::vector<Survey> surveys(models.size());
        inParallel(models.size(), [&](std::size_t i) {
            Survey& survey = surveys[i];
            const auto found =
                m_pool.use([&](Connection& connection) { return describe(connection, models[i], survey); });
            if (!found)
                survey.table = {.node = models[i], .error = found.error()};
        });
        if (m_mayScan)
            runQueries(surveys);
        std::vector<FreshCounts> all(models.size());
        inParallel(models.size(), [&](std::size_t i) { all[i] = conclude(surveys[i]); });
        if (m_stop.stop_requested())
            return fail("counting was stopped");
        return all;
    }

private:
    template <class Work>
    void inParallel(std::size_t count, Work work) const {
        parallelFor(count, work, static_cast<std::size_t>(std::max(m_manifest.threads, 1)));
    }

    /// Metadata is billed too, so models that read one relation alike share the answer.
    Result<std::optional<Counts>> fromMetadata(Connection& connection, const Relation& relation,
                                               const std::string& column, const Timeline& timeline) {
        std::unique_lock lock(m_metadataMutex);
        Metadata& entry = m_metadata[{relation, column, timeline.grain, timeline.zone.name()}];
        lock.unlock();
        std::call_once(entry.asked, [&] {
            entry.counts =
                m_dialect.partitionRows(connection, relation, column, timeline, m_stop)
                    .map([](const auto& partitions) {
                        return partitions ? std::optional(countsOfPartitions(*partitions)) : std::nullopt;
                    });
        });
        return entry.counts;
    }

    /// Settles the need at once where the relation is absent, or where metadata saves a paid scan.
    Result<Need> needOf(Connection& connection, const CountedInput& relation, const Batching& batching) {
        Need need{relation.node, {relation.counted, batching.timeline}};
        const Node& node = m_manifest.node(relation.node);
        if (!relation.exists)
            need.counts = Counts();
        if (!relation.exists || !m_paid || node.isEphemeral())
            return need;
        TRY_ASSIGN(need.counts,
                   fromMetadata(connection, node.relation, relation.counted.time.sql, batching.timeline));
        if (!need.counts && batching.begin)
            need.request.range = {batching.timeline.batchAt(*batching.begin),
                                  batching.timeline.batchAt(m_now)};
        return need;
    }

    Result<> describe(Connection& connection, NodeIndex model, Survey& survey) {
        const Node& node = m_manifest.node(model);
        const Batching& batching = *node.config.batching;
        const Session session{.connection = m_mayScan ? &connection : nullptr, .stop = m_stop};
        TRY_ASSIGN(const auto inputs, countedInputs(m_manifest, model, m_catalog, connection, m_now, m_stop));
        TRY_ASSIGN(const auto columns, m_catalog.columns(connection, node.relation, m_stop));
        const ModelSql sql = analyseModel(m_manifest, model, m_catalog, session).value_or(ModelSql());

        // Another tool may rebuild an aggregate without changing its number of rows.
        const bool hashed = !m_paid && (batching.checksum || sql.proof.aggregates);
        const Counted table{.from = m_dialect.render(node.relation),
                            .time = findTime(columns, batching.eventTime),
                            .checksum = hashed ? columns : std::vector<Column>()};
        TRY_ASSIGN(survey.table, needOf(connection, {model, table, !columns.empty()}, batching));
        for (const CountedInput& input : inputs) {
            TRY_ASSIGN(survey.inputs.emplace_back(), needOf(connection, input, batching));
        }

        survey.keys = keyRuleOf(m_dialect, node, sql.readsThis);
        survey.fresh = {
            .counts = {.tableExists = !columns.empty(),
                       .rowForRow = sql.proof.rowForRow && sql.proof.timeTraced && inputs.size() == 1,
                       .hasDatedInputs = !inputs.empty()},
            .replacesWindows = survey.keys != KeyRule::Merge,
            .timeTraced = sql.proof.timeTraced};
        // An absent parent that has batches shows its own gaps. Of any other input, nothing can be told.
        for (const CountedInput& input : inputs)
            if (!input.exists && !m_manifest.node(input.node).config.batching)
                survey.fresh.counts.absentInput = m_manifest.node(input.node).name;
        return {};
    }

    void runQueries(std::vector<Survey>& surveys) {
        std::vector<Need*> waiting;
        std::vector<CountRequest> requests;
        const auto note = [&](Need& need) {
            if (need.counts || need.error)
                return;
            waiting.push_back(&need);
            requests.push_back(need.request);
        };
        for (Survey& survey : surveys) {
            note(survey.table);
            if (!survey.table.error)
                std::ranges::for_each(survey.inputs, note);
        }
        const auto groups = shareQueries(requests);
        inParallel(groups.size(), [&](std::size_t g) {
            std::vector<CountRequest> group;
            for (const std::size_t i : groups[g])
                group.push_back(requests[i]);
            auto answers = m_pool.use(
                [&](Connection& connection) { return countTogether(m_dialect, connection, group, m_stop); });
            for (std::size_t i = 0; i < group.size(); ++i) {
                Need& need = *waiting[groups[g][i]];
                if (answers)
                    need.counts = std::move((*answers)[i]);
                else
                    need.error = answers.error();
            }
        });
    }

    /// Only a keyed model with a seeming gap costs this query. If it fails, the gap stands.
    std::map<Batch, std::int64_t> findSuperseded(const Survey& survey) {
        const Node& node = m_manifest.node(survey.table.node);
        const StoredCounts& counts = survey.fresh.counts;
        if (survey.keys == KeyRule::None || survey.inputs.size() != 1 || counts.table.empty())
            return {};
        const auto inputColumns =
            m_catalog.knownColumns(m_manifest.node(survey.inputs.front().node).relation);
        if (!std::ranges::all_of(node.config.uniqueKey, [&](const std::string& key) {
                return findColumn(inputColumns, key) != nullptr;
            }))
            return {};
        const Batch last = counts.table.rbegin()->first;
        BatchSet suspects;
        for (const auto& [batch, inputs] : *counts.inputs) {
            const auto own = counts.table.find(batch);
            if (batch < last &&
                (own == counts.table.end() || (counts.rowForRow && own->second.rows < inputs.rows)))
                suspects.add(batch);
        }
        if (const auto& begin = node.config.batching->begin)
            suspects = suspects.within({node.config.batching->timeline.batchAt(*begin), last});
        if (suspects.empty())
            return {};
        const KeyedCopy copy{survey.inputs.front().request.relation, survey.table.request.relation,
                             node.config.uniqueKey, node.config.batching->timeline};
        return m_pool
            .use([&](Connection& connection) {
                return countSuperseded(m_dialect, connection, copy, suspects.span(), last, m_stop);
            })
            .value_or(std::map<Batch, std::int64_t>());
    }

    /// Whether the need was met; if not, the model's counts say why.
    bool isMet(const Need& need, FreshCounts& fresh) const {
        if (need.error && !fresh.error) {
            fresh.error = need.error;
            fresh.error->message =
                fmt::format("counting {} failed: {}", m_manifest.node(need.node).name, need.error->message);
        }
        fresh.counts.needsScan |= !need.counts && !need.error;
        return need.counts.has_value();
    }

    FreshCounts conclude(Survey& survey) {
        FreshCounts& fresh = survey.fresh;
        fresh.tableCounted = isMet(survey.table, fresh);
        if (!fresh.tableCounted)
            return std::move(fresh);
        fresh.counts.table = std::move(survey.table.counts->batches);
        fresh.counts.undated = survey.table.counts->undated;
        std::vector<Counts> inputs;
        for (Need& input : survey.inputs) {
            if (!isMet(input, fresh))
                continue;
            auto& kept = fresh.counts.eachInput.emplace_back(StoredCounts::Input{
                .name = m_manifest.node(input.node).name, .undated = input.counts->undated});
            for (const auto& [batch, tally] : input.counts->batches)
                kept.rows.emplace_hint(kept.rows.end(), batch, tally.rows);
            inputs.push_back(std::move(*input.counts));
        }
        if (!inputs.empty() && inputs.size() == survey.inputs.size() && fresh.counts.absentInput.empty()) {
            fresh.counts.inputs = combine(inputs);
            fresh.counts.superseded = findSuperseded(survey);
        }
        return std::move(fresh);
    }

    const Manifest& m_manifest;
    const Dialect& m_dialect;
    Catalog m_catalog;
    ReadPool m_pool;
    Instant m_now;
    std::stop_token m_stop;
    bool m_paid;
    bool m_mayScan;
    std::mutex m_metadataMutex;
    std::map<std::tuple<Relation, std::string, Grain, std::string>, Metadata> m_metadata;
};

} // namespace

std::string countsSubject(const Workspace& workspace, NodeIndex model) {
    const Node& node = workspace.manifest->node(model);
    const Batching& batching = *node.config.batching;
    return fmt::format("{} by {}, {} {}", workspace.dialect().render(node.relation), batching.eventTime,
                       grainName(batching.timeline.grain), batching.timeline.zone.name());
}

Result<std::vector<FreshCounts>> countModels(const Workspace& workspace, const std::vector<NodeIndex>& models,
                                             bool scan, std::stop_token stop) {
    const Instant started = systemNow();
    TRY_ASSIGN(auto all, Census(workspace, scan, stop).take(models));
    for (std::size_t i = 0; i < models.size(); ++i) {
        all[i].counts.subject = countsSubject(workspace, models[i]);
        all[i].counts.at = started;
        all[i].counts.through =
            workspace.manifest->node(models[i]).config.batching->timeline.batchAt(workspace.now());
    }
    return all;
}

} // namespace daybook
