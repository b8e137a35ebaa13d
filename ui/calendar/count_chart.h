#pragma once

#include "ui/calendar/calendar_view.h"

namespace daybook {

/// Under the calendar, and on its time axis: the table's rows as bars, a strip for each input, and the
/// lookback.
class CountChart : public QWidget {
    Q_OBJECT
public:
    explicit CountChart(CalendarView& view);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    struct Column {
        Batch batch = 0;
        double left = 0;
        double width = 0;
    };

    void fit();
    int barsTop() const;
    int barsBottom() const;
    void paintTicks(QPainter& painter, const ShownCalendar& calendar, const std::vector<Column>& shown) const;
    std::vector<Column> columns() const;
    std::optional<Batch> batchAt(double x) const;
    void paintBars(QPainter& painter, const ShownCalendar& calendar, const std::vector<Column>& shown) const;
    void paintInputs(QPainter& painter, const ShownCalendar& calendar,
                     const std::vector<Column>& shown) const;
    void paintLookback(QPainter& painter, const ShownCalendar& calendar,
                       const std::vector<Column>& shown) const;
    void paintLabel(QPainter& painter, int top, const QString& text, const QColor& color) const;

    CalendarView& m_view;
};

} // namespace daybook
