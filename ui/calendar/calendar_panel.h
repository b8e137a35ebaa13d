#pragma once

#include "ui/theme/controls.h"
#include "ui/theme/empty_state.h"

#include <QStackedLayout>

namespace daybook {

class BatchTools;

/// The current model's calendar, with its legend, chart and details.
class CalendarPanel : public QWidget {
    Q_OBJECT
public:
    explicit CalendarPanel(BatchTools& tools, QWidget* parent = nullptr);

private:
    QWidget* makeCalendarPage();
    void refresh();
    void explainAbsence();
    void mirrorSelection();
    void takeList();
    void markList(const QString& problem);

    BatchTools& m_tools;
    QStackedLayout* m_pages;
    EmptyState* m_absence;
    QLabel* m_name;
    QLabel* m_grain;
    QLineEdit* m_list;
    bool m_typing = false;
};

} // namespace daybook
