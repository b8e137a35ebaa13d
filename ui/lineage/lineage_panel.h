#pragma once

#include "ui/calendar/calendars.h"
#include "ui/lineage/lineage_view.h"
#include "ui/theme/controls.h"
#include "ui/theme/empty_state.h"
#include "ui/theme/segments.h"

#include <QTimer>

namespace daybook {

/// The graph around the current model.
class LineagePanel : public QWidget {
    Q_OBJECT
public:
    LineagePanel(Bridge& bridge, const Calendars& calendars);

    LineageView* view() const { return m_view; }

protected:
    void showEvent(QShowEvent* event) override;

private:
    void layOut();
    void showGaps();
    void showEmpty(const QString& title, const QString& body);

    Bridge& m_bridge;
    const Calendars& m_calendars;
    Segments* m_depth;
    LineageView* m_view;
    EmptyState* m_empty;
    QTimer m_afterTyping;
    Worker m_worker;
};

} // namespace daybook
