#include "workspace/status.h"

#include "base/containers.h"
#include "base/parallel.h"
#include "compile/outline.h"
#include "history/history.h"
#include "planner/model_sql.h"
#include "workspace/status_calendar.h"
#include "workspace/status_sightings.h"

#include <algorithm>
#include <set>

namespace daybook {
namespace {

bool hasCalendar(const Node& node) {
    return node.kind == NodeKind::Model && node.config.batching;
}

/// The nearest batched models that the model reads by time, itself or through dated views and tables.
std::set<NodeIndex> batchedParents(const Manifest& manifest, NodeIndex model) {
    std::vector<NodeIndex> pending;
    for (const NodeInput& input : inputsOf(manifest, model))
        if (input.filtered || !manifest.node(model).isMicrobatch())
            pending.push_back(input.node);
    std::set<NodeIndex> seen;
    std::set<NodeIndex> found;
    while (!pending.empty()) {
        const NodeIndex index = pending.back();
        pending.pop_back();
        if (!seen.insert(index).second || index >= model)
            continue;
        if (hasCalendar(manifest.node(index)))
            found.insert(index);
        else if (!manifest.node(index).config.eventTime.empty())
            append(pending, manifest.parents[index]);
    }
    return found;
}

/// The dossiers of the models asked for and of the batched ones upstream.
class Inquiry {
public:
    Inquiry(const Workspace& workspace, const StatusRequest& request) : m_workspace(workspace) {
        const Manifest& manifest = *workspace.manifest;
        if (request.models)
            m_asked.insert(request.models->begin(), request.models->end());
        for (NodeIndex index = 0; index < manifest.nodes.size() && !request.models; ++index)
            m_asked.insert(index);
        std::erase_if(m_asked, [&](NodeIndex index) { return !hasCalendar(manifest.node(index)); });
        for (const NodeIndex index : m_asked)
            m_dossiers[index].model = index;
        // Parents come before their children, so going backwards reaches each that is added on the way.
        for (auto own = m_dossiers.end(); own != m_dossiers.begin();) {
            Dossier& dossier = (--own)->second;
            m_models.push_back(dossier.model);
            for (const NodeIndex parent : batchedParents(manifest, dossier.model)) {
                m_dossiers[parent].model = parent;
                dossier.parents.push_back(&m_dossiers[parent]);
            }
        }
        std::ranges::reverse(m_models);
        parallelFor(m_models.size(), [&](std::size_t i) {
            m_dossiers.at(m_models[i]).sqlDigest = sqlDigest(manifest, m_models[i]).value_or("");
        });
    }

    const std::vector<NodeIndex>& models() const { return m_models; }

    Result<> readHistory() {
        TRY_ASSIGN(const History history, History::open(m_workspace.historyPath()));
        for (auto& [index, dossier] : m_dossiers) {
            const Node& node = m_workspace.manifest->node(index);
            TRY_ASSIGN(dossier.records, history.batches(node.id, node.config.batching->timeline));
            TRY_ASSIGN(dossier.counts, history.counts(node.id));
            if (dossier.counts && dossier.counts->subject != countsSubject(m_workspace, index))
                dossier.counts.reset();
        }
        return {};
    }

    /// Counts that are less than whole leave the last whole ones in place, with their age.
    void takeIn(NodeIndex model, FreshCounts fresh) {
        Dossier& dossier = m_dossiers.at(model);
        const bool partial = fresh.error || fresh.counts.needsScan;
        m_shortfalls[model] = {fresh.counts.needsScan, fresh.error};
        if (!fresh.tableCounted || (partial && dossier.counts && dossier.counts->inputs))
            return;
        // Unsaved text is no table's baseline.
        const std::string digest = m_workspace.manifest->options.buffers.empty() ? dossier.sqlDigest : "";
        fresh.counts.sightings =
            renewSightings(fresh, dossier.counts ? &*dossier.counts : nullptr, dossier.records, digest);
        dossier.counts = std::move(fresh.counts);
        m_renewed.push_back(model);
    }

    Status conclude() {
        for (auto& [index, dossier] : m_dossiers) {
            dossier.calendar = makeCalendar(m_workspace, dossier);
            if (const auto shortfall = m_shortfalls.find(index); shortfall != m_shortfalls.end())
                std::tie(dossier.calendar.needsScan, dossier.calendar.error) = shortfall->second;
        }
        Status status;
        for (const NodeIndex index : m_asked)
            status.calendars.push_back(std::move(m_dossiers.at(index).calendar));
        return status;
    }

    /// Gives the counts away, so it comes last.
    Result<> remember() {
        std::map<std::string, StoredCounts> counts;
        for (const NodeIndex index : m_renewed)
            counts[m_workspace.manifest->node(index).id] = std::move(*m_dossiers.at(index).counts);
        if (counts.empty())
            return {};
        TRY_ASSIGN(History history, History::create(m_workspace.historyPath()));
        return history.storeCounts(counts);
    }

private:
    const Workspace& m_workspace;
    std::set<NodeIndex> m_asked;
    std::map<NodeIndex, Dossier> m_dossiers;
    std::vector<NodeIndex> m_models;
    std::vector<NodeIndex> m_renewed;
    std::map<NodeIndex, std::pair<bool, std::optional<Diagnostic>>> m_shortfalls;
};

void warnOfHistory(Status& status, const Result<>& result) {
    if (!result)
        status.warnings.emplace_back(result.error()).severity = Severity::Warning;
}

} // namespace

Status cachedStatus(const Workspace& workspace, const StatusRequest& request) {
    Inquiry inquiry(workspace, request);
    const Result<> read = inquiry.readHistory();
    Status status = inquiry.conclude();
    warnOfHistory(status, read);
    return status;
}

Result<Status> countStatus(const Workspace& workspace, const StatusRequest& request, std::stop_token stop) {
    Inquiry inquiry(workspace, request);
    if (inquiry.models().empty())
        return Status();
    TRY_ASSIGN(auto fresh, countModels(workspace, inquiry.models(), request.scan, std::move(stop)));
    // After counting, so that a batch that was built meanwhile is known to be newer than its count.
    Result<> history = inquiry.readHistory();
    for (std::size_t i = 0; i < fresh.size(); ++i)
        inquiry.takeIn(inquiry.models()[i], std::move(fresh[i]));
    Status status = inquiry.conclude();
    if (history && request.remember)
        history = inquiry.remember();
    warnOfHistory(status, history);
    return status;
}

} // namespace daybook
