#pragma once

#include "batch/timeline.h"

#include <QRect>

namespace daybook {

/// Where a calendar's cells lie. Days stand in month blocks, side by side; hours, months and years stand in
/// rows of a day, a year and a decade. Places are those of the content, before it is scrolled.
class CalendarLayout {
public:
    /// The width of the labels at the left, which do not scroll sideways.
    static constexpr int gutter = 104;
    static constexpr int rightMargin = 16;

    CalendarLayout() = default;
    CalendarLayout(Timeline timeline, BatchRange range, QSize viewport, Qt::DayOfWeek firstDay);

    const Timeline& timeline() const { return m_timeline; }
    bool inBlocks() const { return m_timeline.grain == Grain::Day; }
    /// A view that is squeezed gives up the names of the weekdays before a month's last week.
    bool namesWeekdays() const;
    /// The height of what stands over the cells and does not scroll up.
    int headerHeight() const;

    int leastHeight() const;
    /// More height than this would be left blank.
    int mostHeight() const;
    int maxScroll() const;
    int groupPitch() const;
    QPoint offset(int scroll) const { return inBlocks() ? QPoint(scroll, 0) : QPoint(0, scroll); }

    /// A group is a block or a row. They are numbered from 0, and are whole even where the range is not.
    int groupCount() const { return m_groupCount; }
    int groupOf(Batch batch) const;
    BatchRange batchesOf(int group) const;
    QRect titleRect(int group) const;
    /// Both inclusive.
    std::pair<int, int> groupsInView(int scroll) const;
    BatchRange batchesInView(int scroll) const;

    QRect cellRect(Batch batch) const;
    /// The rectangles of the batches' cells, joined where they lie side by side. In order.
    std::vector<QRect> stretches(BatchRange batches) const;
    /// The place of a column's heading: a weekday's in a block, or an hour's.
    QRect headingRect(int group, int column) const;
    /// Its left and right in the chart under the view, which does not scroll: under its block, or among those
    /// in view.
    std::pair<double, double> chartSpan(Batch batch, int scroll) const;

    /// The cell nearest to the point, which may lie outside the range.
    Batch batchNear(QPoint point) const;
    /// Cells reach to the middle of the space between them.
    std::optional<Batch> batchAt(QPoint point) const;
    std::optional<int> titleAt(QPoint point) const;

    /// The batch as many rows down, or up.
    Batch rowsFrom(Batch batch, int rows) const;
    Batch pagesFrom(Batch batch, int pages) const;
    /// The nearest scroll at which the batch's group is in view.
    int scrollFor(Batch batch, int scroll) const;

private:
    int columns() const;
    Batch groupKey(Batch batch) const;
    int groupStart(int group) const;
    /// In a row. The columns share the pixels that are left over.
    int columnLeft(int column) const;
    int groupAt(QPoint point) const;
    int wholeGroupsInView() const;
    int hourOf(Batch batch) const;

    Timeline m_timeline;
    BatchRange m_range;
    QSize m_viewport;
    QSize m_pitch{1, 1};
    int m_blockGap = 0;
    int m_firstDay = Qt::Monday;
    Batch m_firstGroup = 0;
    int m_groupCount = 0;
};

} // namespace daybook
