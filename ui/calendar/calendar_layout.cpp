#include "ui/calendar/calendar_layout.h"

#include "ui/calendar/shown_calendar.h"

#include <ranges>

namespace daybook {
namespace {

constexpr int cellGap = 4;
constexpr int leastBlockGap = 18;
constexpr int leastPitch = 16;
constexpr int tallestPitch = 40;
constexpr int blockTitleHeight = 26;
constexpr int headingHeight = 17;
constexpr int weeksInBlock = 6;
constexpr int leastBlockHeight = blockTitleHeight + headingHeight + weeksInBlock * leastPitch;

template <class T>
T floorDivide(T value, T by) {
    return value / by - (value % by < 0 ? 1 : 0);
}

} // namespace

CalendarLayout::CalendarLayout(Timeline timeline, BatchRange range, QSize viewport, Qt::DayOfWeek firstDay)
    : m_timeline(std::move(timeline)), m_range(range), m_viewport(viewport), m_firstDay(firstDay),
      m_firstGroup(groupKey(range.first)), m_groupCount(range.empty() ? 0 : groupOf(range.last) + 1) {
    const int room = viewport.width() - gutter - rightMargin + cellGap;
    const int across = room / columns();
    const int down = viewport.height() - headerHeight();
    if (inBlocks()) {
        const int height = std::clamp(down / weeksInBlock, leastPitch, tallestPitch);
        const int blocks =
            std::max((room + leastBlockGap) / (std::max(height + 1, 25) * columns() + leastBlockGap), 1);
        const int fitting = ((room + leastBlockGap) / blocks - leastBlockGap) / columns();
        m_pitch = {std::clamp(fitting, 25, height + 12), height};
        // Whole months fill the width.
        m_blockGap =
            std::max((room - blocks * columns() * m_pitch.width()) / std::max(blocks - 1, 1), leastBlockGap);
    } else if (m_timeline.grain == Grain::Hour) {
        m_pitch = {std::max(across, 10), std::max(down / std::max(down / 21, 1), 18)};
    } else {
        m_pitch = {std::max(across, 34),
                   std::clamp(down / std::clamp(down / 32, 1, std::max(m_groupCount, 1)), 24, tallestPitch)};
    }
}

int CalendarLayout::columns() const {
    return std::array{24, 7, 12, 10}[static_cast<std::size_t>(m_timeline.grain)];
}

bool CalendarLayout::namesWeekdays() const {
    return m_viewport.height() >= leastBlockHeight;
}

int CalendarLayout::headerHeight() const {
    if (inBlocks())
        return blockTitleHeight + (namesWeekdays() ? headingHeight : 0);
    return m_timeline.grain == Grain::Hour ? headingHeight + 7 : 12;
}

int CalendarLayout::leastHeight() const {
    return std::min(leastBlockHeight, mostHeight());
}

int CalendarLayout::mostHeight() const {
    const int rows = inBlocks() ? weeksInBlock : std::max(m_groupCount, 1);
    return headerHeight() + rows * (m_timeline.grain == Grain::Hour ? 28 : tallestPitch);
}

int CalendarLayout::groupPitch() const {
    return inBlocks() ? columns() * m_pitch.width() + m_blockGap : m_pitch.height();
}

int CalendarLayout::groupStart(int group) const {
    return (inBlocks() ? gutter : headerHeight()) + group * groupPitch();
}

int CalendarLayout::columnLeft(int column) const {
    const int room = m_viewport.width() - gutter - rightMargin + cellGap;
    return gutter + column * std::max(room, columns() * m_pitch.width()) / columns();
}

int CalendarLayout::groupAt(QPoint point) const {
    const int along = inBlocks() ? point.x() + m_blockGap / 2 : point.y() + cellGap / 2;
    return std::clamp(floorDivide(along - groupStart(0), groupPitch()), 0, std::max(m_groupCount - 1, 0));
}

int CalendarLayout::wholeGroupsInView() const {
    const int room =
        inBlocks() ? m_viewport.width() - rightMargin + cellGap + m_blockGap : m_viewport.height();
    return std::max((room - groupStart(0)) / groupPitch(), 1);
}

int CalendarLayout::maxScroll() const {
    return std::max(m_groupCount - wholeGroupsInView(), 0) * groupPitch();
}

Batch CalendarLayout::groupKey(Batch batch) const {
    if (m_timeline.grain == Grain::Year)
        return floorDivide<Batch>(batch, 10);
    return m_timeline.coarser().batchAt(m_timeline.window(batch).start);
}

int CalendarLayout::groupOf(Batch batch) const {
    return static_cast<int>(groupKey(batch) - m_firstGroup);
}

BatchRange CalendarLayout::batchesOf(int group) const {
    const Batch key = m_firstGroup + group;
    if (m_timeline.grain == Grain::Year)
        return {key * 10, key * 10 + 9};
    return m_timeline.covering(m_timeline.coarser().window(key));
}

QRect CalendarLayout::titleRect(int group) const {
    if (inBlocks())
        return {groupStart(group), 5, groupPitch() - m_blockGap - cellGap, blockTitleHeight - 5};
    return {0, groupStart(group), gutter - cellGap, m_pitch.height() - cellGap};
}

std::pair<int, int> CalendarLayout::groupsInView(int scroll) const {
    if (m_groupCount == 0)
        return {0, -1};
    const int lastPixel =
        inBlocks() ? m_viewport.width() - rightMargin - m_blockGap / 2 : m_viewport.height() - 3 * cellGap;
    return {groupAt(offset(scroll + groupStart(0))), groupAt(offset(scroll + lastPixel))};
}

BatchRange CalendarLayout::batchesInView(int scroll) const {
    const auto [first, last] = groupsInView(scroll);
    return {batchesOf(first).first, batchesOf(last).last};
}

int CalendarLayout::hourOf(Batch batch) const {
    const WallTime time = m_timeline.zone.wallTime(m_timeline.window(batch).start);
    return static_cast<int>((time - std::chrono::floor<std::chrono::days>(time)) / std::chrono::hours(1));
}

QRect CalendarLayout::cellRect(Batch batch) const {
    const int group = groupOf(batch);
    const Batch first = batchesOf(group).first;
    const QSize size = m_pitch - QSize(cellGap, cellGap);
    if (inBlocks()) {
        const auto weekday =
            std::chrono::weekday(std::chrono::local_days(std::chrono::days(first))).iso_encoding();
        const int place = (static_cast<int>(weekday) - m_firstDay + 7) % 7 + static_cast<int>(batch - first);
        return {QPoint(groupStart(group) + place % 7 * m_pitch.width(),
                       headerHeight() + place / 7 * m_pitch.height()),
                size};
    }
    const bool hourly = m_timeline.grain == Grain::Hour;
    const int column = hourly ? hourOf(batch) : static_cast<int>(batch - first);
    QRect rect(columnLeft(column), groupStart(group), columnLeft(column + 1) - columnLeft(column) - cellGap,
               size.height());
    // The two occurrences of a repeated hour share its column.
    if (hourly && hourOf(batch + 1) == column)
        rect.setWidth(size.width() / 2 - 1);
    else if (hourly && hourOf(batch - 1) == column)
        rect.setLeft(rect.left() + size.width() / 2 + 1);
    return rect;
}

std::vector<QRect> CalendarLayout::stretches(BatchRange batches) const {
    std::vector<QRect> all;
    for (Batch batch = batches.first; batch <= batches.last; ++batch) {
        const QRect cell = cellRect(batch);
        if (!all.empty() && all.back().top() == cell.top() && cell.left() - all.back().right() <= cellGap + 1)
            all.back() |= cell;
        else
            all.push_back(cell);
    }
    return all;
}

QRect CalendarLayout::headingRect(int group, int column) const {
    return {inBlocks() ? groupStart(group) + column * m_pitch.width() : columnLeft(column),
            headerHeight() - headingHeight - 2, m_pitch.width() - cellGap, headingHeight};
}

std::pair<double, double> CalendarLayout::chartSpan(Batch batch, int scroll) const {
    const int group = groupOf(batch);
    const BatchRange among = inBlocks() ? batchesOf(group) : batchesInView(scroll).within(m_range);
    const double left = inBlocks() ? groupStart(group) - scroll : gutter;
    const int width = (inBlocks() ? columns() * m_pitch.width() : columnLeft(columns()) - gutter) - cellGap;
    const double each = std::min<double>(width / static_cast<double>(among.size()), m_pitch.width());
    const auto place = static_cast<double>(batch - among.first);
    return {left + each * place, left + each * (place + 1)};
}

Batch CalendarLayout::batchNear(QPoint point) const {
    const BatchRange batches = batchesOf(groupAt(point));
    const auto distance = [&](Batch batch) {
        const QRect rect = cellRect(batch);
        const int down = std::abs(rect.center().y() - point.y()) + m_pitch.height() / 2;
        return std::pair(down / m_pitch.height(), std::abs(rect.center().x() - point.x()));
    };
    return std::ranges::min(std::views::iota(batches.first, batches.last + 1), {}, distance);
}

std::optional<Batch> CalendarLayout::batchAt(QPoint point) const {
    const BatchRange batches = batchesOf(groupAt(point)).within(m_range);
    for (Batch batch = batches.first; batch <= batches.last; ++batch)
        if ((cellRect(batch) + QMargins(2, 2, 2, 2)).contains(point))
            return batch;
    return std::nullopt;
}

std::optional<int> CalendarLayout::titleAt(QPoint point) const {
    const int group = groupAt(point);
    return m_groupCount > 0 && titleRect(group).contains(point) ? std::optional(group) : std::nullopt;
}

Batch CalendarLayout::rowsFrom(Batch batch, int rows) const {
    return batch + Batch{rows} * columns();
}

Batch CalendarLayout::pagesFrom(Batch batch, int pages) const {
    if (!inBlocks())
        return rowsFrom(batch, pages * wholeGroupsInView());
    const int group = groupOf(batch);
    const BatchRange month = batchesOf(group + pages);
    return std::min(month.first + batch - batchesOf(group).first, month.last);
}

int CalendarLayout::scrollFor(Batch batch, int scroll) const {
    const int most = groupOf(batch) * groupPitch();
    const int least = most - (wholeGroupsInView() - 1) * groupPitch();
    return std::clamp(std::min(std::max(scroll, least), most), 0, maxScroll());
}

} // namespace daybook
