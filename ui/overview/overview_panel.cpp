#include "ui/overview/overview_panel.h"

#include "ui/backfill/batch_tools.h"
#include "ui/calendar/batch_details.h"
#include "ui/calendar/count_status.h"
#include "ui/calendar/legend.h"
#include "ui/overview/overview_view.h"
#include "ui/theme/empty_state.h"
#include "ui/theme/segments.h"

#include <QHideEvent>

namespace daybook {

OverviewPanel::OverviewPanel(BatchTools& tools, QWidget* parent)
    : QWidget(parent), m_tools(tools), m_pages(new QStackedLayout(this)), m_absence(new EmptyState) {
    setRole(this, "surface");
    m_pages->addWidget(m_absence);
    m_pages->addWidget(makeOverviewPage());
    connect(&tools.calendars, &Calendars::changed, this, &OverviewPanel::refresh);
    connect(this, &OverviewPanel::shownChanged, &tools.actions, &BatchActions::setWholeProject);
    refresh();
}

QWidget* OverviewPanel::makeOverviewPage() {
    auto* page = new QWidget;
    auto* view = new OverviewView(m_tools);
    view->setParent(page); // first, so that it is first to take the focus
    setFocusProxy(view);
    auto* zoom = new Segments({tr("Week"), tr("Month"), tr("Year"), tr("All")});
    zoom->setCurrent(3);
    zoom->setToolTip(tr("Ctrl and the wheel zoom too, as do + and -"));
    connect(zoom, &Segments::chosen, view, [view](int index) {
        using std::chrono::days;
        view->showLast(std::array<std::optional<Duration>, 4>{days(7), days(31),
                                                              days(366)}[static_cast<std::size_t>(index)]);
    });
    QAction* fillAll = m_tools.actions.fillAll;
    QPushButton* fill = makeButton(tr("Fill all missing…"), "", "backfill");
    fill->setEnabled(fillAll->isEnabled());
    connect(fill, &QPushButton::clicked, fillAll, &QAction::trigger);
    connect(fillAll, &QAction::enabledChanged, fill, &QWidget::setEnabled);

    QVBoxLayout* column = flushColumn(page);
    QHBoxLayout* bar = addBar(column);
    bar->addWidget(new Legend(m_tools, true), 1);
    bar->addWidget(zoom);
    bar->addSpacing(4);
    bar->addWidget(fill);
    bar->addWidget(new CountAge(m_tools, true));
    column->addWidget(new CountBanner(m_tools, true));
    auto* row = new QHBoxLayout;
    row->addWidget(view, 1);
    row->addWidget(makeRule(Qt::Vertical));
    row->addWidget(new BatchDetails(m_tools, true));
    column->addLayout(row, 1);
    return page;
}

void OverviewPanel::refresh() {
    m_pages->setCurrentIndex(m_tools.calendars.all().empty() ? 0 : 1);
    if (!m_tools.calendars.all().empty())
        return;
    if (m_tools.calendars.loading())
        m_absence->present("overview", tr("Reading the calendars…"));
    else
        m_absence->present(
            "overview", tr("No model is built in batches"),
            tr("Give a model the microbatch strategy, or insert_overwrite with a time partition, and it appears here."));
}

void OverviewPanel::showEvent(QShowEvent*) {
    emit shownChanged(true);
}

void OverviewPanel::hideEvent(QHideEvent*) {
    emit shownChanged(false);
}

} // namespace daybook
