#pragma once

#include "ui/calendar/picks.h"

#include <QWidget>

namespace daybook {

class BatchTools;

/// The states' shapes, with the number of batches in each. A click selects those batches. Where it lacks
/// room, it drops the states that matter least.
class Legend : public QWidget {
    Q_OBJECT
public:
    enum class Scope { CurrentModel, Project };

    Legend(BatchTools& tools, Scope scope);

private:
    class Entry;

    std::vector<const ShownCalendar*> calendars() const;
    void refresh();
    void resizeEvent(QResizeEvent* event) override;

    BatchTools& m_tools;
    Scope m_scope;
    std::vector<Entry*> m_entries;
};

} // namespace daybook
