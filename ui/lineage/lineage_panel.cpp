#include "ui/lineage/lineage_panel.h"

#include "ui/theme/empty_state.h"
#include "ui/theme/segments.h"

namespace daybook {

LineagePanel::LineagePanel(Bridge& bridge, const Calendars& calendars)
    : m_bridge(bridge), m_calendars(calendars),
      m_depth(new Segments({tr("1 step"), tr("2 steps"), tr("All")})), m_view(new LineageView),
      m_empty(new EmptyState) {
    m_depth->setCurrent(1);
    QVBoxLayout* column = flushColumn(this);
    QHBoxLayout* bar = addBar(column);
    bar->addWidget(m_depth);
    bar->addSpacing(theme::gap);
    QLabel* key = makeLabel(
        tr("A batch filters an input marked with a funnel, and reads a dashed one whole. Right-click a model to run it."),
        theme::Font::Caption);
    key->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    bar->addWidget(key, 1);
    const auto addTool = [&](const QString& icon, const QString& tip, auto act) {
        QToolButton* button = makeIconButton(icon, tip);
        bar->addWidget(button);
        connect(button, &QToolButton::clicked, this, act);
    };
    addTool("minus", tr("Zoom out"), [this] { m_view->zoomBy(0.8); });
    addTool("plus", tr("Zoom in"), [this] { m_view->zoomBy(1.25); });
    addTool("fit", tr("Fit the graph"), [this] { m_view->fit(); });
    column->addWidget(m_view, 1);
    column->addWidget(m_empty, 1);
    m_empty->hide();

    m_afterTyping.setSingleShot(true);
    m_afterTyping.setInterval(250);
    connect(&m_afterTyping, &QTimer::timeout, this, [this] {
        // Half-typed text hides the model's inputs, so the last graph stays.
        if (const Node* node = m_bridge.currentNode(); !node || node->configKnown || m_view->isHidden())
            layOut();
    });
    connect(&bridge, &Bridge::workspaceChanged, &m_afterTyping, qOverload<>(&QTimer::start));
    connect(&bridge, &Bridge::currentModelChanged, this, &LineagePanel::layOut);
    connect(m_depth, &Segments::chosen, this, &LineagePanel::layOut);
    connect(&calendars, &Calendars::changed, this, &LineagePanel::showGaps);
    connect(m_view, &LineageView::nodeClicked, &bridge, &Bridge::requestModel);
}

void LineagePanel::showEvent(QShowEvent*) {
    layOut();
}

void LineagePanel::layOut() {
    if (!isVisible())
        return;
    const auto centre = m_bridge.currentIndex();
    if (!centre) {
        m_worker.cancel();
        return showEmpty(tr("No model to trace"),
                         tr("Choose one in the list to see what it reads and what reads it."));
    }
    const int depth = m_depth->current() < 2 ? m_depth->current() + 1 : std::numeric_limits<int>::max();
    const auto manifest = m_bridge.workspace()->manifest;
    m_worker.start(
        [=](std::stop_token) {
            return design::layOutLineage(*manifest, *centre, depth, LineageCard::widthFor);
        },
        [this, manifest, centre](const Result<design::LineageGraph>& graph) {
            if (!graph)
                return showEmpty(tr("The graph cannot be drawn"), explain(graph.error()));
            m_empty->hide();
            m_view->show();
            m_view->present(*manifest, *graph, *centre);
            showGaps();
        });
}

void LineagePanel::showGaps() {
    for (LineageCard* card : m_view->cards()) {
        const ShownCalendar* calendar = m_calendars.find(card->node());
        card->setGaps(calendar ? calendar->gaps.size() : 0);
    }
}

void LineagePanel::showEmpty(const QString& title, const QString& body) {
    m_empty->present("lineage", title, body);
    m_view->hide();
    m_empty->show();
}

} // namespace daybook
