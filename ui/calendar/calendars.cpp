#include "ui/calendar/calendars.h"

namespace daybook {
namespace {

struct ShownStatus {
    std::vector<ShownCalendar> calendars;
    std::optional<Diagnostic> warning;
};

ShownStatus readyToShow(Status status) {
    ShownStatus shown;
    shown.calendars.reserve(status.calendars.size());
    for (Calendar& calendar : status.calendars)
        shown.calendars.emplace_back(std::move(calendar));
    if (!status.warnings.empty())
        shown.warning = status.warnings.front();
    return shown;
}

void keepActivity(ShownCalendar& next, const ShownCalendar& before) {
    if (next.timeline == before.timeline) {
        next.queued = before.queued;
        next.running = before.running;
    }
}

} // namespace

Calendars::Calendars(Bridge& bridge) : m_bridge(bridge) {
    connect(&bridge, &Bridge::projectChanged, this, &Calendars::followProject);
    connect(&bridge, &Bridge::workspaceChanged, this, &Calendars::followBuffers);
    connect(&m_clock, &QTimer::timeout, this, &Calendars::followClock);
    m_clock.start(std::chrono::seconds(30));
    followProject();
}

const ShownCalendar* Calendars::find(std::string_view node) const {
    const auto found = std::ranges::find(m_all, node, &Calendar::node);
    return found == m_all.end() ? nullptr : &*found;
}

void Calendars::followProject() {
    const Workspace* workspace = m_bridge.workspace();
    if (!workspace || !areOf(*workspace) || workspace->dialect().target().keys != m_targetKeys) {
        m_cache.cancel();
        m_counter.cancel();
        m_all.clear();
        m_uncounted.clear();
        m_countError = m_warning = std::nullopt;
        m_history = workspace ? workspace->historyPath() : std::filesystem::path();
        m_targetKeys = workspace ? workspace->dialect().target().keys : decltype(m_targetKeys)();
        m_countAll = true;
    }
    m_countNew = true;
    reloadCache();
    emit changed();
}

void Calendars::followBuffers() {
    const Workspace* workspace = m_bridge.workspace();
    const bool unsaved = workspace && !workspace->manifest->options.buffers.empty();
    if (std::exchange(m_unsaved, unsaved) && !unsaved)
        reloadCache();
}

void Calendars::followClock() {
    const Workspace* workspace = m_bridge.workspace();
    const auto hasEnded = [&](const ShownCalendar& calendar) {
        return calendar.timeline.recent(workspace->now(), 0).last > calendar.range.last;
    };
    if (workspace && std::ranges::any_of(m_all, hasEnded))
        reloadCache();
    emit changed(); // the ages of counts
}

void Calendars::reloadCache() {
    if (!m_bridge.workspace())
        return;
    m_cache.start(
        [workspace = *m_bridge.workspace()](std::stop_token) { return readyToShow(cachedStatus(workspace)); },
        [this](ShownStatus status) {
            m_warning = std::move(status.warning);
            replaceAll(std::move(status.calendars));
            const std::size_t asked = m_uncounted.size();
            for (const ShownCalendar& calendar : m_all)
                if (m_countAll || (m_countNew && !calendar.countedAt))
                    m_uncounted.insert(calendar.node);
            m_countAll = m_countNew = false;
            if (m_uncounted.size() > asked)
                count(false);
            emit changed();
        });
}

void Calendars::replaceAll(std::vector<ShownCalendar> calendars) {
    for (ShownCalendar& next : calendars) {
        const ShownCalendar* before = find(next.node);
        if (!before || before->timeline != next.timeline)
            continue;
        if (m_warning && before->countedAt > next.countedAt) // history could not keep them
            next = *before;
        keepActivity(next, *before);
        next.error = before->error;
        next.needsScan |= before->needsScan;
    }
    m_all = std::move(calendars);
}

void Calendars::recount() {
    for (const ShownCalendar& calendar : m_all)
        m_uncounted.insert(calendar.node);
    count(false);
}

void Calendars::recountFrom(const std::set<std::string>& nodes) {
    if (!m_bridge.workspace())
        return;
    const Manifest& manifest = *m_bridge.workspace()->manifest;
    std::vector<bool> reached(manifest.nodes.size());
    for (NodeIndex index = 0; index < reached.size(); ++index) {
        reached[index] =
            nodes.contains(manifest.node(index).id) ||
            std::ranges::any_of(manifest.parents[index], [&](NodeIndex parent) { return reached[parent]; });
        if (reached[index] && manifest.node(index).config.batching)
            m_uncounted.insert(manifest.node(index).id);
    }
    count(false);
}

void Calendars::scan(const std::vector<std::string>& nodes) {
    m_uncounted = {nodes.begin(), nodes.end()};
    count(true);
}

void Calendars::cancel() {
    m_counter.cancel();
    m_uncounted.clear();
    emit changed();
}

void Calendars::count(bool scan) {
    const Workspace* workspace = m_bridge.workspace();
    if (!workspace || m_uncounted.empty())
        return;
    StatusRequest request{.models = std::vector<NodeIndex>(), .scan = scan};
    for (const std::string& node : m_uncounted)
        if (const auto index = workspace->manifest->find(node))
            request.models->push_back(*index);
    m_counter.start(
        [workspace = *workspace, request](std::stop_token stop) {
            return countStatus(workspace, request, std::move(stop)).map(readyToShow);
        },
        [this, manifest = workspace->manifest](Result<ShownStatus> status) {
            m_uncounted.clear();
            m_countError = status ? std::nullopt : std::optional(status.error());
            if (status) {
                m_warning = std::move(status->warning);
                takeCounted(std::move(status->calendars));
            }
            // A reading of the cache that is under way is older, and the SQL may have changed meanwhile.
            if (m_cache.busy() || manifest != m_bridge.workspace()->manifest)
                reloadCache();
            emit changed();
        });
    emit changed();
}

void Calendars::takeCounted(std::vector<ShownCalendar> calendars) {
    for (ShownCalendar& counted : calendars)
        if (const auto before = std::ranges::find(m_all, counted.node, &Calendar::node);
            before != m_all.end()) {
            keepActivity(counted, *before);
            *before = std::move(counted);
        }
}

void Calendars::update(const std::function<void(ShownCalendar&)>& change) {
    std::ranges::for_each(m_all, change);
    emit changed();
}

void Calendars::show(std::vector<Calendar> calendars) {
    m_all = readyToShow({std::move(calendars)}).calendars;
    emit changed();
}

} // namespace daybook
