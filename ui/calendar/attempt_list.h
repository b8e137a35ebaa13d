#pragma once

#include "history/records.h"
#include "ui/bridge/worker.h"
#include "ui/calendar/shown_calendar.h"

#include <QVBoxLayout>
#include <QWidget>

namespace daybook {

class BatchTools;

/// A batch's latest attempts, each a link to its log, and what the last one said.
class AttemptList : public QWidget {
    Q_OBJECT
public:
    explicit AttemptList(BatchTools& tools);

    /// Null for no batch.
    void showBatch(const ShownCalendar* calendar, Batch batch);

private:
    void load();
    void present(const std::vector<AttemptRecord>& attempts);
    void addMessage(const std::string& message);

    BatchTools& m_tools;
    std::string m_node;
    Batch m_batch = 0;
    QVBoxLayout* m_lines;
    Worker m_worker;
};

} // namespace daybook
