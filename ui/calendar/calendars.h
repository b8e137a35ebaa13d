#pragma once

#include "ui/bridge/bridge.h"
#include "ui/calendar/shown_calendar.h"
#include "workspace/status.h"

#include <QTimer>

#include <set>

namespace daybook {

/// The open project's calendars: from the cache at once, then counted in the background.
class Calendars : public QObject {
    Q_OBJECT
public:
    explicit Calendars(Bridge& bridge);

    /// In graph order. References and pointers hold until `changed`.
    const std::vector<ShownCalendar>& all() const { return m_all; }
    const ShownCalendar* find(std::string_view node) const;
    const ShownCalendar* current() const { return find(m_bridge.currentModel()); }

    bool loading() const { return m_cache.busy(); }
    bool counting() const { return m_counter.busy(); }
    /// Why the last count failed as a whole, or else what is wrong with history.
    const std::optional<Diagnostic>& problem() const { return m_countError ? m_countError : m_warning; }
    bool unreachable() const { return m_countError.has_value(); }
    /// Whether they are of this project and target.
    bool areOf(const Workspace& workspace) const { return workspace.historyPath() == m_history; }

    /// Counts every model again.
    void recount();
    /// Counts the nodes again, and all that is downstream of them.
    void recountFrom(const std::set<std::string>& nodes);
    /// With the consent to pay for scans, this once.
    void scan(const std::vector<std::string>& nodes);
    void cancel();
    /// Takes in what has been run since, without asking the warehouse.
    void reloadCache();

    /// Changes each calendar in place, as a run goes on.
    void update(const std::function<void(ShownCalendar&)>& change);
    /// Puts calendars that were made elsewhere in the place of all.
    void show(std::vector<Calendar> calendars);

signals:
    void changed();

private:
    void followProject();
    void followBuffers();
    void followClock();
    void count(bool scan);
    void replaceAll(std::vector<ShownCalendar> calendars);
    void takeCounted(std::vector<ShownCalendar> calendars);

    Bridge& m_bridge;
    std::vector<ShownCalendar> m_all;
    std::filesystem::path m_history;
    std::map<std::string, std::string, std::less<>> m_targetKeys;
    std::set<std::string> m_uncounted; ///< Asked for since the last count that came to its end.
    std::optional<Diagnostic> m_countError;
    std::optional<Diagnostic> m_warning;
    bool m_countAll = false; ///< Once the cache has been read.
    bool m_countNew = false;
    bool m_unsaved = false;
    QTimer m_clock;
    Worker m_cache;
    Worker m_counter;
};

} // namespace daybook
