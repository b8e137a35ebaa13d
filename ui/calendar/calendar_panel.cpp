#include "ui/calendar/calendar_panel.h"

#include "ui/backfill/batch_tools.h"
#include "ui/backfill/remedies.h"
#include "ui/calendar/batch_details.h"
#include "ui/calendar/calendar_map.h"
#include "ui/calendar/count_chart.h"
#include "ui/calendar/count_status.h"
#include "ui/calendar/legend.h"
#include "ui/calendar/wording.h"
#include "ui/theme/empty_state.h"

#include "ui/backfill/model_banner.h"
#include <QScopedValueRollback>
#include <QStyle>
#include <QToolTip>

namespace daybook {

CalendarPanel::CalendarPanel(BatchTools& tools, QWidget* parent)
    : QWidget(parent), m_tools(tools), m_pages(new QStackedLayout(this)), m_absence(new EmptyState),
      m_name(makeLabel({}, theme::Font::Strong)), m_grain(makeLabel({}, theme::Font::Caption)),
      m_list(new QLineEdit) {
    setRole(this, "surface");
    m_pages->addWidget(m_absence);
    m_pages->addWidget(makeCalendarPage());
    connect(&tools.calendars, &Calendars::changed, this, &CalendarPanel::refresh);
    connect(&tools.bridge, &Bridge::currentModelChanged, this, &CalendarPanel::refresh);
    connect(&tools.bridge, &Bridge::currentModelChanged, this, &CalendarPanel::mirrorSelection);
    connect(&tools.picks, &Picks::changed, this, &CalendarPanel::mirrorSelection);
    connect(m_list, &QLineEdit::textEdited, this, &CalendarPanel::takeList);
    connect(m_list, &QLineEdit::returnPressed, this, [this] {
        if (m_list->property("invalid").toBool())
            QToolTip::showText(m_list->mapToGlobal(m_list->rect().bottomLeft()), m_list->toolTip(), m_list);
        else
            mirrorSelection();
    });
    refresh();
    mirrorSelection();
}

QWidget* CalendarPanel::makeCalendarPage() {
    m_list->setObjectName("batchList");
    m_list->setAccessibleName(tr("Selected batches"));
    m_list->setFont(theme::font(theme::Font::Caption));
    m_list->setMaxLength(std::numeric_limits<int>::max());
    m_list->setFixedWidth(204);

    auto* page = new QWidget;
    auto* view = new CalendarView(m_tools);
    view->setParent(page); // first, so that it is first to take the focus
    setFocusProxy(view);
    QVBoxLayout* column = flushColumn(page);
    QHBoxLayout* bar = addBar(column);
    bar->addSpacing(theme::margin - theme::gap);
    bar->addWidget(m_name);
    bar->addSpacing(2);
    bar->addWidget(m_grain);
    bar->addSpacing(theme::gap);
    bar->addWidget(new Legend(m_tools, false), 1);
    bar->addWidget(m_list);
    bar->addWidget(new CountAge(m_tools, false));
    column->addWidget(new CountBanner(m_tools, false));
    column->addWidget(new ModelBanner(m_tools));

    auto* cells = new QVBoxLayout;
    cells->addWidget(view, 1000); // the chart takes what the cells cannot use
    cells->addWidget(new CountChart(*view), 1);
    cells->addWidget(new CalendarMap(*view));
    auto* row = new QHBoxLayout;
    row->addLayout(cells, 1);
    row->addWidget(makeRule(Qt::Vertical));
    row->addWidget(new BatchDetails(m_tools, false));
    column->addLayout(row, 1);
    return page;
}

void CalendarPanel::refresh() {
    const ShownCalendar* calendar = m_tools.calendars.current();
    const bool shown = calendar && !calendar->range.empty();
    m_pages->setCurrentIndex(shown ? 1 : 0);
    if (!shown)
        return explainAbsence();
    const Timeline& timeline = calendar->timeline;
    m_name->setText(m_name->fontMetrics().elidedText(toQt(calendar->name), Qt::ElideMiddle, 220));
    m_grain->setText(timeline.zone.isNamed()
                         ? tr("%1, %2").arg(Wording::grain(timeline.grain), toQt(timeline.zone.name()))
                         : Wording::grain(timeline.grain));
    const Batch last = calendar->range.last;
    const Batch first = timeline.grain == Grain::Hour ? last : last - 2;
    m_list->setPlaceholderText(tr("e.g. %1").arg(toQt(batchListText(BatchSet({first, last}), timeline))));
}

void CalendarPanel::explainAbsence() {
    const Node* node = m_tools.bridge.currentNode();
    const Remedy overview =
        m_tools.calendars.all().empty() ? Remedy() : Remedy{tr("See the models that have one"), [this] {
                                                                m_tools.bridge.requestPanel(Panel::Overview);
                                                            }};
    if (!node)
        return m_absence->present("calendar", tr("No model is chosen"),
                                  tr("Choose a model to see which of its batches the warehouse holds."),
                                  overview);
    const QString name = toQt(node->name);
    if (m_tools.calendars.current())
        m_absence->present("calendar", tr("%1 has not begun").arg(name), tr("Its begin lies in the future."),
                           overview);
    else if (node->config.batching && m_tools.calendars.loading())
        m_absence->present("calendar", tr("Reading the calendar…"));
    else if (node->config.batching)
        m_absence->present("calendar", tr("%1 has no calendar yet").arg(name),
                           tr("Save the model to see its batches."));
    else if (node->error)
        m_absence->present("error", tr("%1 has an error").arg(name), explain(*node->error),
                           wayTo(m_tools.bridge, *node->error), theme::Tone::Danger);
    else
        m_absence->present("calendar", tr("%1 has no calendar").arg(name),
                           tr("A model has one if it is built in batches: by the microbatch strategy, or by "
                              "insert_overwrite with a time partition."),
                           overview);
}

void CalendarPanel::mirrorSelection() {
    if (m_typing)
        return;
    const ShownCalendar* calendar = m_tools.calendars.current();
    m_list->setText(calendar ? toQt(batchListText(m_tools.picks.of(calendar->node), calendar->timeline))
                             : QString());
    m_list->setCursorPosition(0);
    markList({});
}

void CalendarPanel::takeList() {
    const ShownCalendar* calendar = m_tools.calendars.current();
    if (!calendar)
        return;
    const QScopedValueRollback typing(m_typing, true);
    const Result<BatchSet> batches = parseBatchList(m_list->text().toStdString(), calendar->timeline);
    if (!batches)
        markList(explain(batches.error()));
    else if (batches->within(calendar->range) != *batches)
        markList(tr("Only batches from %1 can be selected.")
                     .arg(Wording::span(calendar->timeline, calendar->range)));
    else
        markList({});
    m_tools.pickAndShow({{calendar->node, batches.value_or(BatchSet())}});
}

void CalendarPanel::markList(const QString& problem) {
    m_list->setToolTip(
        plainTip(problem.isEmpty()
                     ? tr("The selected batches, as --batches takes them. Both ends of a range are included.")
                     : problem));
    if (m_list->property("invalid").toBool() == !problem.isEmpty())
        return;
    m_list->setProperty("invalid", !problem.isEmpty());
    m_list->style()->unpolish(m_list);
    m_list->style()->polish(m_list);
}

} // namespace daybook
