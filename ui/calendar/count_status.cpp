#include "ui/calendar/count_status.h"

#include "ui/backfill/batch_tools.h"
#include "ui/calendar/wording.h"
#include "ui/theme/modal.h"

#include <QRegularExpression>

namespace daybook {
namespace {

std::optional<Instant> oldestCount(const std::vector<const ShownCalendar*>& calendars) {
    std::optional<Instant> oldest;
    for (const ShownCalendar* calendar : calendars)
        if (calendar->countedAt && (!oldest || calendar->countedAt < oldest))
            oldest = calendar->countedAt;
    return oldest;
}

} // namespace

CountAge::CountAge(BatchTools& tools, bool wholeProject)
    : m_tools(tools), m_wholeProject(wholeProject), m_label(makeLabel({}, theme::Font::Caption)),
      m_button(makeIconButton("refresh", {})) {
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(theme::gap, 0, 0, 0);
    row->setSpacing(2);
    m_label->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_label->setMinimumWidth(
        m_label->fontMetrics().horizontalAdvance(tr("Counted %1").arg(Wording::age(systemNow()))) + 2);
    row->addWidget(m_label);
    row->addWidget(m_button);
    connect(m_button, &QToolButton::clicked, this, [&calendars = tools.calendars] {
        calendars.counting() ? calendars.cancel() : calendars.recount();
    });
    connect(&tools.calendars, &Calendars::changed, this, &CountAge::refresh);
    connect(&tools.bridge, &Bridge::currentModelChanged, this, &CountAge::refresh);
    refresh();
}

void CountAge::refresh() {
    const bool counting = m_tools.calendars.counting();
    const std::optional<Instant> counted = oldestCount(m_tools.calendarsIn(m_wholeProject));
    m_label->setText(counting  ? tr("Counting…")
                     : counted ? tr("Counted %1").arg(Wording::age(*counted))
                               : tr("Not counted"));
    m_label->setToolTip(counted ? Wording::moment(*counted) : QString());
    const QString purpose = counting ? tr("Stop counting") : tr("Count again");
    if (purpose == m_button->accessibleName())
        return;
    m_button->setIcon(theme::icon(counting ? "close" : "refresh"));
    m_button->setAccessibleName(purpose);
    m_button->setToolTip(counting ? purpose : tr("Count again (F5)"));
}

CountBanner::CountBanner(BatchTools& tools, bool wholeProject)
    : m_tools(tools), m_wholeProject(wholeProject) {
    connect(&tools.calendars, &Calendars::changed, this, &CountBanner::refresh);
    connect(&tools.bridge, &Bridge::currentModelChanged, this, &CountBanner::refresh);
}

void CountBanner::say(theme::Tone tone, const QString& message, const Remedy& remedy) {
    constexpr int longest = 320;
    const QString line = QString(message).replace(QRegularExpression("\\.?\\s*\n"), ". ").simplified();
    const QString shown = line.size() > longest ? line.left(longest) + "…" : line;
    if (isHidden() || shown != text())
        present(tone, shown, {remedy});
    setToolTip(plainTip(message));
}

void CountBanner::refresh() {
    const Remedy again{tr("Try again"), [this] { m_tools.calendars.recount(); }};
    const auto calendars = m_tools.calendarsIn(m_wholeProject);
    if (const auto& problem = m_tools.calendars.problem()) {
        const std::optional<Instant> counted = oldestCount(calendars);
        if (!m_tools.calendars.unreachable())
            return say(theme::Tone::Warning, toQt(toText(*problem)), again);
        return say(theme::Tone::Danger,
                   counted ? tr("Showing the last counts (%1), as the warehouse is out of reach: %2")
                                 .arg(Wording::age(*counted), explain(*problem))
                           : tr("The warehouse is out of reach: %1").arg(explain(*problem)),
                   again);
    }
    for (const ShownCalendar* calendar : calendars)
        if (calendar->error)
            return say(theme::Tone::Danger, tr("%1: %2").arg(toQt(calendar->name), explain(*calendar->error)),
                       again);
    if (std::ranges::any_of(calendars, &Calendar::needsScan))
        return say(
            theme::Tone::Accent,
            tr("Some counts are not in the partition metadata. Taking them scans tables, which costs money."),
            {tr("Scan…"), [this] { askToScan(); }});
    hide();
}

void CountBanner::askToScan() {
    std::vector<std::string> nodes;
    for (const ShownCalendar* calendar : m_tools.calendarsIn(m_wholeProject))
        if (calendar->needsScan)
            nodes.push_back(calendar->node);
    if (askWarily(
            this, tr("Scan to count %1?").arg(Wording::models(std::ssize(nodes))),
            tr("One grouped query reads the time column of each table or view that has no partition metadata, those of "
               "the batched models upstream included. The warehouse bills for it."),
            {tr("Scan")}) == 0)
        m_tools.calendars.scan(nodes);
}

} // namespace daybook
