#include "ui/support/shop_window.h"

#include <QApplication>
#include <QFile>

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

void showWindow(MainWindow& window) {
    window.showNormal();
    window.resize(1366, 768);
    window.activateWindow();
    waitUntil([&] { return window.isActiveWindow(); }, "the window");
}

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

ShopWindow::ShopWindow() : ProjectWindow(Engine::Sqlite) {
    warehouse.execute(
        "create table raw_sales (id integer, product_id integer, sold_at timestamp);"
        "insert into raw_sales values (1, 1, '2024-10-05 10:00:00'), (2, 1, '2024-10-06 10:00:00'), "
        "(3, 1, '2024-10-06 11:00:00')");
    project.source("raw_sales");
    project.write("models/stg_sales.yml",
                  "models:\n  - name: stg_sales\n    config:\n      event_time: sold_at # when\n");
    project.write("macros/label.sql", "{% macro label() %}'shop'{% endmacro %}\n");
    project.model("stg_sales", "select * from {{ source('raw', 'raw_sales') }}\n");
    project.model("products", "select 1 as product_id, '=tea' as product\n");
    project.model("sales", "{{ config(materialized='incremental', incremental_strategy='microbatch',\n"
                           "    event_time='sold_at', begin='2024-10-01', batch_size='day') }}\n"
                           "select id, sold_at, product, {{ label() }} as label\n"
                           "from {{ ref('stg_sales') }}\n"
                           "join {{ ref('products') }} using (product_id)\n"
                           "{% if is_incremental() %}where id > 0{% endif %}\n");
    project.run({.selection = {{"stg_sales", "products"}}});
}

void ProjectWindow::open() {
    window.reset();
    window = std::make_unique<MainWindow>();
    showWindow(*window);
    parts().projects.setFixedNow(TimeZone().instant(*parseTime(project.now)));
    parts().projects.open({.projectDir = project.folder().path(), .profilesDir = project.folder().path()});
    waitUntil(
        [&] { return parts().preview.good() && code()->length() > 0 && !parts().watcher.files().empty(); },
        "the project");
    code()->setFocus();
}

void ProjectWindow::openFile(const QString& file) {
    press(Qt::Key_P, Qt::ControlModifier);
    type(file);
    press(Qt::Key_Return);
    waitUntil([&] { return !code()->isReadOnly(); }, "the file");
}

void ProjectWindow::settle() {
    QCoreApplication::sendPostedEvents();
    waitUntil([&] { return !parts().bridge.loading(); }, "the load");
}

void ProjectWindow::clickText(CodeView* view, const char* text, Qt::KeyboardModifiers modifiers) {
    waitUntil([&] { return view->isVisible() && view->text().contains(text); }, text);
    const QPoint start = view->pointOf(static_cast<int>(view->bytes().find(text)));
    QTest::mouseClick(view->viewport(), Qt::LeftButton, modifiers, start + QPoint(10, 6));
}

QByteArray ProjectWindow::bytesOnDisk(const char* file) const {
    QFile stored(project.folder().path(file));
    return stored.open(QIODevice::ReadOnly) ? stored.readAll() : QByteArray();
}

} // namespace daybook::test
