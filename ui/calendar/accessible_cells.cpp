#include "ui/calendar/accessible_cells.h"

#include "ui/backfill/batch_tools.h"
#include "ui/calendar/batch_canvas.h"

#include <QAccessibleWidget>
#include <QPointer>

namespace daybook {
namespace {

class AccessibleCell final : public QAccessibleInterface {
public:
    AccessibleCell(BatchCanvas* canvas, int index) : m_canvas(canvas), m_index(index) {}

    int index() const { return m_index; }
    bool isValid() const override { return calendar() && m_index < calendar()->range.size(); }
    QObject* object() const override { return nullptr; }
    QAccessibleInterface* parent() const override { return QAccessible::queryAccessibleInterface(m_canvas); }
    QAccessibleInterface* child(int) const override { return nullptr; }
    QAccessibleInterface* childAt(int, int) const override { return nullptr; }
    int childCount() const override { return 0; }
    int indexOfChild(const QAccessibleInterface*) const override { return -1; }
    QAccessible::Role role() const override { return QAccessible::ListItem; }
    void setText(QAccessible::Text, const QString&) override {}

    QString text(QAccessible::Text kind) const override {
        if (!isValid())
            return {};
        const QString described = BatchCanvas::describe(*calendar(), batch());
        if (kind == QAccessible::Name)
            return described.section('\n', 0, 0);
        return kind == QAccessible::Description ? described.section('\n', 1) : QString();
    }

    QRect rect() const override {
        return isValid() ? m_canvas->rectOf(*calendar(), batch()).translated(m_canvas->mapToGlobal(QPoint()))
                         : QRect();
    }

    QAccessible::State state() const override {
        QAccessible::State state;
        state.selectable = state.focusable = isValid();
        state.selected = isValid() && m_canvas->tools().picks.of(calendar()->node).contains(batch());
        state.focused =
            isValid() && m_canvas->hasFocus() && m_canvas->tools().bridge.chosenBatch() == batch();
        return state;
    }

private:
    const ShownCalendar* calendar() const {
        return m_canvas ? m_canvas->tools().calendars.current() : nullptr;
    }
    Batch batch() const { return calendar()->range.first + m_index; }

    QPointer<BatchCanvas> m_canvas;
    int m_index;
};

class AccessibleCanvas final : public QAccessibleWidget {
public:
    explicit AccessibleCanvas(BatchCanvas* canvas)
        : QAccessibleWidget(canvas, QAccessible::List), m_canvas(canvas) {}

    ~AccessibleCanvas() override {
        for (const auto& [index, id] : m_cells)
            QAccessible::deleteAccessibleInterface(id);
    }

    int childCount() const override {
        const ShownCalendar* calendar = m_canvas->tools().calendars.current();
        return calendar ? static_cast<int>(calendar->range.size()) : 0;
    }

    QAccessibleInterface* child(int index) const override {
        if (index < 0 || index >= childCount())
            return nullptr;
        if (!m_cells.contains(index))
            m_cells[index] = QAccessible::registerAccessibleInterface(new AccessibleCell(m_canvas, index));
        return QAccessible::accessibleInterface(m_cells[index]);
    }

    int indexOfChild(const QAccessibleInterface* child) const override {
        const auto* cell = dynamic_cast<const AccessibleCell*>(child);
        return cell ? cell->index() : -1;
    }

    QAccessibleInterface* childAt(int x, int y) const override {
        const std::optional<Spot> spot = m_canvas->spotAt(m_canvas->mapFromGlobal(QPoint(x, y)));
        if (!spot || spot->calendar != m_canvas->tools().calendars.current())
            return nullptr;
        return child(static_cast<int>(spot->batches.first - spot->calendar->range.first));
    }

private:
    BatchCanvas* m_canvas;
    mutable std::map<int, QAccessible::Id> m_cells;
};

QAccessibleInterface* makeAccessibleCanvas(const QString&, QObject* object) {
    auto* canvas = qobject_cast<BatchCanvas*>(object);
    return canvas ? new AccessibleCanvas(canvas) : nullptr;
}

} // namespace

void installAccessibleCells() {
    QAccessible::installFactory(makeAccessibleCanvas);
}

void announceCell(QWidget* canvas, std::int64_t index) {
    QAccessibleEvent event(canvas, QAccessible::Focus);
    event.setChild(static_cast<int>(index));
    if (QAccessible::isActive())
        QAccessible::updateAccessibility(&event);
}

} // namespace daybook
