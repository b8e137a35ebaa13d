#include "ui/calendar/legend.h"

#include "ui/backfill/batch_tools.h"
#include "ui/calendar/cell_painter.h"
#include "ui/calendar/wording.h"

#include <QAbstractButton>
#include <QPainter>

namespace daybook {

/// With no state, it stands for the batches whose last attempt failed or was held.
class Legend::Entry : public QAbstractButton {
public:
    Entry(std::optional<State> state, QWidget* parent) : QAbstractButton(parent), m_state(state) {
        setText(state ? Wording::state(*state) : Legend::tr("Failed or held"));
        setToolTip(state ? Legend::tr("Select the batches that are %1").arg(text().toLower())
                         : Legend::tr("Select the batches whose last attempt failed or was held"));
        setFont(theme::font(theme::Font::Caption));
        setFocusPolicy(Qt::NoFocus);
        setAttribute(Qt::WA_Hover);
    }

    BatchSet batches(const ShownCalendar& calendar) const {
        return m_state ? calendar.inState(*m_state) : calendar.failed;
    }

    void count(const std::vector<const ShownCalendar*>& calendars) {
        m_count = 0;
        for (const ShownCalendar* calendar : calendars)
            m_count += m_state ? calendar->total(*m_state) : calendar->failed.size();
        setEnabled(m_count > 0);
        update();
    }

    int importance() const {
        return static_cast<int>(m_state ? lookOf(*m_state) : Look::Failed) + (m_count > 0 ? 100 : 0);
    }
    QSize sizeHint() const override {
        return {fontMetrics().horizontalAdvance(text() + countText()) + 33, 24};
    }

protected:
    void paintEvent(QPaintEvent*) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        if (underMouse() && isEnabled()) {
            painter.setPen(Qt::NoPen);
            painter.setBrush(theme::colors().hover);
            painter.drawRoundedRect(rect(), theme::radius, theme::radius);
        }
        painter.setFont(cellFont());
        if (m_state)
            paintCell(painter, {7, 6, 12, 12}, {lookOf(*m_state)});
        else
            paintBadge(painter, {13, 12}, Outcome::Failed);
        painter.setFont(font());
        painter.setPen(isEnabled() ? theme::colors().muted : theme::colors().faint);
        painter.drawText(rect().adjusted(24, 0, 0, 0), Qt::AlignVCenter, text());
        painter.setPen(theme::colors().text);
        painter.drawText(rect().adjusted(25 + fontMetrics().horizontalAdvance(text()), 0, 0, 0),
                         Qt::AlignVCenter, countText());
    }

private:
    QString countText() const { return m_count > 0 ? ' ' + Wording::shortNumber(m_count) : QString(); }

    std::optional<State> m_state;
    std::int64_t m_count = 0;
};

Legend::Legend(BatchTools& tools, bool wholeProject) : m_tools(tools), m_wholeProject(wholeProject) {
    setFixedHeight(24);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    using enum State;
    for (const auto state :
         std::initializer_list<std::optional<State>>{Filled, Missing, Stale, Outdated, Empty, Unknown, {}}) {
        Entry* entry = m_entries.emplace_back(new Entry(state, this));
        connect(entry, &Entry::clicked, this, [this, entry] {
            Picked picked;
            for (const ShownCalendar* calendar : m_tools.calendarsIn(m_wholeProject))
                picked[calendar->node] = entry->batches(*calendar);
            m_tools.pickAndShow(picked);
        });
    }
    connect(&tools.calendars, &Calendars::changed, this, &Legend::refresh);
    connect(&tools.bridge, &Bridge::currentModelChanged, this, &Legend::refresh);
}

void Legend::refresh() {
    const auto counted = m_tools.calendarsIn(m_wholeProject);
    for (Entry* entry : m_entries)
        entry->count(counted);
    std::vector<Entry*> ranked = m_entries;
    std::ranges::sort(ranked, std::greater(), &Entry::importance);
    int room = width();
    for (Entry* entry : ranked) {
        room -= entry->sizeHint().width();
        entry->setVisible(room >= 0);
    }
    int left = 0;
    for (Entry* entry : m_entries) {
        entry->setGeometry({QPoint(left, 0), entry->sizeHint()});
        left += entry->isHidden() ? 0 : entry->width();
    }
}

void Legend::resizeEvent(QResizeEvent*) {
    refresh();
}

} // namespace daybook
