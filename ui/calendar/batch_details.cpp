#include "ui/calendar/batch_details.h"

#include "ui/backfill/batch_tools.h"
#include "ui/calendar/wording.h"
#include "ui/theme/chip.h"

#include "ui/calendar/attempt_list.h"
#include <QScrollArea>

namespace daybook {
namespace {

constexpr int detailsWidth = 300;
constexpr int detailsMargin = 16;

} // namespace

BatchDetails::BatchDetails(BatchTools& tools, bool wholeProject)
    : m_tools(tools), m_wholeProject(wholeProject), m_title(makeWrapped({}, theme::Font::Heading)),
      m_chip(new Chip), m_caption(makeWrapped({}, theme::Font::Caption)),
      m_sentence(makeWrapped({}, theme::Font::Body)), m_facts(new QGridLayout),
      m_attempts(new AttemptList(tools)), m_primary(makeButton({}, "primary")),
      m_plan(makeButton(tr("Plan…"))) {
    setObjectName("batchDetails");
    setRole(this, "surface");
    setFixedWidth(detailsWidth);
    auto* scroller = new QScrollArea;
    scroller->setWidgetResizable(true);
    scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    scroller->setFocusPolicy(Qt::NoFocus);
    scroller->setWidget(makeBody());
    auto* buttons = new QHBoxLayout;
    buttons->setContentsMargins(detailsMargin, 6, detailsMargin, 10);
    buttons->setSpacing(theme::gap);
    buttons->addWidget(m_primary, 1);
    buttons->addWidget(m_plan);
    QVBoxLayout* column = flushColumn(this);
    column->addWidget(scroller, 1);
    column->addLayout(buttons);

    connect(m_primary, &QPushButton::clicked, this, [this] {
        if (m_tools.picks.size() > 0)
            m_tools.actions.backfill->trigger();
        else
            m_tools.pickAndShow(m_tools.gapsIn(m_wholeProject));
    });
    connect(m_plan, &QPushButton::clicked, tools.actions.plan, &QAction::trigger);
    connect(&tools.picks, &Picks::changed, this, &BatchDetails::refresh);
    connect(&tools.calendars, &Calendars::changed, this, &BatchDetails::refresh);
    connect(&tools.bridge, &Bridge::currentModelChanged, this, &BatchDetails::refresh);
    connect(&tools.bridge, &Bridge::chosenBatchChanged, this, &BatchDetails::refresh);
}

QWidget* BatchDetails::makeBody() {
    auto* body = new QWidget;
    setRole(body, "surface");

    auto* status = new QHBoxLayout;
    status->setSpacing(theme::gap);
    status->addWidget(m_chip);
    status->addWidget(m_caption, 1);
    m_facts->setVerticalSpacing(3);
    m_facts->setColumnStretch(0, 1);

    auto* column = new QVBoxLayout(body);
    column->setContentsMargins(detailsMargin, 11, detailsMargin, 0);
    column->setSpacing(7);
    column->addWidget(m_title);
    column->addLayout(status);
    column->addWidget(m_sentence);
    column->addLayout(m_facts);
    column->addWidget(m_attempts);
    column->addStretch();
    return body;
}

void BatchDetails::showEvent(QShowEvent*) {
    refresh();
}

void BatchDetails::refresh() {
    if (!isVisible())
        return;
    const ShownCalendar* calendar = m_tools.calendars.current();
    const std::optional<Batch> batch = m_tools.bridge.chosenBatch();
    const bool one = calendar && batch && calendar->range.contains(*batch) && m_tools.picks.size() <= 1;
    present(one ? ofBatch(*calendar, *batch) : m_tools.picks.size() > 0 ? ofSelection() : ofCalendars());
    presentButtons();
    m_attempts->showBatch(one ? calendar : nullptr, batch.value_or(0));
}

BatchDetails::Content BatchDetails::ofBatch(const ShownCalendar& calendar, Batch batch) {
    const Cell& cell = calendar.cell(batch);
    Content content{Wording::title(calendar.timeline, batch), Wording::state(cell.state()),
                    stateTone(cell.state())};
    content.sentence = toQt(calendar.explain(batch));
    if (calendar.running.contains(batch) || calendar.queued.contains(batch))
        content.caption = calendar.running.contains(batch) ? tr("Running now") : tr("Queued");
    else if (calendar.lookback.contains(batch))
        content.caption = tr("Within the lookback");
    else if (calendar.gaps.contains(batch) && !calendar.lookback.empty())
        content.caption = tr("Too old for the lookback to heal");
    if (const QString change = Wording::clockChange(calendar.timeline.zone, calendar.timeline.window(batch));
        calendar.timeline.grain == Grain::Day && !change.isEmpty())
        content.facts.push_back({tr("Length"), change});
    if (cell.rows)
        content.facts.push_back({toQt(calendar.name), Wording::rows(*cell.rows)});
    for (const InputCounts& input : calendar.inputs)
        content.facts.push_back(
            {tr("from %1").arg(toQt(input.name)), Wording::rows(input.rows[calendar.placeOf(batch)])});
    return content;
}

BatchDetails::Content BatchDetails::ofSelection() const {
    Totals totals;
    Content content{tr("%1 selected").arg(m_tools.describe(m_tools.picks.picked()))};
    for (const auto& [node, batches] : m_tools.picks.picked()) {
        const ShownCalendar* calendar = m_tools.calendars.find(node);
        if (!calendar)
            continue;
        for (const BatchRange& range : batches.ranges())
            totals.add(calendar->totalsOf(range));
        if (m_tools.picks.picked().size() == 1)
            content.caption = Wording::span(calendar->timeline, batches.span());
    }
    if (totals.rows > 0)
        content.sentence = tr("A backfill replaces %1, and asks first.").arg(Wording::rows(totals.rows));
    else if (totals.of(State::Unknown) == 0)
        content.sentence = tr("They hold no rows, so a backfill only adds.");
    for (std::size_t state = 0; state < totals.states.size(); ++state)
        if (totals.states[state] > 0)
            content.facts.push_back(
                {Wording::state(static_cast<State>(state)), Wording::number(totals.states[state])});
    return content;
}

BatchDetails::Content BatchDetails::ofCalendars() const {
    const auto calendars = m_tools.calendarsIn(m_wholeProject);
    std::int64_t gaps = 0;
    std::int64_t unknown = 0;
    std::vector<Fact> facts;
    const auto addFact = [&](const QString& name, std::int64_t rows) {
        if (rows > 0)
            facts.push_back({name, Wording::rows(rows)});
    };
    for (const ShownCalendar* calendar : calendars) {
        gaps += calendar->gaps.size();
        unknown += calendar->total(State::Unknown);
    }
    Content content{gaps > 0 ? Wording::gaps(gaps) : unknown > 0 ? tr("No known gaps") : tr("No gaps")};
    content.sentence = tr("Click a cell to see its counts and its SQL, or drag across several.");
    content.stops = latestStops();
    if (!m_wholeProject && !calendars.empty()) {
        const ShownCalendar& calendar = *calendars.front();
        content.caption = Wording::span(calendar.timeline, calendar.range);
        if (calendar.countedAt && !calendar.tableExists)
            content.sentence = tr("The table does not exist yet. A run or a backfill makes it.");
        else if (!calendar.absentInput.empty())
            content.sentence = tr("Its input %1 does not exist.").arg(toQt(calendar.absentInput));
        addFact(tr("Dated outside the calendar"), calendar.outside);
        addFact(tr("With no readable time"), calendar.undated);
        for (const InputCounts& input : calendar.inputs)
            addFact(tr("Undated in %1").arg(toQt(input.name)), input.undated);
    }
    content.facts = std::move(facts);
    return content;
}

std::vector<BatchDetails::Stop> BatchDetails::latestStops() const {
    constexpr std::size_t most = 12;
    std::vector<Spot> spots = m_tools.stopsIn(m_wholeProject);
    const auto shown = spots.begin() + static_cast<std::ptrdiff_t>(std::min(most, spots.size()));
    std::ranges::partial_sort(spots, shown, std::greater(), [](const Spot& spot) {
        return std::pair(spot.calendar->timeline.window(spot.batches).end, spot.calendar);
    });
    std::vector<Stop> stops;
    for (const auto& [calendar, batches] : std::span(spots.begin(), shown)) {
        const Cell& worst = calendar->cell(calendar->worstOf(batches));
        const QString state =
            needsAttention(worst) ? Wording::outcome(*worst.lastAttempt) : Wording::state(worst.state());
        const QString when = Wording::label(calendar->timeline, batches.first);
        stops.push_back(
            {calendar->node, batches, m_wholeProject ? tr("%1, %2").arg(toQt(calendar->name), when) : when,
             batches.size() == 1
                 ? state
                 : tr("%1, %2").arg(state, Wording::batches(batches.size(), calendar->timeline.grain))});
    }
    return stops;
}

void BatchDetails::present(const Content& content) {
    if (content == m_content)
        return;
    m_title->setText(content.title);
    m_chip->present(content.chip, content.tone);
    m_chip->setVisible(!content.chip.isEmpty());
    m_chip->updateGeometry();
    m_caption->setText(content.caption);
    m_caption->setVisible(!content.caption.isEmpty() || !content.chip.isEmpty());
    m_sentence->setText(content.sentence);
    if (content.facts != m_content.facts || content.stops != m_content.stops)
        presentTable(content);
    m_content = content;
}

void BatchDetails::presentTable(const Content& content) {
    clearLayout(m_facts);
    const QFont font = theme::font(theme::Font::Caption);
    const auto fitted = [&](const QString& name, const QString& value) {
        const QFontMetrics metrics(font);
        return metrics.elidedText(name, Qt::ElideMiddle,
                                  detailsWidth - 2 * detailsMargin - metrics.horizontalAdvance(value) - 24);
    };
    int row = 0;
    for (const Fact& fact : content.facts) {
        QLabel* value = makeLabel(fact.value, theme::Font::Caption);
        setRole(value, "");
        m_facts->addWidget(makeLabel(fitted(fact.name, fact.value), theme::Font::Caption), row, 0);
        m_facts->addWidget(value, row++, 1, Qt::AlignRight);
    }
    for (const Stop& stop : content.stops) {
        QPushButton* link = makeLink(fitted(stop.text, stop.state), [this, stop] {
            if (const ShownCalendar* calendar = m_tools.calendars.find(stop.node))
                m_tools.goTo({calendar, stop.batches});
        });
        auto* line = new QWidget;
        auto* parts = new QHBoxLayout(line);
        parts->setContentsMargins({});
        parts->addWidget(link, 1);
        parts->addWidget(makeLabel(stop.state, theme::Font::Caption));
        m_facts->addWidget(line, row++, 0, 1, 2);
    }
}

void BatchDetails::presentButtons() {
    const Picked& picked = m_tools.picks.picked();
    const ShownCalendar* calendar =
        picked.size() == 1 ? m_tools.calendars.find(picked.begin()->first) : nullptr;
    if (picked.empty())
        m_primary->setText(tr("Select the gaps"));
    else if (calendar && m_tools.picks.size() == 1)
        m_primary->setText(
            tr("Backfill %1").arg(Wording::label(calendar->timeline, picked.begin()->second.span().first)));
    else
        m_primary->setText(
            tr("Backfill %1")
                .arg(Wording::batches(m_tools.picks.size(),
                                      calendar ? std::optional(calendar->timeline.grain) : std::nullopt)));
    const auto hasGaps = [](const ShownCalendar* each) { return !each->gaps.empty(); };
    m_primary->setVisible(!picked.empty() ||
                          std::ranges::any_of(m_tools.calendarsIn(m_wholeProject), hasGaps));
    m_plan->setVisible(!picked.empty());
    if (const char* role = picked.empty() ? "" : "primary"; m_primary->property("role") != role)
        setRole(m_primary, role);
}

} // namespace daybook
