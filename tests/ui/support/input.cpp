#include "ui/support/input.h"

#include "ui/shell/main_window.h"

#include <QApplication>

namespace daybook::test {
namespace {

QWidget* focusedWidget() {
    // With no window manager, nothing gives the window its focus back after a dialog.
    if (!QApplication::focusWidget())
        for (QWidget* window : QApplication::topLevelWidgets())
            if (window->isVisible() && qobject_cast<MainWindow*>(window))
                window->activateWindow();
    waitUntil([] { return QApplication::focusWidget() != nullptr; }, "the focus");
    return QApplication::focusWidget();
}

} // namespace

void press(Qt::Key key, Qt::KeyboardModifiers modifiers) {
    QTest::keyClick(focusedWidget(), key, modifiers);
    QCoreApplication::sendPostedEvents();
}

void type(const QString& text) {
    QTest::keyClicks(focusedWidget(), text);
    QCoreApplication::sendPostedEvents();
}

void fill(const QWidget* parent, const QString& name, const QString& text) {
    QWidget* field = nullptr;
    waitUntil(
        [&] {
            for (QWidget* named : parent->findChildren<QWidget*>(name))
                field = named->isVisible() ? named : field;
            return field != nullptr;
        },
        qPrintable(name));
    field->setFocus();
    QTest::keyClick(field, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClick(field, Qt::Key_Delete);
    QTest::keyClicks(field, text);
}

void choose(const QWidget* parent, const QString& name, const QString& text) {
    auto* box = child<QComboBox>(parent, name);
    waitUntil([&] { return box->isVisible() && box->findText(text) >= 0; }, qPrintable(text));
    QTest::keyClick(box, Qt::Key_F4);
    QTest::keyClick(box->view(), Qt::Key_Home);
    for (int row = box->findText(text); row > 0; --row)
        QTest::keyClick(box->view(), Qt::Key_Down);
    QTest::keyClick(box->view(), Qt::Key_Return);
}

QStringList rowsOf(const QAbstractItemView* view) {
    QStringList rows;
    for (int row = 0; view->isVisible() && row < view->model()->rowCount(); ++row)
        rows << view->model()->index(row, 0).data().toString();
    return rows;
}

void clickRow(const QAbstractItemView* view, const QString& text) {
    waitUntil([&] { return rowsOf(view).contains(text); }, qPrintable(text));
    const QModelIndex index = view->model()->index(static_cast<int>(rowsOf(view).indexOf(text)), 0);
    QTest::mouseClick(view->viewport(), Qt::LeftButton, {}, view->visualRect(index).center());
}

void clickMenuItem(const QString& text) {
    if (auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget()))
        for (QAction* action : menu->actions())
            if (action->text().remove('&').startsWith(text))
                return QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(action).center());
    throw std::runtime_error("no open menu has " + text.toStdString());
}

} // namespace daybook::test
