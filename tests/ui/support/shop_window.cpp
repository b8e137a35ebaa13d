#include "ui/support/shop_window.h"

#include <QApplication>
#include <QFile>

namespace daybook::test {

void showWindow(MainWindow& window) {
    window.showNormal();
    window.resize(1366, 768);
    window.activateWindow();
    waitUntil([&] { return window.isActiveWindow(); }, "the window");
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
    parts().projects.setFixedNow(utc(project.now));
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
