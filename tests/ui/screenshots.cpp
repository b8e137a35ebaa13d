#include "ui/lineage/lineage_view.h"
#include "ui/support/backfilling.h"

using namespace daybook;
using namespace daybook::test;

/// Walks through the tutorial in the demo, and writes the manual's pictures to docs/images.
class Screenshots : public QObject {
    Q_OBJECT

    std::unique_ptr<MainWindow> window;

    BatchTools& tools() { return window->parts().tools; }

    void waitForCounts() {
        waitUntil([&] { return tools().calendars.current() != nullptr; });
        waitUntilIdle(*window);
    }

    static void save(QWidget* widget, const QString& name) {
        QTest::qWait(600);
        QVERIFY(QDir(DAYBOOK_SOURCE_DIR).mkpath("docs/images"));
        QVERIFY(widget->grab().save(DAYBOOK_SOURCE_DIR "/docs/images/" + name + ".png"));
    }

private slots:
    void initTestCase() {
        window = std::make_unique<MainWindow>();
        showWindow(*window);
        window->resize(1440, 860);
        window->parts().projects.openDemo();
        waitForCounts();
    }
    void cleanupTestCase() { window.reset(); }

    void missedDay() {
        const ShownCalendar* calendar = tools().calendars.current();
        tools().pickAndShow({{calendar->node, calendar->inState(State::Missing)}});
        window->setFocus();
        save(window.get(), "window");
        click(window->menuWidget(), "Backfill 1 day");
        waitUntil([&] { return tools().runs.report().has_value(); });
        waitForCounts();
        QCOMPARE(tools().calendars.current()->total(State::Missing), 0);
        press(Qt::Key_3, Qt::ControlModifier);
        click(window.get(), "Show rows");
        save(window.get(), "filled");
        tools().runs.dismissReport();
    }

    void designer() {
        theme::apply(theme::Mode::Dark);
        press(Qt::Key_4, Qt::ControlModifier);
        press(Qt::Key_3, Qt::AltModifier);
        waitUntil([&] { return !child<LineageView>(window.get())->cards().empty(); });
        save(window.get(), "designer");
        theme::apply(theme::Mode::Light);
    }

    void newModel() {
        bool closed = false;
        onNextDialog([&](QDialog* dialog) {
            clickRow(child<ItemList>(dialog, "tables"), "orders");
            waitUntil([&] { return findButton(dialog, "Create model")->isEnabled(); });
            save(dialog, "new_model");
            dialog->reject();
            closed = true;
        });
        press(Qt::Key_N, Qt::ControlModifier);
        waitUntil([&] { return closed; });
    }
};

DAYBOOK_UI_TEST(Screenshots)
#include "screenshots.moc"
