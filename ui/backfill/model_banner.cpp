#include "ui/backfill/model_banner.h"

#include "design/node_requests.h"
#include "history/history.h"
#include "ui/backfill/batch_tools.h"
#include "ui/calendar/wording.h"

namespace daybook {
namespace {

std::optional<Rebuild> stoppedRebuild(const std::filesystem::path& history, const std::string& node) {
    const auto rebuilds =
        History::open(history).and_then([&](const History& open) { return open.rebuilds(node); });
    if (!rebuilds || rebuilds->empty() || rebuilds->front().alive)
        return std::nullopt;
    return rebuilds->front();
}

} // namespace

ModelBanner::ModelBanner(BatchTools& tools) : m_tools(tools) {
    connect(&tools.history, &HistoryWatch::changed, this, &ModelBanner::look);
    connect(&tools.bridge, &Bridge::currentModelChanged, this, &ModelBanner::look);
    connect(&tools.bridge, &Bridge::projectChanged, this, &ModelBanner::look);
    connect(&tools.bridge, &Bridge::workspaceChanged, this, &ModelBanner::refresh);
    connect(&tools.runs, &RunQueue::changed, this, &ModelBanner::look);
}

void ModelBanner::look() {
    const Node* node = m_tools.bridge.currentNode();
    if (std::exchange(m_node, m_tools.bridge.currentModel()) != m_tools.bridge.currentModel() ||
        m_tools.runs.busy())
        m_rebuild.reset();
    refresh();
    if (!node || !node->isMicrobatch() || m_tools.runs.busy())
        return m_worker.cancel();
    m_worker.start([history = m_tools.bridge.workspace()->historyPath(),
                    id = m_node](std::stop_token) { return stoppedRebuild(history, id); },
                   [this](std::optional<Rebuild> found) {
                       m_rebuild = std::move(found);
                       refresh();
                   });
}

void ModelBanner::refresh() {
    const Node* node = m_tools.bridge.currentNode();
    if (!node || !node->config.batching)
        return hide();
    if (!node->isMicrobatch() && !node->config.batching->rangeVars)
        return present(theme::Tone::Accent,
                       tr("%1 does not say which vars take its range, so it cannot be backfilled yet.")
                           .arg(toQt(node->name)),
                       {{tr("Choose the vars…"),
                         [this] { m_tools.bridge.requestSetting(m_node, "meta.daybook_start_var"); }}});
    if (m_rebuild && !m_dismissed.contains(toQt(m_rebuild->table)))
        return offerToResume(*m_rebuild);
    hide();
}

void ModelBanner::offerToResume(const Rebuild& rebuild) {
    const auto dismiss = [this, table = toQt(rebuild.table)] {
        m_dismissed.insert(table);
        refresh();
    };
    present(theme::Tone::Warning,
            tr("A rebuild has %1 of %2 built aside, and was not swapped in. The table is as it was.")
                .arg(Wording::number(std::ssize(rebuild.done)),
                     Wording::batches(rebuild.batches.size(), rebuild.timeline.grain)),
            {{tr("Resume it"), [this] { resume(); }}, {tr("Not now"), dismiss}});
}

void ModelBanner::resume() {
    if (const auto index = m_tools.bridge.currentIndex())
        m_tools.runs.start(design::requestFor(*m_tools.bridge.workspace()->manifest, *index, Command::Retry));
}

} // namespace daybook
