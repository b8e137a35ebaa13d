#include "ui/backfill/batch_tools.h"
#include "ui/calendar/calendar_panel.h"
#include "ui/calendar/calendar_view.h"
#include "ui/calendar/strip.h"
#include "ui/overview/overview_panel.h"
#include "ui/overview/overview_view.h"
#include "ui/support/made_calendar.h"
#include "ui/support/ui_test.h"

#include <QAccessible>

namespace daybook {
namespace {

using test::madeCalendar;

const Timeline hourly{Grain::Hour};
const Timeline daily{Grain::Day};

Calendar dailySales() {
    return madeCalendar("sales", daily, "2024-01-15..2024-10-11",
                        "2024-02-03,2024-09-10..2024-09-11,2024-10-06");
}

/// A panel at the size that it has in a small window, on calendars that need no project.
template <class Shown, class View>
struct Rig {
    explicit Rig(std::vector<Calendar> calendars) {
        bridge.setCurrentModel(calendars.front().node);
        tools.calendars.show(std::move(calendars));
        panel.resize(1130, 310);
        panel.show();
        panel.activateWindow();
        view->setFocus();
        test::waitUntil([&] { return view->hasFocus(); });
    }

    QPoint at(const char* id, const char* node = nullptr) const {
        const ShownCalendar& calendar = node ? *tools.calendars.find(node) : tools.calendars.all().front();
        return view->rectOf(calendar, calendar.timeline.parseId(id)->first).center();
    }

    void click(const char* id, Qt::KeyboardModifiers keys = {}) const {
        QTest::mouseClick(view, Qt::LeftButton, keys, at(id));
    }
    void press(Qt::Key key, Qt::KeyboardModifiers keys = {}) const { QTest::keyClick(view, key, keys); }

    void drag(QPoint from, QPoint to, Qt::KeyboardModifiers keys = {}) const {
        QTest::mousePress(view, Qt::LeftButton, keys, from);
        QTest::mouseMove(view, to);
        QTest::mouseRelease(view, Qt::LeftButton, keys, to);
    }

    QString picked(const char* node = nullptr) const {
        const ShownCalendar& calendar = node ? *tools.calendars.find(node) : tools.calendars.all().front();
        return toQt(batchListText(tools.picks.of(calendar.node), calendar.timeline));
    }

    QString chosen() const {
        return toQt(tools.calendars.current()->timeline.id(bridge.chosenBatch().value()));
    }

    Bridge bridge;
    BatchTools tools{bridge, nullptr};
    Shown panel{tools};
    View* view = test::child<View>(&panel);
};

using CalendarRig = Rig<CalendarPanel, CalendarView>;
using OverviewRig = Rig<OverviewPanel, OverviewView>;

} // namespace

class CalendarTest : public QObject {
    Q_OBJECT
private slots:
    void aClickSelectsPreviewsAndExplains() {
        CalendarRig rig({dailySales()});
        rig.click("2024-10-06");
        QCOMPARE(rig.picked(), "2024-10-06");
        QCOMPARE(rig.chosen(), "2024-10-06");
        QVERIFY(test::visibleText(&rig.panel).contains("The inputs have 2 rows, but the table has none."));
        QVERIFY(!rig.tools.runs.busy());
        rig.click("2024-10-20");
        QCOMPARE(rig.picked(), "2024-10-06");
    }

    void dragAndShiftExtendByTimeAndControlToggles() {
        CalendarRig rig({dailySales()});
        rig.drag(rig.at("2024-10-03"), rig.at("2024-09-24"));
        QCOMPARE(rig.picked(), "2024-09-24..2024-10-03");
        rig.click("2024-10-09", Qt::ShiftModifier);
        QCOMPARE(rig.picked(), "2024-10-03..2024-10-09");
        rig.click("2024-09-02", Qt::ControlModifier);
        rig.drag(rig.at("2024-10-05"), rig.at("2024-10-07"), Qt::ControlModifier);
        QCOMPARE(rig.picked(), "2024-09-02,2024-10-03..2024-10-04,2024-10-08..2024-10-09");
        rig.drag(rig.at("2024-10-10"), rig.at("2024-10-25"));
        QCOMPARE(rig.picked(), "2024-10-10..2024-10-11");
    }

    void aTitleSelectsItsGroup_data() {
        QTest::addColumn<int>("grain");
        QTest::addColumn<QString>("range");
        QTest::addColumn<QString>("expected");
        QTest::newRow("day") << 0 << "2024-09-01..2024-10-11T05" << "2024-10-11T00..2024-10-11T05";
        QTest::newRow("month") << 1 << "2024-01..2024-10-11" << "2024-10-01..2024-10-11";
        QTest::newRow("year") << 2 << "2001..2024-10" << "2024-01..2024-10";
        QTest::newRow("decade") << 3 << "1965..2024" << "2020..2024";
    }

    void aTitleSelectsItsGroup() {
        QFETCH(int, grain);
        QFETCH(QString, range);
        CalendarRig rig({madeCalendar("sales", {static_cast<Grain>(grain)}, range.toStdString())});
        const CalendarLayout& cells = rig.view->cells();
        QTest::mouseClick(rig.view, Qt::LeftButton, {},
                          cells.titleRect(cells.groupCount() - 1).center() -
                              cells.offset(rig.view->scrolled()));
        QTEST(rig.picked(), "expected");
    }

    void keysMoveAndSelect() {
        CalendarRig rig({dailySales()});
        rig.click("2024-10-06");
        const std::vector<std::tuple<Qt::Key, Qt::KeyboardModifiers, const char*>> steps{
            {Qt::Key_Left, {}, "2024-10-05"},
            {Qt::Key_Up, {}, "2024-09-28"},
            {Qt::Key_Right, Qt::ShiftModifier, "2024-09-28..2024-09-29"},
            {Qt::Key_Down, Qt::ShiftModifier, "2024-09-28..2024-10-06"},
            {Qt::Key_PageUp, {}, "2024-09-06"},
            {Qt::Key_Up, Qt::ControlModifier, "2024-09-06"},
            {Qt::Key_Space, {}, "2024-08-30,2024-09-06"},
            {Qt::Key_Space, {}, "2024-09-06"},
            {Qt::Key_PageDown, {}, "2024-09-30"},
            {Qt::Key_PageDown, {}, "2024-10-11"},
            {Qt::Key_Home, {}, "2024-01-15"},
            {Qt::Key_A, Qt::ControlModifier, "2024-01-15..2024-10-11"},
            {Qt::Key_Escape, {}, ""}};
        for (const auto& [key, modifiers, expected] : steps) {
            rig.press(key, modifiers);
            QCOMPARE(rig.picked(), expected);
        }
        QVERIFY(rig.view->rect().contains(rig.at("2024-01-15")));
    }

    void keysFindTheGaps() {
        CalendarRig rig({dailySales()});
        rig.press(Qt::Key_N);
        QCOMPARE(rig.picked(), "2024-02-03");
        QVERIFY(rig.view->rect().contains(rig.at("2024-02-03")));
        rig.press(Qt::Key_N);
        QCOMPARE(rig.picked(), "2024-09-10..2024-09-11");
        rig.press(Qt::Key_N, Qt::ShiftModifier);
        rig.press(Qt::Key_N, Qt::ShiftModifier);
        QCOMPARE(rig.picked(), "2024-10-06");
        rig.press(Qt::Key_M);
        QCOMPARE(rig.picked(), "2024-02-03,2024-09-10..2024-09-11,2024-10-06");
    }

    void theFieldAndTheLegendSelectToo() {
        CalendarRig rig({dailySales()});
        auto* field = test::child<QLineEdit>(&rig.panel, "batchList");
        test::click(&rig.panel, "Missing");
        QCOMPARE(field->text(), "2024-02-03,2024-09-10..2024-09-11,2024-10-06");
        field->selectAll();
        QTest::keyClicks(field, "2024-03,2024-10-0");
        QVERIFY(field->property("invalid").toBool());
        QCOMPARE(rig.picked(), "");
        QTest::keyClicks(field, "9");
        QVERIFY(!field->property("invalid").toBool());
        QCOMPARE(rig.picked(), "2024-03-01..2024-03-31,2024-10-09");
    }

    void theSidePaneLeadsToEachGap() {
        CalendarRig rig({dailySales()});
        test::click(&rig.panel, "10 Sep");
        QCOMPARE(rig.picked(), "2024-09-10..2024-09-11");
        rig.press(Qt::Key_Escape);
        test::click(&rig.panel, "Select the gaps");
        QCOMPARE(rig.tools.picks.size(), 4);
    }

    void theSelectionGoesWithItsModelAndItsGrain() {
        CalendarRig rig({dailySales(), madeCalendar("other", daily, "2024-10")});
        rig.click("2024-10-06");
        rig.bridge.setCurrentModel("other");
        QCOMPARE(rig.tools.picks.size(), 0);
        rig.click("2024-10-06");
        rig.tools.calendars.show({madeCalendar("other", hourly, "1972..1973")});
        QCOMPARE(rig.tools.picks.size(), 0);
    }

    void aLongSelectionAddsUp() {
        CalendarRig rig({dailySales()});
        QTest::keyClicks(test::child(&rig.panel, "batchList"), "2024-02-02..2024-09-10,2024-10");
        const QString text = test::visibleText(&rig.panel);
        QVERIFY2(text.contains("233 days selected") && text.contains("replaces 460 rows"), qPrintable(text));
    }

    void eachCellHasAnAccessibleName() {
        CalendarRig rig({madeCalendar("sales", daily, "2024-10-01..2024-10-11", "2024-10-06")});
        rig.click("2024-10-06");
        const QAccessibleInterface* view = QAccessible::queryAccessibleInterface(rig.view);
        QCOMPARE(view->childCount(), 11);
        QCOMPARE(view->child(5)->text(QAccessible::Name), "Sunday 6 October 2024: Missing");
        QVERIFY(view->child(5)->state().selected);
    }

    void everyCellIsFoundWhereItIsPainted() {
        const TimeZone zone = *TimeZone::named("America/Los_Angeles");
        const std::vector<std::pair<Grain, const char*>> cases{{Grain::Hour, "2024-03-09..2024-03-11"},
                                                               {Grain::Hour, "2024-11-02..2024-11-04"},
                                                               {Grain::Day, "1969-11-05..1970-03"},
                                                               {Grain::Month, "1968-05..1972"},
                                                               {Grain::Year, "1955..1985"}};
        for (const auto& [grain, list] : cases) {
            const Timeline timeline{grain, zone};
            const BatchRange range = parseBatchList(list, timeline)->span();
            const CalendarLayout layout(timeline, range, {830, 190}, Qt::Sunday);
            for (Batch batch = range.first; batch <= range.last; ++batch) {
                QCOMPARE(layout.batchAt(layout.cellRect(batch).center()), std::optional(batch));
                const QRect shown =
                    layout.cellRect(batch).translated(-layout.offset(layout.scrollFor(batch, 0)));
                QVERIFY(QRect(0, 0, 830, 190).contains(shown));
            }
        }
    }

    void oneMissedHourInTenYearsStaysInSightAndTakesAClick() {
        OverviewRig rig({madeCalendar("sales", hourly, "2015..2024", "2019-06-05T13")});
        const StripRun top = stripRuns(rig.tools.calendars.all().front(), rig.view->axis()).back();
        QCOMPARE(top.look, Look::Missing);
        QVERIFY(top.right - top.left >= 3);
        QTest::mouseClick(rig.view, Qt::LeftButton, {},
                          {qRound((top.left + top.right) / 2), rig.at("2019-06-05T13").y()});
        QCOMPARE(rig.picked(), "2019-06-05T13");
    }

    void theOverviewSelectsAcrossModelsAndGrains() {
        OverviewRig rig({madeCalendar("sales", daily, "2024-09..2024-10-11", "2024-10-06"),
                         madeCalendar("totals", {Grain::Month}, "2024-09..2024-10"),
                         madeCalendar("visits", daily, "2024-09..2024-10-11", "2024-09-03")});
        rig.drag(rig.at("2024-10-02"), rig.at("2024-10-04", "visits"));
        QCOMPARE(rig.picked() + " " + rig.picked("totals") + " " + rig.picked("visits"),
                 "2024-10-02..2024-10-04 2024-10 2024-10-02..2024-10-04");
        rig.press(Qt::Key_Down);
        QCOMPARE(rig.bridge.currentModel(), "totals");
        QCOMPARE(rig.picked() + rig.picked("totals"), "2024-10");
        rig.press(Qt::Key_N);
        QCOMPARE(rig.picked("visits"), "2024-09-03");
        rig.press(Qt::Key_M);
        QCOMPARE(rig.picked() + " " + rig.picked("visits"), "2024-10-06 2024-09-03");

        test::click(&rig.panel, "Week");
        QCOMPARE(rig.view->axis().window,
                 daily.window(parseBatchList("2024-10-05..2024-10-11", daily)->span()));
    }
};

} // namespace daybook

DAYBOOK_UI_TEST(daybook::CalendarTest)
#include "calendar_test.moc"
