#pragma once

#include "ui/theme/controls.h"
#include "ui/theme/empty_state.h"

#include <QStackedLayout>

namespace daybook {

class BatchTools;

/// The overview, with its legend, zoom and details.
class OverviewPanel : public QWidget {
    Q_OBJECT
public:
    explicit OverviewPanel(BatchTools& tools, QWidget* parent = nullptr);

signals:
    void shownChanged(bool shown);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    QWidget* makeOverviewPage();
    void refresh();

    BatchTools& m_tools;
    QStackedLayout* m_pages;
    EmptyState* m_absence;
};

} // namespace daybook
