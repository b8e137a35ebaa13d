#pragma once

#include "ui/theme/controls.h"

#include <QAbstractButton>
#include <QButtonGroup>

#include <functional>

namespace daybook {

/// A button that says what to do next.
struct Remedy {
    QString text;
    std::function<void()> act;
};

/// Fills a view that has nothing to show, and says what to do about it.
class EmptyState : public QWidget {
    Q_OBJECT
public:
    explicit EmptyState(QWidget* parent = nullptr);
    void present(const QString& icon, const QString& title, const QString& body = {}, Remedy remedy = {},
                 theme::Tone tone = theme::Tone::Neutral);
    QString title() const { return m_title->text(); }
    QString body() const { return m_body->text(); }
    QPushButton* button() const { return m_button; }

private:
    QToolButton* m_icon;
    QLabel* m_title;
    QLabel* m_body;
    QPushButton* m_button;
    std::function<void()> m_act;
};

/// A small tinted pill of text. It takes the mouse only once it is made clickable.
class Chip : public QAbstractButton {
    Q_OBJECT
public:
    explicit Chip(const QString& text = {}, theme::Tone tone = theme::Tone::Neutral,
                  QWidget* parent = nullptr);
    void present(const QString& text, theme::Tone tone);
    void makeClickable();
    QSize sizeHint() const override;

    /// For delegates.
    static QSize sizeFor(const QString& text);
    static void paint(QPainter& painter, const QRect& rect, const QString& text, theme::Tone tone);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    theme::Tone m_tone;
};

/// A tinted strip across a view, with a message and its remedies. Hidden until it presents something.
class Banner : public QWidget {
    Q_OBJECT
public:
    explicit Banner(QWidget* parent = nullptr);
    void present(theme::Tone tone, const QString& text, const std::vector<Remedy>& remedies = {});
    QString text() const { return m_text->text(); }

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    /// Remedies stand beside the text, or under it where they would squeeze it.
    void arrange();

    theme::Tone m_tone = theme::Tone::Neutral;
    QLabel* m_text;
    QBoxLayout* m_parts;
    QHBoxLayout* m_buttons;
};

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

/// Takes every widget out of the layout, and deletes it once control is back in the event loop.
void clearLayout(QLayout* layout);

/// Moves a dialog that has grown up, until its buttons are on the screen.
void keepOnScreen(QWidget* dialog);

/// Asks in a modal dialog, whose last choice is the primary one. Gives the index of the choice, or -1 for
/// Cancel. With no choices it only informs.
int ask(QWidget* parent, const QString& title, const QString& body, const QStringList& choices = {});

} // namespace daybook
