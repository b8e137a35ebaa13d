#pragma once

#include <QAbstractButton>
#include <QDialog>
#include <QTest>

#include <functional>
#include <memory>
#include <stdexcept>

namespace daybook::test {

/// Runs a Qt Test class offscreen and themed, with a home folder and settings of its own.
int runUiTest(int argc, char** argv, const std::function<std::unique_ptr<QObject>()>& make);

/// Throws if there is none.
template <class T = QWidget>
T* child(const QObject* parent, const QString& name = {}) {
    T* found = parent->findChild<T*>(name);
    if (!found)
        throw std::runtime_error("no child named '" + name.toStdString() + "'");
    return found;
}

/// The visible button whose text, or else accessible name, starts so; null if there is none.
QAbstractButton* findButton(const QWidget* parent, const QString& text);
/// Waits for that button to be there and enabled, and clicks it. Throws if it never is.
void click(const QWidget* parent, const QString& text);
/// The text of all the visible labels and buttons, a line each.
QString visibleText(const QWidget* parent);
/// Runs the event loop until the condition holds. Throws if it never does.
void waitUntil(const std::function<bool()>& condition, const char* what = "a condition");

/// Acts on the next modal dialog, once it is up. Call it before whatever opens the dialog.
void onNextDialog(std::function<void(QDialog*)> act);
void answerNextDialog(const QString& buttonText);

} // namespace daybook::test

#define DAYBOOK_UI_TEST(Class)                                                                               \
    int main(int argc, char** argv) {                                                                        \
        return daybook::test::runUiTest(argc, argv, [] { return std::make_unique<Class>(); });               \
    }
