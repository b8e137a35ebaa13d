#include "ui/projects/remembered.h"
#include "ui/support/shop_window.h"
#include "workspace/demo.h"

#include <QDirIterator>
#include <QSettings>
#include <QTimer>

using namespace daybook;
using namespace daybook::test;

class ProjectsTest : public QObject {
    Q_OBJECT

    static void useTargetMenu(MainWindow& window, const QString& item) {
        QTimer::singleShot(0, &window, [item] { clickMenuItem(item); });
        QTest::mouseClick(child(&window, "targetChoice"), Qt::LeftButton);
    }

    static QStringList filesHolding(const QString& folder, const QByteArray& text) {
        QStringList found;
        for (QDirIterator entry(folder, QDir::Files | QDir::Hidden, QDirIterator::Subdirectories);
             entry.hasNext();)
            if (QFile file(entry.next()); file.open(QIODevice::ReadOnly) && file.readAll().contains(text))
                found << file.fileName();
        return found;
    }

    static std::int64_t missingIn(MainWindow& window) {
        const ShownCalendar* calendar = window.parts().tools.calendars.current();
        return calendar ? calendar->total(State::Missing) : -1;
    }

private slots:
    void fromAnEmptyFolderToABackfilledModel() {
        const TestWarehouse warehouse(Engine::Postgres);
        warehouse.execute(
            "create table orders as select g as id, timestamptz '2024-10-03 06:00Z' + g * interval '12 hours' as ordered_at "
            "from generate_series(0, 9) g");
        const auto keys = warehouse.target().keys;
        const Scratch folder;
        MainWindow window;
        showWindow(window);
        window.parts().projects.setFixedNow(utc("2024-10-11 09:00"));
        onNextDialog([&](QDialog* dialog) {
            fill(dialog, "folder", pathText(folder.path("My Shop")));
            for (const char* key : {"host", "port", "user", "dbname", "schema"})
                fill(dialog, key, toQt(keys.at(key)));
            fill(dialog, "password", "not-the-password");
            click(dialog, "Test connection");
            waitUntil([&] { return visibleText(dialog).contains("authentication failed"); }, "a refusal");
            child<QLineEdit>(dialog, "password")->setText(toQt(keys.at("password")));
            click(dialog, "Test connection");
            waitUntil([&] { return visibleText(dialog).contains("It works"); }, "a connection");
            click(dialog, "Create project");
        });
        click(&window, "New project");
        QTRY_VERIFY(findButton(&window, "dev · PostgreSQL"));

        onNextDialog([&](QDialog* dialog) {
            clickRow(child<ItemList>(dialog, "tables"), "orders");
            waitUntil([&] { return child<QLineEdit>(dialog, "begin")->text() == "2024-10-03"; },
                      "the first day");
            click(dialog, "Create model");
        });
        click(&window, "New model from a table");
        QTRY_COMPARE_WITH_TIMEOUT(missingIn(window), 5, 30'000);
        click(&window, "Select the gaps");
        click(window.menuWidget(), "Backfill 5 days on dev");
        QTRY_COMPARE_WITH_TIMEOUT(missingIn(window), 0, 30'000);
        QTRY_VERIFY(!window.parts().tools.runs.busy());
        QCOMPARE(warehouse.count("fct_orders"), 10);

        QSettings().sync();
        const QByteArray password = QByteArray::fromStdString(keys.at("password"));
        QCOMPARE(filesHolding(pathText(folder.path()), password) + filesHolding(QDir::homePath(), password),
                 QStringList());
        const std::string profiles = folder.read("My Shop/profiles.yml");
        folder.write("My Shop/profiles.yml",
                     toQt(profiles).replace("threads:", "role: other\n      threads:").toStdString());
        QTRY_VERIFY2(window.parts().bridge.options().targetKeys.empty(),
                     "the password stays with the connection that it was typed for");
        QTRY_VERIFY(findButton(&window, "Enter it"));
    }

    void addsAndSwitchesTargets() {
        ShopWindow shop;
        shop.open();
        onNextDialog([](QDialog* dialog) {
            fill(dialog, "target", "prod");
            choose(dialog, "type", "SQLite");
            click(dialog, "Save and use");
            waitUntil([&] { return visibleText(dialog).contains("File is needed"); }, "a refusal");
            fill(dialog, "path", "prod.sqlite");
            fill(dialog, "schema", "live");
            click(dialog, "Save and use");
        });
        useTargetMenu(*shop.window, "New Target");
        QTRY_VERIFY(findButton(shop.window.get(), "prod · SQLite"));
        QTRY_VERIFY(shop.compiled()->text().contains("live.stg_sales"));
        useTargetMenu(*shop.window, "dev");
        QTRY_VERIFY(shop.compiled()->text().contains("\"stg_sales\""));
    }

    void varsReachThePreview() {
        ShopWindow shop;
        shop.open();
        shop.code()->load("select {{ var('n', 1) }}");
        onNextDialog([](QDialog* dialog) {
            QTest::keyClicks(child(dialog, "vars"), "n: 42");
            click(dialog, "Use these vars");
        });
        useTargetMenu(*shop.window, "Vars");
        QTRY_COMPARE(shop.compiled()->text(), "select 42");

        bool closed = false;
        onNextDialog([&](QDialog* dialog) {
            QTest::keyClick(child(dialog, "vars"), Qt::Key_Escape);
            closed = dialog->isHidden();
            dialog->reject();
        });
        useTargetMenu(*shop.window, "Vars");
        QTRY_VERIFY(closed);
    }

    void renamesAndDeletes() {
        ShopWindow shop;
        shop.open();
        shop.openFile("products");
        onNextDialog([](QDialog* dialog) {
            waitUntil([&] { return child(dialog, "name")->hasFocus(); }, "the name to have the focus");
            fill(dialog, "name", "sales");
            click(dialog, "Rename");
            waitUntil([&] { return visibleText(dialog).contains("is taken"); }, "a refusal");
            fill(dialog, "name", "goods");
            click(dialog, "Rename");
        });
        press(Qt::Key_F2);
        QTRY_COMPARE(shop.parts().bridge.currentModel(), "model.shop.goods");
        QTRY_VERIFY(shop.parts().editors->find("models/sales.sql")->code()->text().contains("ref('goods')"));

        QTRY_VERIFY(rowsOf(child<QListView>(shop.window.get(), "models")).contains("goods"));
        answerNextDialog("Delete");
        shop.parts().nodes.popUpMenu("model.shop.goods", {});
        clickMenuItem("Delete");
        QTRY_VERIFY(!rowsOf(child<QListView>(shop.window.get(), "models")).contains("goods"));
        QTRY_VERIFY(!std::filesystem::exists(shop.project.folder().path("models/goods.sql")));
        QTRY_COMPARE(shop.parts().problems->problems().size(), 1);
    }

    void aProjectThatCannotLoadSaysWhatToDo() {
        const Scratch folder;
        MainWindow window;
        showWindow(window);
        window.parts().projects.open({.projectDir = folder.path(), .profilesDir = folder.path()});
        QTRY_VERIFY(findButton(&window, "Make a project here"));
        folder.write("dbt_project.yml", "name: shop\nprofile: shop\n");
        onNextDialog([](QDialog* dialog) {
            choose(dialog, "type", "SQLite");
            fill(dialog, "path", "shop.sqlite");
            click(dialog, "Save and use");
        });
        click(&window, "Set up the target");
        QTRY_VERIFY(findButton(&window, "dev · SQLite"));
        QVERIFY(!findButton(&window, "Set up the target"));
    }

    void anEditedDemoIsKeptAndALaterDayStillHasItsGap() {
        MainWindow window;
        showWindow(window);
        window.parts().projects.setFixedNow(utc("2024-10-11 09:00"));
        click(&window, "Try the demo");
        QTRY_COMPARE_WITH_TIMEOUT(missingIn(window), 1, 60'000);
        QCOMPARE(window.parts().bridge.currentModel(), demoModel);
        const auto mine = window.parts().bridge.options().projectDir / "models" / "mine.sql";
        must(design::writeStored(mine, {"select 1"}));

        window.parts().projects.setFixedNow(utc("2025-06-01 09:00"));
        window.parts().projects.openDemo();
        QCOMPARE(missingIn(window), -1);
        QTRY_COMPARE_WITH_TIMEOUT(missingIn(window), 1, 60'000);
        QVERIFY(QFile::exists(remembered::recentProjects().value(0) + "/models/mine.sql"));
    }
};

DAYBOOK_UI_TEST(ProjectsTest)
#include "projects_test.moc"
