#pragma once

#include <QAbstractButton>
#include <QButtonGroup>

namespace daybook {

/// One of a few choices, side by side.
class Segments : public QWidget {
    Q_OBJECT
public:
    explicit Segments(const QStringList& choices, QWidget* parent = nullptr);
    int current() const { return m_group.checkedId(); }
    void setCurrent(int index) { button(index)->setChecked(true); }
    QAbstractButton* button(int index) const { return m_group.button(index); }

signals:
    /// By the user.
    void chosen(int index);

private:
    QButtonGroup m_group;
};

} // namespace daybook
