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
    Legend(BatchTools& tools, bool wholeProject);

private:
    class Entry;

    void refresh();
    void resizeEvent(QResizeEvent* event) override;

    BatchTools& m_tools;
    bool m_wholeProject;
    std::vector<Entry*> m_entries;
};

} // namespace daybook
